//! The food, kept in square patches, each of which is one thing to a page.

use super::tuning::PELLET_SIZES;
use serde::{Deserialize, Serialize};
use warpback_core::math::Vec2;

/// So that a pellet's place in its patch is a byte each way.
pub const PATCH: f32 = 256.0;
const SIDE: u16 = 40;
pub const PATCHES: u16 = SIDE * SIDE;
/// More than this in one patch are not dropped.
pub const MAX_IN_PATCH: usize = 200;
/// A pellet has one of the seats' twelve colours.
pub const HUES: u16 = 12;

/// Indexes [`PELLET_SIZES`].
#[derive(Clone, Copy)]
pub enum Size {
    Shed,
    Small,
    Large,
    Remains,
}

/// One piece of food.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pellet(pub(super) [u8; 3]);

impl Pellet {
    /// The pellet for a point, and its patch.
    pub(super) fn new(at: Vec2, size: Size, hue: u16) -> (u16, Self) {
        let patch = line(at.y) * SIDE + line(at.x);
        let inside = (at - corner(patch)).round();
        (patch, Self([inside.x as u8, inside.y as u8, ((hue % HUES) as u8) << 2 | size as u8]))
    }

    /// In units.
    pub fn radius(self) -> f32 {
        PELLET_SIZES[usize::from(self.0[2] & 3)].0
    }

    /// The seat whose colour it has.
    pub fn hue(self) -> u16 {
        u16::from(self.0[2] >> 2) % HUES
    }

    pub(super) fn grains(self) -> u32 {
        PELLET_SIZES[usize::from(self.0[2] & 3)].1
    }

    pub(super) fn place(self, corner: Vec2) -> Vec2 {
        corner + Vec2::new(self.0[0].into(), self.0[1].into())
    }
}

fn line(coordinate: f32) -> u16 {
    ((coordinate / PATCH + f32::from(SIDE / 2)) as u16).min(SIDE - 1)
}

pub fn corner(patch: u16) -> Vec2 {
    (Vec2::new((patch % SIDE).into(), (patch / SIDE).into()) - f32::from(SIDE / 2)) * PATCH
}

/// Every patch that a square round `centre` meets.
pub fn patches_round(centre: Vec2, reach: f32) -> impl Iterator<Item = u16> {
    let columns = line(centre.x - reach)..line(centre.x + reach) + 1;
    (line(centre.y - reach)..line(centre.y + reach) + 1)
        .flat_map(move |row| columns.clone().map(move |x| row * SIDE + x))
}

/// The room has every patch, and a page the few that it can see, so a page's copy is quick to clone.
#[derive(Clone, Debug, Default)]
pub struct Pellets(Vec<(u16, Vec<Pellet>)>);

impl Pellets {
    pub fn with_every_patch() -> Self {
        Self((0..PATCHES).map(|patch| (patch, Vec::new())).collect())
    }

    pub fn patch(&self, patch: u16) -> Option<&[Pellet]> {
        Some(&self.0[self.find(patch).ok()?].1)
    }

    pub fn patch_mut(&mut self, patch: u16) -> Option<&mut Vec<Pellet>> {
        let index = self.find(patch).ok()?;
        Some(&mut self.0[index].1)
    }

    /// `None` forgets it.
    pub fn set_patch(&mut self, patch: u16, pellets: Option<Vec<Pellet>>) {
        self.0.retain(|(other, _)| *other != patch);
        if let (Some(pellets), Err(index)) = (pellets, self.find(patch)) {
            self.0.insert(index, (patch, pellets));
        }
    }

    /// Those in the patches round `centre`, which is a few more than those within `reach`.
    pub fn round(&self, centre: Vec2, reach: f32) -> impl Iterator<Item = (Vec2, Pellet)> {
        patches_round(centre, reach).flat_map(|patch| {
            let corner = corner(patch);
            self.patch(patch).unwrap_or_default().iter().map(move |pellet| (pellet.place(corner), *pellet))
        })
    }

    /// Takes away those within `reach`, and tells `eaten` each one's patch and index as it goes.
    pub fn eat(&mut self, mouth: Vec2, reach: f32, mut eaten: impl FnMut(u16, u8, Pellet)) {
        for patch in patches_round(mouth, reach) {
            let (Some(pellets), corner) = (self.patch_mut(patch), corner(patch)) else { continue };
            for index in (0..pellets.len()).rev() {
                if pellets[index].place(corner).distance_squared(mouth) < reach * reach {
                    eaten(patch, index as u8, pellets.swap_remove(index));
                }
            }
        }
    }

    fn find(&self, patch: u16) -> Result<usize, usize> {
        match self.0.get(usize::from(patch)) {
            Some((there, _)) if *there == patch => Ok(patch.into()),
            _ => self.0.binary_search_by_key(&patch, |(patch, _)| *patch),
        }
    }
}

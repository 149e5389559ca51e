//! The one movement function, which clients, ghosts, bots and zombies all run. It uses only integers, so an honest
//! client and its ghost agree exactly.

use super::{chunk::HEIGHT, land::HALF_SIDE, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::math::{IVec2, IVec3, Vec3};

/// An upright box that walks, jumps and falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The centre of the box's base, in units of which [`METRE`] make a metre.
    pub at: IVec3,
    /// The upward speed, in units a tick.
    pub(super) rise: i32,
    /// True if the body is standing on something.
    pub is_grounded: bool,
    /// True if a wall cut the last move short.
    pub is_blocked: bool,
    /// The cooldown: the ticks until the body can dig, place or hit again.
    pub(super) rest: u8,
}

impl Body {
    /// A body that stands in the middle of a cell's floor.
    pub fn standing_in(cell: IVec3) -> Self {
        Self { at: cell * METRE + IVec3::new(METRE / 2, 0, METRE / 2), is_grounded: true, ..Self::default() }
    }

    /// The position of the feet, in metres.
    pub fn feet(&self) -> Vec3 {
        self.at.as_vec3() / METRE as f32
    }

    /// The position of the eye, in metres.
    pub fn eye(&self) -> Vec3 {
        self.feet() + Vec3::Y * EYE_HEIGHT
    }

    /// Advances the body by one tick: it moves by `stride` along x and z, jumps if asked while on the ground, and
    /// falls. If it landed on this tick, returns the fall damage in hit points.
    pub fn walk(&mut self, stride: IVec2, jump: bool, is_solid: impl Fn(IVec3) -> bool) -> Option<u8> {
        self.rest = self.rest.saturating_sub(1);
        if jump && self.is_grounded {
            self.rise = JUMP;
        }
        self.is_blocked = !(self.slide(0, stride.x, &is_solid) & self.slide(2, stride.y, &is_solid));
        // Using the mean speed over the tick makes the path a true parabola.
        let climb = self.rise - GRAVITY / 2;
        let is_free = self.slide(1, climb, &is_solid);
        let was_grounded = std::mem::replace(&mut self.is_grounded, !is_free && climb < 0);
        let impact = -self.rise;
        self.rise = if is_free { (self.rise - GRAVITY).max(-FASTEST_FALL) } else { 0 };
        (self.is_grounded && !was_grounded).then(|| fall_damage(impact))
    }

    pub(super) fn overlaps(&self, cell: IVec3) -> bool {
        let (first, last) = self.cells();
        cell.cmpge(first).all() && cell.cmple(last).all()
    }

    /// Whether the body's numbers are in range, so that `walk` cannot overflow. A body from the network is checked
    /// with this.
    pub(super) fn is_sound(&self) -> bool {
        let most = IVec3::new(HALF_SIDE, 2 * HEIGHT, HALF_SIDE) * METRE;
        self.at.clamp(-most, most) == self.at && (-FASTEST_FALL..=JUMP).contains(&self.rise)
    }

    /// The least and the greatest corner of the block of cells that the body overlaps.
    fn cells(&self) -> (IVec3, IVec3) {
        let cell = |offset: IVec3| (self.at + offset).div_euclid(IVec3::splat(METRE));
        (
            cell(IVec3::new(-HALF_WIDTH, 0, -HALF_WIDTH)),
            cell(IVec3::new(HALF_WIDTH, TALLNESS, HALF_WIDTH) - 1),
        )
    }

    /// Moves along one axis, and returns false if a block cut the move short. Only cells that the body newly enters
    /// can stop it, so a player who has had a block built into them can walk out.
    fn slide(&mut self, axis: usize, by: i32, is_solid: &impl Fn(IVec3) -> bool) -> bool {
        let (behind, ahead) = if axis == 1 { (0, TALLNESS) } else { (HALF_WIDTH, HALF_WIDTH) };
        let edge = if by > 0 { ahead - 1 } else { -behind };
        let layer = (self.at[axis] + edge + by).div_euclid(METRE);
        if layer != (self.at[axis] + edge).div_euclid(METRE) {
            let (mut first, mut last) = self.cells();
            (first[axis], last[axis]) = (layer, layer);
            let row = |y, z| (first.x..=last.x).any(|x| is_solid(IVec3::new(x, y, z)));
            if (first.y..=last.y).any(|y| (first.z..=last.z).any(|z| row(y, z))) {
                self.at[axis] = if by > 0 { layer * METRE - ahead } else { (layer + 1) * METRE + behind };
                return false;
            }
        }
        self.at[axis] += by;
        true
    }
}

/// The hit points that a landing costs: round((impact speed − 4 m/s) / 2), and never less than 0.
fn fall_damage(impact: i32) -> u8 {
    const METRE_PER_SECOND: i32 = METRE / 60;
    ((impact - 4 * METRE_PER_SECOND + METRE_PER_SECOND).max(0) / (2 * METRE_PER_SECOND)) as u8
}

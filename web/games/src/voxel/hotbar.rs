//! The bar along the bottom: the blocks to build with, and the player's hearts.

use super::textures::{self, SIDE};
use warpback_core::math::Vec2;
use warpback_games::voxel::{Block, tuning::HEALTH};
use warpback_web::{Colour, Pen, Sprite};

const SLOTS: f32 = Block::HOTBAR.len() as f32;
const MARGIN: f32 = 12.0;

/// The top left corner of the first slot, and a slot's side.
fn layout(screen: Vec2) -> (Vec2, f32) {
    let side = ((screen.x - 2.0 * MARGIN) / SLOTS).min(if screen.y < 420.0 { 42.0 } else { 52.0 });
    (Vec2::new((screen.x - side * SLOTS) / 2.0, screen.y - MARGIN - side), side)
}

pub fn slot_at(at: Vec2, screen: Vec2) -> Option<usize> {
    let (corner, side) = layout(screen);
    let slots = (at - corner) / side;
    ((0.0..SLOTS).contains(&slots.x) && slots.y > -0.2).then_some(slots.x as usize)
}

#[derive(Default)]
pub struct Hotbar(Vec<Sprite>);

impl Hotbar {
    /// `tremble` shakes the hearts.
    pub fn draw(&mut self, pen: &Pen, (chosen, name): (usize, &str), health: u8, tremble: f32) {
        if self.0.is_empty() {
            self.0 = Block::HOTBAR.map(|block| Sprite::new(96, |pen| cube(pen, block))).into();
        }
        let (corner, side) = layout(pen.size());
        let centre = |slot: usize| corner + Vec2::new(slot as f32 + 0.5, 0.5) * side;
        let plate = |first: usize, last: usize, grow: f32, colour: Colour| {
            let (from, to) = (centre(first) - side / 2.0 - grow, centre(last) + side / 2.0 + grow);
            pen.plate(from.midpoint(to), to - from, 11.0 + grow, colour);
        };
        plate(0, self.0.len() - 1, 3.0, Colour::INK.alpha(0.78));
        plate(chosen, chosen, 1.0, Colour::GOLD);
        plate(chosen, chosen, -2.0, Colour::hex(0x443e80));
        for (slot, icon) in self.0.iter().enumerate() {
            pen.stamp(icon, centre(slot), Vec2::X * side * if slot == chosen { 0.41 } else { 0.35 });
            if side > 45.0 {
                pen.text(&(slot + 1).to_string(), centre(slot) - side * 0.33, 10.0, Colour::hex(0xb6b0d8));
            }
        }
        let line = corner.y - 17.0;
        pen.text(name, Vec2::new(corner.x + (SLOTS - 1.1) * side, line), 14.0, Colour::PAPER);
        for point in 0..HEALTH {
            let lift = tremble * if point % 2 == 0 { 1.0 } else { -1.0 };
            let at = Vec2::new(corner.x + (f32::from(point) + 0.5) * side * 0.42, line + lift);
            let colour = if point < health { Colour::VERMILION } else { Colour::hex(0x443e80) };
            pen.moved(at, 0.0, Vec2::splat(side * 0.055), || heart(pen, colour));
        }
    }
}

fn heart(pen: &Pen, colour: Colour) {
    let outline =
        [(0, 3), (-3, 0), (-3, -2), (-2, -3), (-1, -3), (0, -2), (1, -3), (2, -3), (3, -2), (3, 0), (0, 3)];
    let outline = outline.map(|(x, y)| Vec2::new(x as f32, y as f32));
    pen.line(&outline, 1.6, Colour::INK);
    pen.polygon(&outline, colour);
}

/// A block from above one corner.
fn cube(pen: &Pen, block: Block) {
    let (left, right, down) = (Vec2::new(-0.87, 0.5), Vec2::new(0.87, 0.5), Vec2::Y);
    for (up, corner, across, along, shade) in
        [(1, -down, right, left, 0.0), (0, -right, right, down, 0.15), (0, Vec2::ZERO, -left, down, 0.38)]
    {
        for (x, y) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
            let colour = textures::pixel(textures::layer(block, up), x, y);
            // Each overlaps the next, so that no seam shows.
            let point = |(right, low): (f32, f32)| {
                corner + (across * (x as f32 + right) + along * (y as f32 + low)) / 16.3
            };
            if colour.bytes()[3] > 0 {
                pen.polygon(
                    &[(0.0, 0.0), (1.3, 0.0), (1.3, 1.3), (0.0, 1.3)].map(point),
                    colour.mix(Colour::INK, shade),
                );
            }
        }
    }
}

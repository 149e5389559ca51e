//! The hotbar along the bottom of the screen: the blocks to build with, and the player's hearts.

use super::textures::{self, SIDE};
use std::ops::Range;
use warpback_core::math::Vec2;
use warpback_games::voxel::{Block, tuning::HEALTH};
use warpback_web::{Area, Colour, Pen, Sprite};

const SLOTS: usize = Block::HOTBAR.len();
const MARGIN: f32 = 8.0;
/// The least side of a slot in pixels, so that none is narrower than a fingertip.
const SMALLEST_SIDE: f32 = 40.0;

/// Where the slots are drawn. If they do not all fit the play area, those round the chosen one are shown.
struct Layout {
    /// The top left corner of the first slot that is shown.
    corner: Vec2,
    side: f32,
    shown: Range<usize>,
}

impl Layout {
    fn new(area: Area, chosen: usize) -> Self {
        let width = area.size.x - 2.0 * MARGIN;
        let largest = if area.size.y < 380.0 { SMALLEST_SIDE } else { 52.0 };
        let side = (width / SLOTS as f32).min(largest).max(SMALLEST_SIDE);
        let count = ((width / side + 0.01) as usize).clamp(1, SLOTS);
        let first = chosen.saturating_sub(count / 2).min(SLOTS - count);
        let corner = area.at(0.5, 1.0) - Vec2::new(side * count as f32 / 2.0, MARGIN + side);
        Self { corner, side, shown: first..first + count }
    }

    fn centre(&self, slot: usize) -> Vec2 {
        self.corner + Vec2::new(slot as f32 - self.shown.start as f32 + 0.5, 0.5) * self.side
    }
}

pub fn slot_at(at: Vec2, area: Area, chosen: usize) -> Option<usize> {
    let Layout { corner, side, mut shown } = Layout::new(area, chosen);
    let slots = (at - corner) / side;
    shown.nth(slots.x as usize).filter(|_| slots.x >= 0.0 && (-0.2..1.3).contains(&slots.y))
}

#[derive(Default)]
pub struct Hotbar(Vec<Sprite>);

impl Hotbar {
    /// Draws the slots, the chosen block's name and the hearts. `tremble` shakes the hearts by that many pixels.
    pub fn draw(&mut self, pen: &Pen, (chosen, name): (usize, &str), health: u8, tremble: f32) {
        if self.0.is_empty() {
            self.0 = Block::HOTBAR.map(|block| Sprite::new(96, |pen| cube(pen, block))).into();
        }
        let layout = Layout::new(pen.play_area(), chosen);
        let (corner, side, first, last) =
            (layout.corner, layout.side, layout.shown.start, layout.shown.end - 1);
        let centre = |slot: usize| layout.centre(slot);
        let plate = |first: usize, last: usize, grow: f32, colour: Colour| {
            let (from, to) = (centre(first) - side / 2.0 - grow, centre(last) + side / 2.0 + grow);
            pen.plate(from.midpoint(to), to - from, 11.0 + grow, colour);
        };
        plate(first, last, 3.0, Colour::INK.alpha(0.78));
        plate(chosen, chosen, 1.0, Colour::GOLD);
        plate(chosen, chosen, -2.0, Colour::hex(0x443e80));
        for (slot, icon) in self.0.iter().enumerate().take(last + 1).skip(first) {
            pen.stamp(icon, centre(slot), Vec2::X * side * if slot == chosen { 0.41 } else { 0.35 });
            if side > 45.0 {
                pen.text(&(slot + 1).to_string(), centre(slot) - side * 0.33, 10.0, Colour::hex(0xb6b0d8));
            }
        }
        for (end, way, has_more) in [(first, -1.0, first > 0), (last, 1.0, last + 1 < SLOTS)] {
            let tip = centre(end) + Vec2::X * way * (side / 2.0 + 7.0);
            let arrow =
                [Vec2::new(-way, -1.2), Vec2::ZERO, Vec2::new(-way, 1.2)].map(|point| tip + point * 6.0);
            if has_more {
                pen.polygon(&arrow, Colour::GOLD);
            }
        }
        let line = corner.y - 15.0;
        pen.text(name, Vec2::new(centre(last).x - 0.6 * side, line), 14.0, Colour::PAPER);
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

/// Draws a block's icon in isometric projection.
fn cube(pen: &Pen, block: Block) {
    let (left, right, down) = (Vec2::new(-0.87, 0.5), Vec2::new(0.87, 0.5), Vec2::Y);
    for (up, corner, across, along, shade) in
        [(1, -down, right, left, 0.0), (0, -right, right, down, 0.15), (0, Vec2::ZERO, -left, down, 0.38)]
    {
        for (x, y) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
            let colour = textures::pixel(textures::layer(block, up), x, y);
            // Each texel overlaps the next, so that no seam shows.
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

//! The three animated illustrations, one for each numbered rule, that show while the game waits for an opponent.

use super::pieces;
use warpback_core::{Seat, math::Vec2};
use warpback_games::bomber::Fate;
use warpback_web::{Colour, Pen};

/// The space for each illustration, in cells. It holds the rule's number, three cells of floor and a margin.
const SLOT: Vec2 = Vec2::new(4.4, 1.6);
/// The largest that a cell is drawn, in pixels.
const LARGEST_CELL: f32 = 90.0;

/// Fills the play area with the pictures, in a row or in a column.
pub fn draw(pen: &Pen, seconds: f32) {
    let area = pen.play_area();
    let cell = |way: Vec2| (area.size / (SLOT + 2.0 * SLOT * way)).min_element().min(LARGEST_CELL);
    let way = if cell(Vec2::X) > cell(Vec2::Y) { Vec2::X } else { Vec2::Y };
    pen.moved(area.centre(), 0.0, Vec2::splat(cell(way)), || {
        for rule in 0..3 {
            let start = SLOT * way * (rule as f32 - 1.0) - Vec2::X * 0.65;
            pen.text(&(rule + 1).to_string(), start - Vec2::X * 0.95, 0.6, Colour::GOLD);
            picture(pen, rule, start, seconds);
        }
    });
}

/// Draws one rule's illustration. `start` is the centre of the first of its three cells.
fn picture(pen: &Pen, rule: usize, start: Vec2, seconds: f32) {
    let [red, blue] = [0, 1].map(|seat| Colour::of_seat(Seat(seat)));
    let phase = (seconds * 0.5).fract();
    let at = |x: f32| start + Vec2::X * x;
    (0..3).for_each(|x| pieces::floor(pen, at(x as f32), x % 2 == 0));
    match rule {
        0 => {
            pieces::fighter(pen, (at((phase * 6.0 - 1.0).clamp(0.0, 1.0)), 0.0), red, Vec2::X, None);
            pieces::bomb(pen, at(2.0), 6, (phase * 8.0 - 4.0).clamp(0.0, 1.0), seconds);
        }
        1 if phase < 0.6 => {
            pieces::bomb(pen, at(0.0), 3 - (phase * 5.0) as u8, 1.0, seconds);
            pieces::wooden_crate(pen, at(2.0));
        }
        1 => {
            pieces::power_up(pen, at(2.0), true, seconds);
            for layer in 0..3 {
                pieces::blast(pen, [at(0.0), at(2.0)], ((phase - 0.6) * 4.0).min(1.0), layer);
            }
        }
        _ => {
            pieces::wall(pen, at(0.0), true);
            pieces::fighter(pen, (at(1.0), 0.0), blue, Vec2::X, (phase > 0.45).then_some(Fate::Suffocated));
            pieces::bomb(pen, at(2.0), 6, (phase * 8.0 - 1.5).clamp(0.0, 1.0), seconds);
        }
    }
}

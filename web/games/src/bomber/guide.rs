//! How to play, in three pictures that cover the board.

use super::{pieces, words};
use warpback_core::{Seat, math::Vec2};
use warpback_games::bomber::{Fate, tuning::SIDE};
use warpback_web::{Colour, Lang, Pen};

/// In units of one cell, from the board's top left.
pub fn draw(pen: &Pen, lang: Lang, seconds: f32) {
    let side = f32::from(SIDE);
    pen.plate(Vec2::splat(side / 2.0), Vec2::splat(side + 0.4), 0.25, Colour::hex(0x1d1a3d));
    let [red, blue] = [0, 1].map(|seat| Colour::of_seat(Seat(seat)));
    let beat = (seconds * 0.5).fract();
    for (row, lines) in words::guide(lang).into_iter().enumerate() {
        let y = 1.15 + 2.05 * row as f32;
        let at = |x: f32| Vec2::new(0.75 + x, y);
        (0..3).for_each(|x| pieces::floor(pen, at(x as f32), x % 2 == 0));
        match row {
            0 => {
                pieces::fighter(pen, (at((beat * 6.0 - 1.0).clamp(0.0, 1.0)), 0.0), red, Vec2::X, None);
                pieces::bomb(pen, at(2.0), 6, (beat * 8.0 - 4.0).clamp(0.0, 1.0), seconds);
            }
            1 if beat < 0.6 => {
                pieces::bomb(pen, at(0.0), 3 - (beat * 5.0) as u8, 1.0, seconds);
                pieces::wooden_crate(pen, at(2.0));
            }
            1 => {
                pieces::power_up(pen, at(2.0), true, seconds);
                (0..3).for_each(|layer| {
                    pieces::blast(pen, [at(0.0), at(2.0)], ((beat - 0.6) * 4.0).min(1.0), layer)
                });
            }
            _ => {
                pieces::wall(pen, at(0.0), true);
                pieces::fighter(
                    pen,
                    (at(1.0), 0.0),
                    blue,
                    Vec2::X,
                    (beat > 0.45).then_some(Fate::Suffocated),
                );
                pieces::bomb(pen, at(2.0), 6, (beat * 8.0 - 1.5).clamp(0.0, 1.0), seconds);
            }
        }
        for (line, (text, colour)) in
            lines.into_iter().zip([Colour::GOLD, Colour::PAPER, Colour::PAPER]).enumerate()
        {
            pen.text(
                text,
                Vec2::new(6.15, y + 0.46 * (line as f32 - 1.0)),
                if line == 0 { 0.36 } else { 0.29 },
                colour,
            );
        }
    }
}

//! Draws each kind of piece on the board, centred on a point and in units of one cell.

use warpback_core::math::{Vec2, sin};
use warpback_games::bomber::Fate;
use warpback_web::{Colour, Paint, Pen};

pub const FLAME: Colour = Colour::hex(0xff9a2e);
pub const WOOD: Colour = Colour::hex(0xd9964a);
pub const STONE: Colour = Colour::hex(0x7d76b8);

const fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

pub fn floor(pen: &Pen, at: Vec2, is_even: bool) {
    pen.rect(
        at - 0.5,
        Vec2::splat(1.01),
        if is_even { Colour::hex(0x3f8a5c) } else { Colour::hex(0x47965f) },
    );
}

/// Draws a block with its front face showing.
fn cube(pen: &Pen, at: Vec2, side: f32, colour: Colour) {
    pen.plate(at + v(0.0, 0.04), v(side, side - 0.04), 0.08, colour.mix(Colour::INK, 0.45));
    pen.plate(at - v(0.0, 0.09), v(side, side - 0.16), 0.08, colour);
}

pub fn wall(pen: &Pen, at: Vec2, is_pillar: bool) {
    let colour = if is_pillar { STONE } else { Colour::hex(0x524b8c) };
    cube(pen, at, 0.96, colour);
    pen.plate(at - v(0.0, 0.09), v(0.62, 0.48), 0.06, colour.mix(Colour::PAPER, 0.16));
}

pub fn wooden_crate(pen: &Pen, at: Vec2) {
    cube(pen, at, 0.86, WOOD);
    let corners =
        [v(-0.31, -0.34), v(0.31, -0.34), v(0.31, 0.16), v(-0.31, 0.16), v(-0.31, -0.34), v(0.31, 0.16)];
    pen.line(&corners.map(|corner| at + corner), 0.06, WOOD.mix(Colour::INK, 0.3));
}

/// Draws a bomb, which pulses faster and turns red as its fuse runs down. A `fuse` of 0 shows no number.
pub fn bomb(pen: &Pen, at: Vec2, fuse: u8, size: f32, seconds: f32) {
    let haste = 14.0 / f32::from(fuse.max(1));
    let body = if fuse <= 2 {
        Colour::INK.mix(Colour::VERMILION, 0.45 + 0.25 * sin(seconds * haste))
    } else {
        Colour::hex(0x24204a)
    };
    pen.moved(at, 0.0, Vec2::splat(size * (1.0 + 0.05 * sin(seconds * haste))), || {
        pen.oval(v(0.0, 0.34), v(0.3, 0.09), Colour::INK.alpha(0.35));
        let tip = v(0.2, -0.3) + v(0.035, -0.025) * f32::from(fuse.min(6));
        pen.line(&[v(0.12, -0.2), v(0.2, -0.32), tip], 0.06, Colour::PAPER);
        pen.disc(tip, 0.07 + 0.025 * sin(seconds * 31.0), Colour::GOLD);
        pen.disc(
            v(0.0, 0.04),
            0.34,
            Paint::Radial(v(-0.12, -0.1), 0.5, &[(0.0, body.mix(Colour::PAPER, 0.35)), (0.6, body)]),
        );
        if fuse > 0 {
            pen.text(&fuse.to_string(), v(0.0, 0.06), 0.4, Colour::PAPER);
        }
    });
}

pub fn flame(pen: &Pen, at: Vec2, size: f32) {
    for (share, colour) in [(1.0, Colour::VERMILION), (0.55, Colour::GOLD)] {
        let (radius, centre) = (0.6 * size * share, at + v(0.0, size * (0.9 - 0.6 * share)));
        pen.disc(centre, radius, colour);
        pen.polygon(
            &[v(-0.92, -0.4), v(0.15, -2.1), v(0.92, -0.4)].map(|corner| centre + corner * radius),
            colour,
        );
    }
}

pub fn power_up(pen: &Pen, at: Vec2, is_flame: bool, seconds: f32) {
    let at = at + v(0.0, 0.04 * sin(seconds * 3.0 + at.x));
    pen.plate(at, Vec2::splat(0.68), 0.14, Colour::TEAL);
    pen.plate(at, Vec2::splat(0.56), 0.1, Colour::PAPER);
    if is_flame { flame(pen, at + v(0.0, 0.02), 0.24) } else { bomb(pen, at + v(-0.02, 0.02), 0, 0.55, 0.0) }
}

/// Draws a fighter, raised by `hop`. `gaze` is the direction in which it looks, with a length of at most 1.
pub fn fighter(pen: &Pen, (at, hop): (Vec2, f32), colour: Colour, gaze: Vec2, fate: Option<Fate>) {
    let colour = if fate == Some(Fate::Burnt) { colour.mix(Colour::INK, 0.7) } else { colour };
    pen.oval(at + v(0.0, 0.36), v(0.3, 0.09), Colour::INK.alpha(0.35));
    pen.moved(at - v(0.0, hop), if fate.is_some() { 0.5 } else { 0.0 }, Vec2::ONE, || {
        for side in [-1.0, 1.0] {
            pen.oval(v(0.15 * side, 0.33), v(0.12, 0.08), Colour::INK);
            pen.polygon(&[v(0.34 * side, -0.14), v(0.33 * side, -0.52), v(0.06 * side, -0.33)], colour);
        }
        pen.disc(
            v(0.0, -0.02),
            0.36,
            Paint::Radial(
                v(-0.12, -0.2),
                0.6,
                &[(0.0, colour.mix(Colour::PAPER, 0.3)), (0.6, colour), (1.0, colour.mix(Colour::INK, 0.4))],
            ),
        );
        pen.oval(gaze * 0.06 + v(0.0, 0.02), v(0.26, 0.19), Colour::PAPER);
        for eye in [v(-0.1, 0.01), v(0.1, 0.01)].map(|eye| eye + gaze * 0.1) {
            match fate {
                Some(_) => [v(0.05, 0.05), v(0.05, -0.05)]
                    .into_iter()
                    .for_each(|arm| pen.line(&[eye - arm, eye + arm], 0.035, Colour::INK)),
                None => pen.oval(eye, v(0.04, 0.08), Colour::INK),
            }
        }
    });
}

/// Draws fire from one cell's centre to another's, which may be the same. Draw all of a blast's `layer` 0, then 1,
/// then 2.
pub fn blast(pen: &Pen, ends: [Vec2; 2], age: f32, layer: usize) {
    let (width, colour) = [(0.92, Colour::VERMILION), (0.66, FLAME), (0.36, Colour::hex(0xfff0b0))][layer];
    let width = width * (age * 7.0).min(1.0) * (3.0 - 3.0 * age).min(1.0);
    pen.line(&[ends[0], ends[1] + 0.001], 0.75 * width, colour);
    for at in [0.0, 0.33, 0.67].map(|share| ends[0].lerp(ends[1], share)) {
        let phase = at.dot(Vec2::new(12.9, 7.3)) + age * 16.0;
        pen.disc(at + Vec2::from_angle(phase * 1.7) * 0.07, width * (0.48 + 0.1 * sin(phase)), colour);
    }
}

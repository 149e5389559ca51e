//! Builds the mesh of a car, with its shadow and its marker for the net panel.

use super::shapes::{Finish::*, block, facing, hull, lathe, patch};
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use warpback_core::math::{Vec2, sin};
use warpback_games::race::Car;
use warpback_web::{Colour, Quads};

const TYRE: Colour = Colour::hex(0x221f38);
const GLASS: Colour = Colour::hex(0x2a3568);
pub const PHANTOM: Colour = Colour::hex(0xa8ecff);
/// Each wheel's position, in metres to the right of the car's centre and behind it. The rear wheels come first.
pub const WHEELS: [[f32; 2]; 4] = [[-0.88, 1.2], [0.88, 1.2], [-0.88, -1.25], [0.88, -1.25]];

/// Where a car is drawn. It lags the game state a little, so that it moves smoothly.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub at: Vec2,
    pub facing: Vec2,
    pub life: u32,
}

pub fn build(quads: &mut Quads, car: &Car, pose: Pose, colour: Colour, seconds: f32) {
    let mut frame = facing(pose.at, pose.facing);
    if let Some(crash) = car.crash.filter(|crash| crash.is_thrown) {
        // A thrown car is in the air for about the first second of its crash.
        let flown = (f32::from(crash.ticks.saturating_sub(crash.left)) / 55.0).min(1.0);
        frame =
            frame.moved(0.0, 0.6 + 3.0 * sin(PI * flown), 0.0).turned(2, TAU * flown).moved(0.0, -0.6, 0.0);
    }
    for [x, z] in WHEELS {
        let steer = if z < 0.0 { -0.45 * car.steer } else { 0.0 };
        let wheel = frame.moved(x * 0.78, 0.42, z).turned(1, steer).turned(2, -FRAC_PI_2 * x.signum());
        lathe(quads, wheel, 8, &[[0.0, 0.42], [0.4, 0.42]], Matt(TYRE));
        lathe(quads, wheel, 6, &[[0.42, 0.22]], Matt(Colour::PAPER));
    }
    let body = frame.moved(0.0, 0.28, 0.0).turned(2, (car.slide() * -0.012).clamp(-0.08, 0.08));
    let (paint, trim) = (Matt(colour), Matt(Colour::PAPER));
    hull(
        quads,
        body,
        [1.7, 3.8],
        (body.moved(0.0, 0.26, 0.0), [1.9, 4.0]),
        Matt(colour.mix(Colour::INK, 0.3)),
    );
    hull(quads, body.moved(0.0, 0.26, 0.0), [1.9, 4.0], (body.moved(0.0, 0.58, 0.2), [1.7, 3.4]), paint);
    hull(
        quads,
        body.moved(0.0, 0.58, 0.3),
        [1.5, 2.1],
        (body.moved(0.0, 1.05, 0.4), [1.2, 1.0]),
        Matt(GLASS),
    );
    block(quads, body.moved(0.0, 1.05, 0.4), [1.22, 0.05, 1.02], paint);
    patch(quads, body.moved(0.0, 1.11, 0.4), [0.36, 1.02], trim);
    patch(quads, body.moved(0.0, 0.59, 0.2), [0.36, 3.4], trim);
    block(quads, body.moved(0.0, 0.92, 1.8), [1.9, 0.07, 0.45], trim);
    let tail = if car.is_braking { Colour::hex(0xff3b30) } else { Colour::hex(0x9c2430) };
    for side in [-1.0, 1.0] {
        block(quads, body.moved(side * 0.6, 0.55, 1.8), [0.08, 0.38, 0.25], Matt(TYRE));
        block(
            quads,
            body.moved(side * 0.58, 0.3, 1.97),
            [0.52, if car.is_braking { 0.22 } else { 0.16 }, 0.1],
            Lit(tail),
        );
        block(quads, body.moved(side * 0.6, 0.27, -1.93), [0.42, 0.14, 0.16], Lit(Colour::hex(0xfff0b0)));
        if car.boost > 0 {
            let (pipe, length) = (
                body.moved(side * 0.3, 0.14, 1.95).turned(0, FRAC_PI_2),
                1.3 + 0.4 * sin(seconds * 70.0 + side),
            );
            lathe(quads, pipe, 6, &[[0.0, 0.1], [0.3, 0.22], [length, 0.0]], Lit(Colour::GOLD));
        }
    }
}

pub fn shadow(quads: &mut Quads, pose: Pose) {
    for size in [[2.5, 4.6], [2.1, 4.2]] {
        patch(quads, facing(pose.at, pose.facing).moved(0.0, 0.04, 0.0), size, Lit(Colour::INK.alpha(0.25)));
    }
}

/// Builds the translucent car of an earlier lap.
pub fn phantom(quads: &mut Quads, pose: Pose, opacity: f32) {
    let frame = facing(pose.at, pose.facing);
    let (skin, glass) = (Lit(PHANTOM.alpha(0.42 * opacity)), Lit(Colour::PAPER.alpha(0.45 * opacity)));
    for [x, z] in WHEELS {
        block(quads, frame.moved(x, 0.0, z), [0.4, 0.5, 0.8], Lit(GLASS.alpha(0.35 * opacity)));
    }
    hull(quads, frame.moved(0.0, 0.36, 0.0), [1.9, 4.0], (frame.moved(0.0, 0.86, 0.2), [1.7, 3.4]), skin);
    hull(quads, frame.moved(0.0, 0.86, 0.3), [1.5, 2.1], (frame.moved(0.0, 1.35, 0.4), [1.2, 1.0]), glass);
    block(quads, frame.moved(0.0, 1.2, 1.8), [1.9, 0.07, 0.45], glass);
}

/// Builds the translucent box that marks a car's last confirmed position.
pub fn ghost(quads: &mut Quads, pose: Pose) {
    block(
        quads,
        facing(pose.at, pose.facing).moved(0.0, 0.1, 0.0),
        [1.9, 1.1, 4.0],
        Lit(Colour::TEAL.alpha(0.4)),
    );
}

//! Draws the setting: a clay ring that floats among lanterns in a night sky.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};
use warpback_core::{
    Dice,
    math::{Vec2, sin},
};
use warpback_games::sumo::tuning::PLATFORM_RADIUS as RADIUS;
use warpback_web::{Colour, Paint, Pen};

const CLAY: Colour = Colour::hex(0xdba566);
const STRAW: Colour = Colour::hex(0xf3dc9b);
const EARTH: Colour = Colour::hex(0x5b3242);
const BALES: u32 = 40;
/// The sky is this many flat bands. No step between them can be seen, and without a graphics card they cost a tenth of
/// what a gradient over the whole screen does.
const SKY_BANDS: u32 = 48;

/// Draws the sky, in screen pixels. Its layers scroll with parallax, which gives a sense of height.
pub fn sky(pen: &Pen, camera: Vec2, seconds: f32) {
    let size = pen.size();
    dusk(pen);
    let mut dice = Dice::new(7);
    let mut scatter = |depth: f32, drift: Vec2, margin: f32| {
        let (field, luck) = (size + 2.0 * margin, dice.between(0.0, 1.0));
        let home = Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0)) * field;
        let at = home + (drift * seconds - camera * depth) * (0.6 + luck);
        (at - field * (at / field).floor() - margin, luck)
    };
    for _ in 0..if pen.is_plain() { 20 } else { 70 } {
        let (at, luck) = scatter(0.03, Vec2::ZERO, 4.0);
        let twinkle = 0.55 + 0.35 * sin(seconds * (1.0 + luck) + luck * 40.0);
        pen.rect(at, Vec2::splat(1.0 + luck * 1.6), Colour::PAPER.alpha(twinkle));
    }
    if pen.is_plain() {
        return;
    }
    for _ in 0..6 {
        let (at, luck) = scatter(0.08, Vec2::X * 7.0, 220.0);
        let (length, mist) = (Vec2::X * (70.0 + 80.0 * luck), Colour::hex(0x8a6fd0).alpha(0.1));
        pen.line(&[at - length, at + length], 34.0, mist);
        pen.line(&[at + Vec2::new(-10.0, 34.0), at + length + Vec2::new(50.0, 34.0)], 34.0, mist);
    }
    for _ in 0..12 {
        let (at, luck) = scatter(0.13, Vec2::new(2.0, -9.0), 40.0);
        pen.faded(0.35 + 0.5 * luck, || lantern(pen, at, 4.0 + luck * 6.0, Colour::hex(0xffa24d)));
    }
}

fn dusk(pen: &Pen) {
    let (middle, bottom) = (Colour::hex(0x251a4d), Colour::hex(0x4a2460));
    let band = pen.size() / Vec2::new(1.0, SKY_BANDS as f32);
    for index in 0..SKY_BANDS {
        let depth = (index as f32 + 0.5) / SKY_BANDS as f32;
        let colour = if depth < 0.6 {
            Colour::INK.mix(middle, depth / 0.6)
        } else {
            middle.mix(bottom, (depth - 0.6) / 0.4)
        };
        // Each overlaps the next, which hides the seam where an edge falls between pixels.
        pen.rect(Vec2::Y * band.y * index as f32, band + Vec2::Y, colour);
    }
}

/// Draws the ring's side and the rock below it.
pub fn underside(pen: &Pen) {
    for (drop, shrink, shade) in [(215.0, 0.9, 0.75), (140.0, 0.965, 0.5), (70.0, 0.995, 0.15)] {
        pen.disc(Vec2::Y * drop, RADIUS * shrink, EARTH.mix(Colour::INK, shade));
    }
    pen.disc(Vec2::Y * 30.0, RADIUS, EARTH.mix(CLAY, 0.3));
}

/// Draws the top of the ring. `danger` is the player's position, and the edge glows where they are near it.
pub fn surface(pen: &Pen, danger: Option<Vec2>, seconds: f32) {
    let light = [(0.0, CLAY.mix(Colour::PAPER, 0.3)), (0.7, CLAY), (1.0, CLAY.mix(EARTH, 0.33))];
    pen.disc(Vec2::ZERO, RADIUS, Paint::Radial(Vec2::ZERO, RADIUS, &light));

    // Broom marks and grit give the eye something to measure speed by.
    let mut dice = Dice::new(3);
    for sweep in 0..34 {
        let (radius, from) = (150.0 + sweep as f32 * 17.0, dice.between(0.0, TAU));
        let angles = [from, from + dice.between(0.4, 1.3)];
        let tint = if sweep % 2 == 0 { EARTH.alpha(0.09) } else { Colour::PAPER.alpha(0.13) };
        if !pen.is_plain() || sweep % 3 == 0 {
            pen.arc(Vec2::ZERO, radius, angles, 4.0, tint);
        }
    }
    for _ in 0..if pen.is_plain() { 24 } else { 70 } {
        pen.disc(dice.in_disc(RADIUS - 60.0), dice.between(2.0, 4.5), EARTH.alpha(0.18));
    }
    pen.ring(Vec2::ZERO, RADIUS - 92.0, 96.0, Colour::VERMILION.mix(EARTH, 0.4).alpha(0.16));
    for side in [-1.0, 1.0] {
        pen.line(
            &[Vec2::new(side * 85.0, -70.0), Vec2::new(side * 85.0, 70.0)],
            15.0,
            Colour::PAPER.alpha(0.85),
        );
    }

    let rope = RADIUS - 16.0;
    pen.ring(Vec2::ZERO, rope - 3.0, 40.0, EARTH.alpha(0.75));
    for bale in 0..BALES {
        let (from, span) = (bale as f32 * TAU / BALES as f32, TAU / BALES as f32);
        pen.arc(
            Vec2::ZERO,
            rope,
            [from + 0.02, from + span - 0.02],
            27.0,
            STRAW.mix(CLAY, (bale % 2) as f32 * 0.3),
        );
        for tie in [0.3, 0.7].into_iter().filter(|_| !pen.is_plain()) {
            let way = Vec2::from_angle(from + span * tie);
            pen.line(&[way * (rope - 11.0), way * (rope + 11.0)], 4.0, EARTH.alpha(0.45));
        }
    }
    if let Some(at) = danger.filter(|at| at.length() > RADIUS - 260.0) {
        let heat = (at.length() - (RADIUS - 260.0)) / 200.0 * (0.85 + 0.15 * sin(seconds * 16.0));
        let glow = [(0.0, Colour::VERMILION.alpha(heat)), (1.0, Colour::VERMILION.alpha(0.0))];
        let angle = at.to_angle();
        let paint = Paint::Radial(at.normalize_or_zero() * rope, 380.0, &glow);
        pen.arc(Vec2::ZERO, rope, [angle - 0.5, angle + 0.5], 34.0, paint);
    }
}

/// Draws a lantern at each corner, in the colours of the four tassels that hang over a real ring.
pub fn corner_lanterns(pen: &Pen, seconds: f32) {
    for (corner, colour) in [0xff5a4e, 0xfff0d0, 0x9a7bff, 0x3ddbc4].into_iter().enumerate() {
        let angle = FRAC_PI_4 + corner as f32 * FRAC_PI_2;
        let bob = Vec2::Y * 10.0 * sin(seconds * 1.1 + angle * 3.0);
        lantern(pen, Vec2::from_angle(angle) * (RADIUS + 170.0) + bob, 50.0, Colour::hex(colour));
    }
}

fn lantern(pen: &Pen, at: Vec2, radius: f32, colour: Colour) {
    pen.moved(at, 0.0, Vec2::splat(radius), || {
        if !pen.is_plain() {
            let halo = [(0.2, colour.alpha(0.38)), (1.0, colour.alpha(0.0))];
            pen.disc(Vec2::ZERO, 3.0, Paint::Radial(Vec2::ZERO, 3.0, &halo));
        }
        let paper = [(0.0, Colour::PAPER), (0.75, colour), (1.0, colour.mix(EARTH, 0.3))];
        pen.oval(Vec2::ZERO, Vec2::new(1.0, 1.2), Paint::Radial(Vec2::ZERO, 1.25, &paper));
        for (y, half) in [(-0.7, 0.78), (-0.25, 0.95), (0.25, 0.95), (0.7, 0.78)] {
            pen.line(&[Vec2::new(-half, y), Vec2::new(half, y)], 0.05, EARTH.alpha(0.3));
        }
        for y in [-1.3, 1.05] {
            pen.rect(Vec2::new(-0.48, y), Vec2::new(0.96, 0.25), EARTH.mix(Colour::INK, 0.4));
        }
        pen.line(&[Vec2::Y * 1.4, Vec2::Y * 1.9], 0.16, colour);
    });
}

//! Draws the ground, the wall and the food.

use warpback_core::{
    Seat,
    math::{Vec2, sin},
};
use warpback_games::snake::{Arena, Pellet};
use warpback_web::{Colour, Paint, Pen, Sprite};

/// The side of one tile of the ground's pattern, in units.
const TILE: f32 = 176.0;
/// The number of the pattern's fans that fit across a tile.
const SCALES: i32 = 3;
const DEEP: Colour = Colour::hex(0x0e0d22);
const SHALLOW: Colour = Colour::hex(0x211f47);
/// A pellet's glow reaches this many times its radius.
const GLOW: f32 = 3.2;

/// The part of the field that is on the screen.
#[derive(Clone, Copy)]
pub struct Window {
    pub centre: Vec2,
    pub half: Vec2,
}

impl Window {
    pub fn shows(self, at: Vec2, radius: f32) -> bool {
        ((at - self.centre).abs() - self.half).max_element() < radius
    }
}

pub struct Field {
    ground: Sprite,
    /// One pellet sprite for each hue.
    pellets: [Sprite; 12],
}

impl Default for Field {
    fn default() -> Self {
        let pellets = std::array::from_fn(|hue| {
            Sprite::new(64, |pen| paint_pellet(pen, Colour::of_seat(Seat(hue as u16))))
        });
        Self { ground: Sprite::new(512, paint_waves), pellets }
    }
}

impl Field {
    pub fn ground(&self, pen: &Pen, window: Window) {
        let [first, last] =
            [-window.half, window.half].map(|corner| ((window.centre + corner) / TILE).round());
        for row in first.y as i32..=last.y as i32 {
            for column in first.x as i32..=last.x as i32 {
                // The tiles overlap a little, which hides the seams where an edge falls between pixels.
                pen.stamp(
                    &self.ground,
                    Vec2::new(column as f32, row as f32) * TILE,
                    Vec2::X * (TILE / 2.0 + 0.4),
                );
            }
        }
    }

    pub fn wall(&self, pen: &Pen, window: Window, radius: f32, seconds: f32) {
        let reach = window.half.length();
        if window.centre.length() + reach + 40.0 < radius {
            return;
        }
        let (middle, spread) = (window.centre.to_angle(), 1.5 * reach / radius);
        let (angles, pulse) = ([middle - spread, middle + spread], 0.1 + 0.04 * sin(seconds * 4.0));
        pen.arc(Vec2::ZERO, radius + reach, angles, 2.0 * reach, Colour::hex(0x4a0f1e).alpha(0.8));
        for (width, opacity) in [(60.0, pulse), (26.0, 2.0 * pulse), (6.0, 1.0)] {
            pen.arc(Vec2::ZERO, radius + 3.0, angles, width, Colour::VERMILION.alpha(opacity));
        }
    }

    pub fn food(&self, pen: &Pen, window: Window, arena: &Arena, seconds: f32) {
        for (at, pellet) in arena.pellets_round(window.centre, window.half.max_element() + 20.0) {
            if window.shows(at, 20.0) {
                let phase = at.x * 0.37 + at.y * 0.71;
                let wobble = Vec2::from_angle(phase + seconds * 1.6) * 1.2;
                self.pellet(pen, at + wobble, pellet, 1.0 + 0.14 * sin(phase + seconds * 5.0));
            }
        }
    }

    pub fn pellet(&self, pen: &Pen, at: Vec2, pellet: Pellet, scale: f32) {
        pen.stamp(&self.pellets[usize::from(pellet.hue())], at, Vec2::X * pellet.radius() * GLOW * scale);
    }
}

/// Paints one tile of the ground: rows of overlapping fans, as in the traditional wave pattern, in night colours.
fn paint_waves(pen: &Pen) {
    let radius = 1.0 / SCALES as f32;
    for row in -2 * SCALES - 1..=2 * SCALES + 2 {
        for column in -SCALES..=SCALES {
            let centre = Vec2::new((2 * column + row.rem_euclid(2)) as f32, row as f32 / 2.0) * radius;
            pen.disc(centre, radius, Paint::Radial(centre, radius, &[(0.45, DEEP), (1.0, SHALLOW)]));
            pen.ring(centre, radius, 0.014, DEEP);
            for ripple in [0.8, 0.6] {
                pen.ring(centre, radius * ripple, 0.008, DEEP.alpha(0.6));
            }
        }
    }
}

fn paint_pellet(pen: &Pen, colour: Colour) {
    let core = 1.0 / GLOW;
    let light = [
        (0.0, colour.mix(Colour::PAPER, 0.85)),
        (core * 0.75, colour),
        (core * 1.1, colour.alpha(0.36)),
        (0.65, colour.alpha(0.09)),
        (1.0, colour.alpha(0.0)),
    ];
    pen.disc(Vec2::ZERO, 1.0, Paint::Radial(Vec2::ZERO, 1.0, &light));
}

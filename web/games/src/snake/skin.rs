//! Draws a snake as shaded rings, laid from tail to head, with eyes.

use super::field::Window;
use warpback_core::{
    Seat,
    math::{Vec2, sin},
};
use warpback_games::snake::Snake;
use warpback_web::{Colour, Paint, Pen, Sprite};

/// The distance between rings, as a share of the snake's radius.
const RING_SPACING: f32 = 0.62;
/// The tail narrows over this many rings.
const TAPER_RINGS: f32 = 7.0;
/// The skin patterns. Each is a bit mask of which rings in a run of eight are pale.
const PATTERNS: [u8; 5] = [0b0000_0000, 0b1100_0000, 0b1111_0000, 0b1010_0000, 0b1100_1100];

/// A snake's rings in this frame, starting at the head. Each has its centre and the direction towards the head.
pub struct Figure<'a> {
    pub snake: &'a Snake,
    pub rings: Vec<(Vec2, Vec2)>,
    radius: f32,
}

impl<'a> Figure<'a> {
    /// Lays the rings along a snake. They are spaced by distance, so that they stay put where the body's points bunch
    /// up.
    pub fn new(snake: &'a Snake, head: Vec2, fraction: f32) -> Self {
        let radius = snake.radius().max(1.0);
        let (spacing, mut rings) = (radius * RING_SPACING, vec![(head, snake.direction())]);
        let (mut at, mut to_next) = (head, spacing);
        // The limit matters only for a body that no honest room would send.
        for point in snake.shown(head, fraction).take_while(|point| point.distance(head) < 2000.0) {
            let (way, mut left) = ((at - point).normalize_or_zero(), at.distance(point).min(4.0 * spacing));
            while left >= to_next {
                left -= to_next;
                rings.push((point + way * left, way));
                to_next = spacing;
            }
            (at, to_next) = (point, to_next - left);
        }
        rings.extend(rings.last().map(|(_, way)| (at, *way)));
        Self { snake, rings, radius }
    }

    pub fn head(&self) -> Vec2 {
        self.rings[0].0
    }

    /// Every `every`th ring that is on the screen, tail first: its index, its centre, and its direction scaled to its
    /// radius.
    fn shown(&self, window: Window, every: usize) -> impl Iterator<Item = (usize, Vec2, Vec2)> {
        let rings = self.rings.iter().enumerate().step_by(every).rev();
        rings.filter(move |(_, (at, _))| window.shows(*at, 4.0 * self.radius)).map(|(index, &(at, way))| {
            let from_tail = (self.rings.len() - 1 - index) as f32;
            (index, at, way * self.radius * (0.7 + 0.3 * from_tail / TAPER_RINGS).min(1.0))
        })
    }
}

pub struct Skins {
    /// For each hue, the sprites of the plain ring and the pale one.
    rings: [[Sprite; 2]; 12],
    auras: [Sprite; 12],
    shadow: Sprite,
}

impl Default for Skins {
    fn default() -> Self {
        let colour = |hue: usize| Colour::of_seat(Seat(hue as u16));
        let pale =
            |hue: usize| if hue == 7 { Colour::VERMILION } else { colour(hue).mix(Colour::PAPER, 0.62) };
        Self {
            rings: std::array::from_fn(|hue| [colour(hue), pale(hue)].map(ring)),
            auras: std::array::from_fn(|hue| haze(colour(hue).alpha(0.5))),
            shadow: haze(Colour::hex(0).alpha(0.45)),
        }
    }
}

impl Skins {
    /// Draws what lies under a snake: its shadow, or while it dashes, a glow that runs from head to tail.
    pub fn underlay(&self, pen: &Pen, figure: &Figure, window: Window, seconds: f32) {
        if !figure.snake.is_dashing {
            for (_, at, reach) in figure.shown(window, 2).filter(|_| !pen.is_plain()) {
                pen.stamp(&self.shadow, at + Vec2::Y * 1.5, Vec2::X * reach.length() * 1.7);
            }
            return;
        }
        let aura = &self.auras[figure.snake.seat.index() % self.auras.len()];
        pen.glowing(|| {
            for (index, at, reach) in figure.shown(window, 2) {
                let surge = sin(index as f32 * 0.4 - seconds * 18.0);
                pen.stamp(aura, at, Vec2::X * reach.length() * (2.6 + 0.7 * surge));
            }
        });
    }

    pub fn draw(&self, pen: &Pen, figure: &Figure, window: Window) {
        let seat = figure.snake.seat.index();
        let (sprites, pattern) =
            (&self.rings[seat % self.rings.len()], PATTERNS[(seat + 1) % PATTERNS.len()]);
        for (index, at, reach) in figure.shown(window, 1) {
            pen.stamp(
                &sprites[usize::from(pattern >> (index % 8) & 1)],
                at,
                reach * if index == 0 { 1.08 } else { 1.0 },
            );
        }
        if window.shows(figure.head(), 2.0 * figure.radius) {
            eyes(pen, figure);
        }
    }
}

fn eyes(pen: &Pen, figure: &Figure) {
    let (way, radius) = (figure.rings[0].1, figure.radius);
    for side in [-1.0, 1.0] {
        let eye = figure.head() + (way * 0.38 + way.perp() * side * 0.5) * radius;
        let pupil = eye + figure.snake.gaze() * radius * 0.15;
        pen.disc(eye, radius * 0.47, Colour::INK.alpha(0.55));
        pen.disc(eye, radius * 0.42, Colour::hex(0xffffff));
        pen.disc(pupil, radius * 0.25, Colour::INK);
        pen.disc(pupil - radius * 0.08, radius * 0.07, Colour::PAPER);
    }
}

/// A ring's sprite. It is light along the spine and dark at the flanks, so that a row of them looks like one round
/// body.
fn ring(colour: Colour) -> Sprite {
    Sprite::new(64, |pen| {
        let (flank, spine) = (colour.mix(Colour::INK, 0.55), colour.mix(Colour::hex(0xffffff), 0.3));
        let across = [(0.0, flank), (0.28, colour), (0.5, spine), (0.72, colour), (1.0, flank)];
        pen.disc(Vec2::ZERO, 0.98, Paint::Linear(Vec2::NEG_Y, Vec2::Y, &across));
        let rim = [(0.78, Colour::INK.alpha(0.0)), (1.0, Colour::INK.alpha(0.3))];
        pen.disc(Vec2::ZERO, 0.98, Paint::Radial(Vec2::ZERO, 0.98, &rim));
    })
}

fn haze(colour: Colour) -> Sprite {
    Sprite::new(32, |pen| {
        pen.disc(
            Vec2::ZERO,
            1.0,
            Paint::Radial(Vec2::ZERO, 1.0, &[(0.25, colour), (1.0, colour.alpha(0.0))]),
        );
    })
}

//! Sparks, shock rings and rising words: the feedback that every flat game wants.

use crate::{Colour, Pen};
use std::collections::VecDeque;
use warpback_core::{Dice, math::Vec2};

/// The oldest make way past this.
const MAX_PARTICLES: usize = 400;
/// The share of its speed that a particle loses in a second, as a rate.
const DRAG: f32 = 4.0;

enum Shape {
    Spark,
    Ring,
    Word(String),
}

struct Particle {
    shape: Shape,
    position: Vec2,
    velocity: Vec2,
    size: f32,
    colour: Colour,
    age: f32,
    seconds: f32,
}

/// Short-lived decoration, in whatever units it is drawn in.
pub struct Particles {
    live: VecDeque<Particle>,
    dice: Dice,
}

impl Default for Particles {
    fn default() -> Self {
        Self { live: VecDeque::new(), dice: Dice::new(1) }
    }
}

impl Particles {
    /// Throws `count` sparks of about `size` as far as `reach`.
    pub fn burst(&mut self, at: Vec2, count: u32, reach: f32, size: f32, colour: Colour) {
        for _ in 0..count {
            let velocity = self.dice.in_disc(reach * DRAG);
            let (size, seconds) = (size * self.dice.between(0.6, 1.3), self.dice.between(0.3, 0.6));
            self.add(Particle {
                shape: Shape::Spark,
                position: at,
                velocity,
                size,
                colour,
                age: 0.0,
                seconds,
            });
        }
    }

    /// A ring that swells to `radius`.
    pub fn shock(&mut self, at: Vec2, radius: f32, colour: Colour) {
        let (shape, velocity) = (Shape::Ring, Vec2::ZERO);
        self.add(Particle { shape, position: at, velocity, size: radius, colour, age: 0.0, seconds: 0.35 });
    }

    /// A word that pops up and rises.
    pub fn word(&mut self, at: Vec2, text: &str, height: f32, colour: Colour) {
        let (shape, velocity) = (Shape::Word(text.to_owned()), Vec2::NEG_Y * height * 1.5 * DRAG);
        self.add(Particle { shape, position: at, velocity, size: height, colour, age: 0.0, seconds: 1.2 });
    }

    /// Moves everything on by `seconds`, and draws it.
    pub fn draw(&mut self, pen: &Pen, seconds: f32) {
        self.live.retain_mut(|particle| {
            particle.age += seconds / particle.seconds;
            particle.position += particle.velocity * seconds;
            particle.velocity /= 1.0 + DRAG * seconds;
            particle.age < 1.0
        });
        for &Particle { ref shape, position, size, colour, age, .. } in &self.live {
            let left = 1.0 - age;
            match shape {
                Shape::Spark => pen.disc(position, size * left, colour),
                Shape::Ring => pen.ring(position, size * (1.0 - left * left), size * 0.14 * left, colour),
                Shape::Word(text) => {
                    pen.faded(left * 4.0, || {
                        pen.text(text, position, size * (0.4 + age * 8.0).min(1.0), colour)
                    });
                }
            }
        }
    }

    fn add(&mut self, particle: Particle) {
        if self.live.len() == MAX_PARTICLES {
            self.live.pop_front();
        }
        self.live.push_back(particle);
    }
}

//! A small 2D particle system of sparks, shock waves and floating text.

use crate::{Colour, Pen};
use std::collections::VecDeque;
use warpback_core::{Dice, math::Vec2};

/// When there are this many, each new particle replaces the oldest.
const MAX_PARTICLES: usize = 400;
/// The rate per second at which a particle's speed decays. A particle travels about its first speed divided by this.
const DRAG: f32 = 4.0;
/// Half of all sparks live longer than this.
const MEDIAN_SPARK_SECONDS: f32 = 0.45;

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
    /// How much of its lifetime has passed, from 0 to 1.
    age: f32,
    /// The length of its lifetime.
    seconds: f32,
}

/// A 2D particle system for short-lived decoration. Keep one in the view, add to it in
/// [`View::event`](crate::View::event), and [`draw`](Self::draw) it once a frame.
///
/// Positions and sizes are in whichever coordinates the pen has when the particles are drawn. At most 400 particles
/// live at once, and the oldest are dropped first.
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
    /// Throws `count` round sparks from `at` in random directions. Each has a radius of about `size`, travels no
    /// further than about `reach`, and shrinks to nothing in 0.3 to 0.6 seconds.
    #[doc(alias("explosion", "sparks"))]
    pub fn burst(&mut self, at: Vec2, count: u32, reach: f32, size: f32, colour: Colour) {
        for _ in 0..count {
            let velocity = self.dice.in_disc(reach * DRAG);
            let size = size * self.dice.between(0.6, 1.3);
            let seconds = self.dice.between(0.3, 0.6);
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

    /// Adds a shock wave: a ring round `at` that grows to `radius` and thins to nothing in 0.35 seconds.
    #[doc(alias = "shockwave")]
    pub fn shock(&mut self, at: Vec2, radius: f32, colour: Colour) {
        let shape = Shape::Ring;
        let velocity = Vec2::ZERO;
        self.add(Particle { shape, position: at, velocity, size: radius, colour, age: 0.0, seconds: 0.35 });
    }

    /// Adds floating text, such as "+1". It pops up centred on `at` with the font size `height`, rises by about one and
    /// a half times that, and is gone after 1.2 seconds.
    #[doc(alias = "floating text")]
    pub fn word(&mut self, at: Vec2, text: &str, height: f32, colour: Colour) {
        let shape = Shape::Word(text.to_owned());
        let velocity = Vec2::NEG_Y * height * 1.5 * DRAG;
        self.add(Particle { shape, position: at, velocity, size: height, colour, age: 0.0, seconds: 1.2 });
    }

    /// Advances every particle by `seconds`, and draws those that are still alive. Call it once a frame with
    /// [`Scene::frame_seconds`](crate::Scene::frame_seconds). When a frame takes longer than that figure's cap,
    /// particles still age by real time. Half of the sparks are left out while the pen [is plain](Pen::is_plain).
    pub fn draw(&mut self, pen: &Pen, seconds: f32) {
        let real_seconds = if seconds > 0.0 { seconds + pen.seconds_over_cap } else { seconds };
        self.live.retain_mut(|particle| {
            particle.age += real_seconds / particle.seconds;
            particle.position += particle.velocity * seconds;
            particle.velocity /= 1.0 + DRAG * seconds;
            particle.age < 1.0
        });
        for &Particle { ref shape, position, size, colour, age, seconds, .. } in &self.live {
            let life_left = 1.0 - age;
            match shape {
                Shape::Spark if pen.is_plain() && seconds > MEDIAN_SPARK_SECONDS => {}
                Shape::Spark => pen.disc(position, size * life_left, colour),
                Shape::Ring => {
                    pen.ring(position, size * (1.0 - life_left * life_left), size * 0.14 * life_left, colour)
                }
                Shape::Word(text) => {
                    pen.faded(life_left * 4.0, || {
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

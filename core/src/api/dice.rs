//! Deterministic random numbers.

use crate::math::{Vec2, cos, sin};
use rand_core::Rng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// A seeded random number generator (PCG32), to keep in the game's state. It gives the same sequence on every machine
/// and in every release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias("rng", "random"))]
pub struct Dice(Pcg32);

impl Dice {
    /// Makes a generator. The same seed gives the same sequence.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 0))
    }

    /// Returns a whole number from 0 to `bound - 1`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// Returns a number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        const STEPS: u32 = 1 << f32::MANTISSA_DIGITS;
        low + (high - low) * (self.below(STEPS) as f32 / STEPS as f32)
    }

    /// Returns true with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// Returns a point that is uniformly distributed over a disc round the origin.
    pub fn in_disc(&mut self, radius: f32) -> Vec2 {
        let angle = self.between(0.0, std::f32::consts::TAU);
        Vec2::new(cos(angle), sin(angle)) * radius * self.between(0.0, 1.0).sqrt()
    }
}

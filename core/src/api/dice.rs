//! Chance that every machine agrees on.

use crate::math::{Vec2, cos, sin};
use rand_core::Rng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// A seeded generator (PCG32) that is part of the state. Its sequence never changes between releases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice(Pcg32);

impl Dice {
    /// The same seed gives the same throws.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 0))
    }

    /// A whole number from 0 to `bound - 1`; 0 if `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        const STEPS: u32 = 1 << f32::MANTISSA_DIGITS;
        low + (high - low) * (self.below(STEPS) as f32 / STEPS as f32)
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// A point anywhere in a disc round the origin, all places alike.
    pub fn in_disc(&mut self, radius: f32) -> Vec2 {
        let angle = self.between(0.0, std::f32::consts::TAU);
        Vec2::new(cos(angle), sin(angle)) * radius * self.between(0.0, 1.0).sqrt()
    }
}

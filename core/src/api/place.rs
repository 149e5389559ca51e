//! The position of a body, as the netcode measures and smooths it.

use crate::math::Vec3;

/// A body's position, together with a number that tells one life of that body from the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "position")]
pub struct Place {
    /// The position in the game's own units. A 2D game leaves `z` at 0.
    pub position: Vec3,
    /// A number that changes at each respawn. Positions from two lives are never compared or interpolated, so a respawn
    /// is not taken for a misprediction.
    pub life: u32,
}

impl Place {
    /// Makes a place in a 3D game.
    pub fn new(position: Vec3) -> Self {
        Self { position, life: 0 }
    }

    /// Makes a place in a 2D game.
    pub fn flat(position: crate::math::Vec2) -> Self {
        Self::new(position.extend(0.0))
    }

    /// Sets the [`life`](Self::life). Give another number whenever the rules respawn or teleport the body.
    pub fn in_life(self, life: u32) -> Self {
        Self { life, ..self }
    }

    /// Returns the vector from `other` to this place, unless they are of different lives or it is not finite.
    pub(crate) fn gap_from(self, other: Place) -> Option<Vec3> {
        let gap = self.position - other.position;
        (self.life == other.life && gap.is_finite()).then_some(gap)
    }
}

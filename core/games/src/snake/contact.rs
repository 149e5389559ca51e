//! Collision detection between heads and bodies. The spatial grid holds stretches of body and not single points, so
//! it is quick to refill on every tick.

use super::{Snake, tuning::*};
use warpback_core::{Grid, math::Vec2};

/// The number of points in a stretch.
pub const STRETCH: usize = 16;
/// No point of a stretch is further than this from its middle point, because smoothing never pulls points apart.
pub const STRETCH_REACH: f32 = (STRETCH / 2) as f32 * (MOVE + 0.05);
/// The side of a cell of the spatial grid, in units.
const CELL: f32 = 96.0;

/// Up to `STRETCH` consecutive points of one body.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// An index into the snakes that the grid was filled from.
    pub snake: u16,
    pub first_point: u16,
    pub radius: f32,
}

/// The share of two snakes' summed radii within which a head dies on the point with this index.
pub fn fatal_share(point: usize) -> f32 {
    const { assert!(NECK_POINTS.is_multiple_of(STRETCH)) };
    if point < NECK_POINTS { NECK_FATAL_SHARE } else { FATAL_SHARE }
}

/// Calls `each` with every stretch of every living snake that has not faded, and the stretch's middle point.
pub fn for_each_stretch(snakes: &[Snake], mut each: impl FnMut(Vec2, Stretch)) {
    for (index, snake) in snakes.iter().enumerate().filter(|(_, snake)| snake.is_alive && !snake.is_faded) {
        let radius = snake.radius();
        for first in (0..snake.body.count()).step_by(STRETCH) {
            each(
                snake.body.point(first + STRETCH / 2),
                Stretch { snake: index as u16, first_point: first as u16, radius },
            );
        }
    }
}

/// The spatial index of all living bodies.
#[derive(Clone, Debug)]
pub struct Bodies(pub Grid<Stretch>);

impl Default for Bodies {
    fn default() -> Self {
        Self(Grid::new(FIELD_RADIUS, CELL))
    }
}

impl Bodies {
    pub fn refill(&mut self, snakes: &[Snake]) {
        self.0.clear();
        for_each_stretch(snakes, |at, stretch| self.0.insert(at, stretch));
    }

    /// The lowest index among the other snakes whose body the head of `snakes[own]` has hit.
    pub fn touched_by(&self, snakes: &[Snake], own: usize) -> Option<usize> {
        let (head, radius) = (snakes[own].head(), snakes[own].radius());
        let mut touched: Option<usize> = None;
        self.0.search(head, (radius + MAX_RADIUS) * FATAL_SHARE + STRETCH_REACH, |_, stretch| {
            let (other, reach) = (
                usize::from(stretch.snake),
                (radius + stretch.radius) * fatal_share(stretch.first_point.into()),
            );
            let mut points = snakes[other].body.points().skip(stretch.first_point.into()).take(STRETCH);
            let are_solid = snakes[own].is_solid() && snakes[other].is_solid();
            if other != own && are_solid && points.any(|point| point.distance_squared(head) < reach * reach) {
                touched = Some(touched.map_or(other, |first| first.min(other)));
            }
        });
        touched
    }

    /// Whether there is certainly no body within `reach` of `centre`.
    pub fn is_clear(&self, centre: Vec2, reach: f32) -> bool {
        let mut is_clear = true;
        self.0.search(centre, reach + MAX_RADIUS + STRETCH_REACH, |_, _| is_clear = false);
        is_clear
    }
}

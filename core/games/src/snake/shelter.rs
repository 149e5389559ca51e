//! Fades a sheltered player's snake, and brings it back. A faded snake lies still, and nothing can touch it.

use super::{Arena, Note, Snake, Steer, contact::fatal_share, referee::Referee, tuning::*};
use std::f32::consts::TAU;
use warpback_core::{Tick, math::Vec2};

/// A body's course round a point is measured on one of this many points.
const WINDING_STEP: usize = 4;

impl Referee {
    /// Fades the snakes of sheltered people as soon as they are in no danger, and brings the others back.
    pub fn update_shelters(&mut self, arena: &mut Arena, tick: &mut Tick<Arena>) {
        for index in 0..arena.snakes.len() {
            let snake = &arena.snakes[index];
            let is_sheltered = self.sheltered[snake.seat] && !snake.is_bot;
            if snake.is_alive && snake.is_faded != is_sheltered && !(is_sheltered && is_doomed(snake, arena))
            {
                self.apply_and_record(&mut arena.snakes[index], Note::Faded(is_sheltered), tick);
                // Its player needs a moment before the wall.
                if !is_sheltered && arena.snakes[index].head().length() > arena.inland() {
                    self.apply_and_record(&mut arena.snakes[index], Note::TurnedInwards, tick);
                }
            }
        }
    }
}

impl Snake {
    pub(super) fn set_faded(&mut self, is_faded: bool) {
        self.is_faded = is_faded;
        self.is_dashing = false;
        // Another snake may be lying across it by now.
        self.hatching = if is_faded { 0 } else { HATCHING_TICKS };
    }

    pub(super) fn turn_inwards(&mut self) {
        self.heading = Steer::towards(-self.head()).goal().unwrap_or(self.heading);
    }
}

/// Whether a snake is about to hit something, or another has it encircled.
fn is_doomed(own: &Snake, arena: &Arena) -> bool {
    let (head, way) = (own.head(), own.direction());
    let mut others = arena.snakes.iter().filter(|other| other.seat != own.seat && other.is_solid());
    let is_in_the_way = |other: &Snake| {
        let reach = (own.radius() + other.radius()) * fatal_share(usize::MAX);
        let mut offsets = other.body.points().map(|point| point - head);
        offsets
            .any(|to| (0.0..DOOM_DISTANCE + reach).contains(&to.dot(way)) && to.perp_dot(way).abs() < reach)
    };
    (head + way * DOOM_DISTANCE).length() + own.radius() > arena.radius()
        || own.is_solid()
            && others.any(|other| is_in_the_way(other) || turns_round(other, head) >= ENCIRCLING_TURNS)
}

/// How many times a snake's body goes round a point.
fn turns_round(snake: &Snake, centre: Vec2) -> f32 {
    if snake.head().distance(centre) > snake.body.count() as f32 * MOVE {
        return 0.0;
    }
    let ways =
        || snake.body.points().step_by(WINDING_STEP).filter_map(|point| (point - centre).try_normalize());
    ways().zip(ways().skip(1)).map(|(from, to)| from.angle_to(to)).sum::<f32>().abs() / TAU
}

//! What every page is told of the whole field: the live ranking and the minimap.

use super::{Arena, Snake, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::{Seat, math::Vec2};

const LEADERS: usize = 10;
const MAPPED_SNAKES: usize = 12;

/// A place on the minimap, in two bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot([i8; 2]);

impl Spot {
    fn new(at: Vec2) -> Self {
        Self((at / FIELD_RADIUS * 127.0).round().to_array().map(|share| share as i8))
    }

    /// As a share of the field's radius.
    pub fn share(self) -> Vec2 {
        Vec2::from(self.0.map(f32::from)) / 127.0
    }
}

/// As of the last second.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Overview {
    /// Seat, length and kills of the longest, in order.
    pub leaders: Vec<(Seat, u32, u32)>,
    /// Head, middle and tail of the longest, in order.
    pub giants: Vec<[Spot; 3]>,
    /// Where people are, while they are few enough to be looking for each other.
    pub friends: Vec<(Seat, Spot)>,
    /// Living snakes.
    pub count: u16,
}

impl Snake {
    /// Larger is better, and no two snakes tie.
    fn merit(&self) -> (u32, Seat) {
        (self.grains, self.seat)
    }
}

impl Arena {
    pub(super) fn look_over(&self) -> Overview {
        let mut longest: Vec<&Snake> = Vec::new();
        for snake in self.living() {
            longest.insert(longest.partition_point(|other| other.merit() > snake.merit()), snake);
            longest.truncate(MAPPED_SNAKES);
        }
        let outline =
            |snake: &&Snake| [0, 1, 2].map(|half| Spot::new(snake.body.point(snake.body.count() * half / 2)));
        Overview {
            leaders: longest
                .iter()
                .take(LEADERS)
                .map(|snake| (snake.seat, snake.length(), snake.kills))
                .collect(),
            giants: longest.iter().map(outline).collect(),
            friends: self.friends().into_iter().map(|snake| (snake.seat, Spot::new(snake.head()))).collect(),
            count: self.living().count() as u16,
        }
    }

    pub(super) fn rank_of(&self, seat: Seat) -> Option<u16> {
        let own = self.snake(seat).filter(|snake| snake.is_alive)?;
        Some(self.living().filter(|snake| snake.merit() >= own.merit()).count() as u16)
    }

    /// The living people, unless they are a crowd.
    pub(super) fn friends(&self) -> Vec<&Snake> {
        let people: Vec<_> = self.living().filter(|snake| !snake.is_bot).take(FRIENDS + 1).collect();
        if people.len() > FRIENDS { Vec::new() } else { people }
    }
}

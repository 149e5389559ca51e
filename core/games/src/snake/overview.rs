//! The overview: the summary of the whole field that every client receives, for its scoreboard and minimap.

use super::{Arena, Snake, tuning::FRIENDS};
use serde::{Deserialize, Serialize};
use warpback_core::{Seat, Standing, math::Vec2};

/// The number of snakes on the scoreboard.
const LEADERS: usize = 10;
/// The number of longest snakes that the minimap shows.
const MAPPED_SNAKES: usize = 12;
/// While there are at most this many people, the overview lists and maps them all, at about 8 bytes a second each.
/// With more, it lists only the longest snakes.
const MAX_LISTED_PEOPLE: usize = 16;

/// A position on the minimap, in two bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot([i8; 2]);

impl Spot {
    fn new(at: Vec2, arena: &Arena) -> Self {
        Self((at / arena.radius() * 127.0).round().to_array().map(|share| share as i8))
    }

    /// The position from the field's centre, as a share of the field's radius.
    pub fn share(self) -> Vec2 {
        Vec2::from(self.0.map(f32::from)) / 127.0
    }
}

/// A summary of the whole field, which is sent once a second.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Overview {
    /// The seat, length and kills of the longest snakes, longest first.
    pub leaders: Vec<(Seat, u32, u32)>,
    /// The head, middle and tail of the longest snakes, longest first.
    pub giants: Vec<[Spot; 3]>,
    /// Where the living people are, while there are few enough of them to be looking for each other.
    pub friends: Vec<(Seat, Spot)>,
    /// The scores of the listed people, living or dead.
    scores: Vec<Score>,
    /// The number of living snakes.
    pub count: u16,
    /// Whether the field is the small one. A client has no `Setup` to read that from.
    pub(super) is_small: bool,
}

/// A person's line on the scoreboard.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Score {
    seat: Seat,
    length: u32,
    kills: u32,
    /// A dead snake has no rank, and has 0 here.
    rank: u16,
}

impl Overview {
    /// The standing of a leader or of a listed person.
    pub(super) fn standing(&self, seat: Seat) -> Option<Standing> {
        let leaders = self.leaders.iter().zip(1..);
        let leaders = leaders.map(|(&(seat, length, kills), rank)| Score { seat, length, kills, rank });
        let score = leaders.chain(self.scores.iter().copied()).find(|score| score.seat == seat)?;
        let rank = (score.rank > 0).then_some(u32::from(score.rank));
        Some(Standing::new(score.length).tallied(score.kills).ranked(rank).finished(rank.is_none()))
    }
}

impl Snake {
    /// The key by which snakes are ranked. Larger is better, and no two snakes tie.
    fn merit(&self) -> (u32, Seat) {
        (self.grains, self.seat)
    }
}

impl Arena {
    pub(super) fn build_overview(&self) -> Overview {
        let mut longest: Vec<&Snake> = Vec::new();
        for snake in self.living() {
            longest.insert(longest.partition_point(|other| other.merit() > snake.merit()), snake);
            longest.truncate(MAPPED_SNAKES);
        }
        let outline = |snake: &&Snake| {
            [0, 1, 2].map(|half| Spot::new(snake.body.point(snake.body.count() * half / 2), self))
        };
        let people = self.listed_people();
        let living_people = people.iter().filter(|snake| snake.is_alive);
        let score = |snake: &&Snake| Score {
            seat: snake.seat,
            length: snake.length(),
            kills: snake.kills,
            rank: self.rank_of(snake.seat).unwrap_or(0),
        };
        Overview {
            leaders: longest
                .iter()
                .take(LEADERS)
                .map(|snake| (snake.seat, snake.length(), snake.kills))
                .collect(),
            giants: longest.iter().map(outline).collect(),
            friends: living_people.map(|snake| (snake.seat, Spot::new(snake.head(), self))).collect(),
            scores: people.iter().map(score).collect(),
            count: self.living().count() as u16,
            is_small: self.is_small,
        }
    }

    pub(super) fn rank_of(&self, seat: Seat) -> Option<u16> {
        let own = self.snake(seat).filter(|snake| snake.is_alive)?;
        Some(self.living().filter(|snake| snake.merit() >= own.merit()).count() as u16)
    }

    /// Every person's snake, living or dead, or none at all if there are more than `MAX_LISTED_PEOPLE`.
    fn listed_people(&self) -> Vec<&Snake> {
        self.few_people(MAX_LISTED_PEOPLE, true)
    }

    /// The living people, while they are few enough for a newcomer to start near one.
    pub(super) fn friends(&self) -> Vec<&Snake> {
        self.few_people(FRIENDS, false)
    }

    /// The people's snakes, or none at all if there are more than `most`.
    fn few_people(&self, most: usize, includes_dead: bool) -> Vec<&Snake> {
        let mut people = Vec::new();
        for snake in self.snakes.iter().filter(|snake| !snake.is_bot && (snake.is_alive || includes_dead)) {
            if people.len() == most {
                return Vec::new();
            }
            people.push(snake);
        }
        people
    }
}

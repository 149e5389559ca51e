//! Spawning: people get a snake when they ask for one, and bots make up the rest of the population.

use super::{
    Arena, Snake,
    contact::{STRETCH, Stretch},
    referee::Referee,
    tuning::*,
};
use std::f32::consts::LN_10;
use warpback_core::{
    Seat, Tick,
    math::{Vec2, exp, log10},
};

impl Arena {
    /// Snakes spawn within this many units of the field's centre.
    pub(super) fn inland(&self) -> f32 {
        self.radius() - SPAWN_WALL_CLEARANCE
    }
}

/// Raises `base` to a power. The page has `exp` and `log10` already, whereas `math::pow` would add 1 kB to it.
fn pow(base: f32, exponent: f32) -> f32 {
    exp(log10(base) * LN_10 * exponent)
}

impl Referee {
    /// Fills a new room with bots that are already grown, as if it had been running for a while.
    pub fn spawn_initial_bots(&mut self, arena: &mut Arena) {
        arena.snakes.clear();
        self.bodies.refill(&arena.snakes);
        let field = arena.field();
        for seat in (0..self.unshed.len() as u16).rev().take(field.snakes).map(Seat) {
            let luck = pow(self.dice.between(0.0, 1.0), 2.2);
            let length = START_LENGTH as f32 * pow(field.longest_initial_bot / START_LENGTH as f32, luck);
            for _ in 0..INITIAL_BOT_TRIES {
                if self.spawn(arena, seat, true, length as u32) {
                    break;
                }
            }
        }
    }

    /// Spawns snakes for the people who are waiting, and adds or removes bots to keep the field's number alive.
    pub fn populate(&mut self, arena: &mut Arena, tick: &mut Tick<Arena>) {
        arena.snakes.retain(|snake| snake.is_alive || !snake.is_bot);
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain(|&seat| !self.spawn(arena, seat, false, START_LENGTH));
        self.waiting = waiting;

        // Each tick removes at most one snake: one whose person has left, or else a surplus bot. The shortest bot
        // goes, since it is missed least.
        let (living, wanted) = (arena.living().count(), arena.field().snakes);
        let indexed = || arena.snakes.iter().enumerate().filter(|(_, snake)| snake.is_alive);
        let abandoned = indexed().find(|(_, snake)| !snake.is_bot && tick.input(snake.seat).is_none());
        let surplus = || {
            indexed()
                .filter(|(_, snake)| snake.is_bot && living > wanted)
                .min_by_key(|(_, snake)| snake.grains)
        };
        if let Some((index, _)) = abandoned.or_else(surplus) {
            self.kill(arena, index, None, tick);
        }
        arena.snakes.retain(|snake| snake.is_alive || tick.input(snake.seat).is_some());

        // People get the lowest seats, so bots keep to the highest.
        let mut free = (0..self.unshed.len() as u16).rev().map(Seat);
        for _ in arena.living().count()..wanted {
            if let Some(seat) = free.find(|&seat| tick.input(seat).is_none() && arena.snake(seat).is_none()) {
                self.spawn(arena, seat, true, START_LENGTH);
            }
        }
    }

    /// Tries to spawn a snake. Returns false if no safe position was found this time.
    fn spawn(&mut self, arena: &mut Arena, seat: Seat, is_bot: bool, length: u32) -> bool {
        let start = if is_bot {
            self.start_for_bot(arena)
        } else {
            self.start_for_person(arena).or_else(|| self.start_in_crowd(arena))
        };
        let Some((head, way)) = start else { return false };
        let length = self.pinned.map_or(length, |pinned| pinned(seat));
        let (mut bend, inland) = (0.0, arena.inland());
        let mut snake = Snake::new(seat, head, way, length, |at, back| {
            bend = bend * 0.98 + self.dice.between(-0.003, 0.003);
            if at.length() > inland && back.dot(at) > 0.0 { TURN / 3.0 } else { bend }
        });
        // The body of a snake that spawns already grown must not lie across another snake's path.
        let is_in_the_way =
            |point: Vec2| arena.living().any(|other| other.head().distance(point) < SPAWN_CLEARANCE / 2.0);
        if snake.body.points().step_by(2 * STRETCH).skip(1).any(is_in_the_way) {
            return false;
        }
        self.lives = self.lives.wrapping_add(1);
        (snake.life, snake.is_bot) = (self.lives, is_bot);
        snake.hatching = if is_bot { 0 } else { HATCHING_TICKS };
        snake.is_faded = !is_bot && self.sheltered[seat];
        // This placeholder only keeps later spawns away. Its indexes are never read, because the grid is refilled
        // first.
        self.bodies.0.insert(head, Stretch { snake: 0, first_point: 0, radius: 0.0 });
        arena.set_snake(seat, Some(snake));
        true
    }

    /// Finds a clear position for a bot's head, and a random direction.
    fn start_for_bot(&mut self, arena: &Arena) -> Option<(Vec2, Vec2)> {
        let mut spots = (0..SPAWN_TRIES).map(|_| self.dice.in_disc(arena.inland()));
        let head = spots.find(|&spot| self.bodies.is_clear(spot, SPAWN_CLEARANCE / 2.0))?;
        Some((head, self.dice.in_disc(1.0)))
    }

    /// A crowd can leave no clear position in the small field. A person then starts anywhere, facing inwards, and has
    /// their spawn protection in which to find space.
    fn start_in_crowd(&mut self, arena: &Arena) -> Option<(Vec2, Vec2)> {
        let head = arena.is_small.then(|| self.dice.in_disc(arena.inland()))?;
        Some((head, -head))
    }

    /// Finds a position and a direction for a person's snake. It is near a friend if there is space, and nothing lies
    /// across the path of its first seconds.
    fn start_for_person(&mut self, arena: &Arena) -> Option<(Vec2, Vec2)> {
        let friends = arena.friends();
        let friend = friends.get(self.dice.below(friends.len() as u32) as usize).map(|friend| friend.head());
        let tries_near_friend = if friend.is_some() { FRIEND_TRIES } else { 0 };
        (0..tries_near_friend + SPAWN_TRIES).find_map(|attempt| {
            let [nearest, furthest] = FRIEND_DISTANCES;
            let head = match friend.filter(|_| attempt < tries_near_friend) {
                Some(friend) => {
                    let share = attempt as f32 / FRIEND_TRIES as f32;
                    friend
                        + self.dice.in_disc(1.0).normalize_or_zero()
                            * (nearest + (furthest - nearest) * share)
                }
                None => self.dice.in_disc(arena.inland()),
            };
            if head.length() > arena.inland() || !self.bodies.is_clear(head, SPAWN_CLEARANCE) {
                return None;
            }
            let inwards = (-head).normalize_or(Vec2::X);
            let mut ways =
                [0.0, 0.7, -0.7, 1.4, -1.4].into_iter().map(|turn| inwards.rotate(Vec2::from_angle(turn)));
            let is_open = |way: &Vec2| {
                [1.0, 1.5, 2.0]
                    .iter()
                    .all(|reach| self.bodies.is_clear(head + way * SPAWN_CLEARANCE * reach, OPEN_WAY))
            };
            Some((head, ways.find(is_open)?))
        })
    }
}

//! Follows one seat in a game that ranks times, and keeps the path on which it sets its best.

use crate::{
    api::{Game, GameState, Seat},
    math::IVec3,
    protocol::Trail,
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const POINTS_PER_SECOND: u32 = 10;
/// A point is rounded to this share of the game's warp threshold, which is about a body's width.
const UNITS_PER_THRESHOLD: f32 = 512.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TrailRecorder {
    /// The latest points. They reach back as far as a better time could.
    points: VecDeque<IVec3>,
    /// The tick of the last point.
    sampled_at: u32,
    /// The seat's [`Standing::time`](crate::Standing::time) after the last tick.
    time: Option<f64>,
    best: Option<Trail>,
}

impl TrailRecorder {
    /// Returns the path of the seat's present best time, if all of that was watched.
    pub fn best(&self) -> Option<&Trail> {
        self.best.as_ref()
    }

    /// Call it after every tick.
    pub fn watch<G: Game>(&mut self, state: &GameState<G>, seat: Seat) {
        if state.tick.is_multiple_of(ticks_per_point::<G>()) {
            self.sample(state, seat);
        }
        let time = state.game.standing(seat).and_then(|standing| standing.time);
        if time != std::mem::replace(&mut self.time, time) {
            self.best = time.and_then(|seconds| self.ending_at::<G>(state.tick, seconds));
        }
    }

    fn sample<G: Game>(&mut self, state: &GameState<G>, seat: Seat) {
        // A page skips ticks when it takes a snapshot.
        if std::mem::replace(&mut self.sampled_at, state.tick) + ticks_per_point::<G>() != state.tick {
            self.points.clear();
        }
        let point = state.game.place(seat).map(|place| Trail::point_of(place.position, unit::<G>()));
        if let Some(point) = point.or(self.points.back().copied()) {
            self.points.push_back(point);
        }
        let seconds = self.time.unwrap_or(Trail::MAX_SECONDS).min(Trail::MAX_SECONDS);
        let needed = (seconds * f64::from(G::TICK_HZ)) as u32 / ticks_per_point::<G>() + 3;
        while self.points.len() > needed as usize {
            self.points.pop_front();
        }
    }

    fn ending_at<G: Game>(&self, tick: u32, seconds: f64) -> Option<Trail> {
        let ticks_per_point = ticks_per_point::<G>();
        let began = tick.checked_sub((seconds * f64::from(G::TICK_HZ)).round() as u32)?;
        let wanted = self.sampled_at.checked_sub(began)?.div_ceil(ticks_per_point) as usize + 1;
        let count = wanted.min(self.points.len());
        // A time may begin to run in the very tick in which its player joins, before their first point.
        if count < 2 || count + 1 < wanted || seconds > Trail::MAX_SECONDS {
            return None;
        }
        Some(Trail {
            seconds,
            began,
            first_tick: self.sampled_at - (count as u32 - 1) * ticks_per_point,
            ticks_per_point,
            tick_hz: G::TICK_HZ,
            unit: unit::<G>(),
            points: self.points.iter().skip(self.points.len() - count).copied().collect(),
        })
    }
}

impl Trail {
    /// Whether a recorder could have made it in this game, from play that starts at `first_tick` and has got to `last_tick`.
    pub(crate) fn fits<G: Game>(&self, first_tick: u32, last_tick: u32) -> bool {
        let step = ticks_per_point::<G>();
        let last_point =
            u64::from(self.first_tick) + (self.points.len() as u64).saturating_sub(1) * u64::from(step);
        self.is_sound()
            && (self.tick_hz, self.ticks_per_point, self.unit) == (G::TICK_HZ, step, unit::<G>())
            && self.began.abs_diff(self.first_tick) <= step
            && u64::from(self.ended()).abs_diff(last_point) <= u64::from(step)
            && self.began >= first_tick
            && self.ended() <= last_tick
    }
}

const fn ticks_per_point<G: Game>() -> u32 {
    G::TICK_HZ.div_ceil(POINTS_PER_SECOND)
}

const fn unit<G: Game>() -> f32 {
    G::WARP_THRESHOLD / UNITS_PER_THRESHOLD
}

//! One snake, and the movement that room and page both run.

use super::{
    Body, Input,
    steer::{self, Steer},
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{
    Seat, Thing,
    math::{Vec2, log10},
};

/// A correction of the head is blended into this many points behind it.
const BLENDED_POINTS: f32 = 40.0;

/// The radius's formula as steps, since a logarithm for each snake was a tenth of a tick.
const THINNEST: f32 = 4.0;
const THICKER_AT_GRAINS: [u32; 6] = [356, 633, 1125, 2000, 3557, 6325];

/// All that a page knows of a snake. A dead one keeps its head's place and its score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snake {
    /// Whose it is.
    pub seat: Seat,
    /// Tells it from every other snake that the seat has had.
    pub life: u32,
    /// Bots act on a plan some ticks after they make it.
    pub is_bot: bool,
    /// False once it has died.
    pub is_alive: bool,
    /// It moved twice in the last tick.
    pub is_dashing: bool,
    /// Heads that died on its body.
    pub kills: u32,
    /// Whose body it died on; `None` for the wall.
    pub killer: Option<Seat>,
    /// Ticks for which it is still too new to die on a body, or to kill.
    pub hatching: u8,
    /// Its points.
    pub body: Body,
    pub(super) heading: u16,
    pub(super) grains: u32,
    pub(super) input: Input,
    pub(super) plan: Input,
}

impl Snake {
    /// The score.
    pub fn length(&self) -> u32 {
        self.grains / GRAINS
    }

    /// Half its width: floor(4 × log10(min(length, 500))).
    pub fn radius(&self) -> f32 {
        THINNEST + THICKER_AT_GRAINS.iter().filter(|grains| self.grains >= **grains).count() as f32
    }

    /// Where its head is.
    pub fn head(&self) -> Vec2 {
        self.body.point(0)
    }

    /// The way that it is going.
    pub fn direction(&self) -> Vec2 {
        steer::direction(self.heading)
    }

    /// The way that it wants to go.
    pub fn gaze(&self) -> Vec2 {
        steer::direction(
            self.plan.steer.goal().unwrap_or((0..12).fold(self.heading, |now, _| self.plan.steer.turn(now))),
        )
    }

    /// Half the diagonal of its player's screen. The room sends no more than this and a margin.
    pub fn sight(&self) -> f32 {
        let length = (self.length().max(START_LENGTH) as f32).min(FURTHEST_SIGHTED_LENGTH);
        START_SIGHT + SIGHT_GAIN * log10(length / START_LENGTH as f32)
    }

    /// Its points as a screen shows them, `fraction` through the last tick and with the head drawn at `head`.
    pub fn shown(&self, head: Vec2, fraction: f32) -> impl Iterator<Item = Vec2> {
        let (moves, last) = (1 + usize::from(self.is_dashing), self.body.count().saturating_sub(1));
        let between = move |index: usize| {
            let from = index.min(last.saturating_sub(moves));
            self.body.point(index)
                + (self.body.point(from + moves) - self.body.point(from)) * (1.0 - fraction)
        };
        let offset = head - between(0);
        (0..=last).map(move |index| between(index) + offset * (1.0 - index as f32 / BLENDED_POINTS).max(0.0))
    }

    pub(super) fn thing(&self) -> Thing {
        Thing::new(self.seat.0, self.life)
    }

    /// Whether its plan takes over on this tick. A bot then makes its next.
    pub(super) fn acts_on(&self, tick: u32) -> bool {
        !self.is_bot || tick % PLAN_TICKS == u32::from(self.seat.0) % PLAN_TICKS
    }

    pub(super) fn crawl(&mut self, tick: u32, spare: &mut Body) {
        if self.acts_on(tick) {
            self.input = self.plan;
        }
        self.hatching = self.hatching.saturating_sub(1);
        self.heading = self.input.steer.turn(self.heading);
        self.is_dashing = self.input.dash && self.grains > START_LENGTH * GRAINS;
        self.grains -= u32::from(self.is_dashing);
        let (stride, count) = (self.direction() * MOVE, self.length().min(MAX_POINTS) as usize);
        for _ in 0..=u32::from(self.is_dashing) {
            self.body.advance(stride, count, spare);
        }
    }

    /// A snake whose body trails behind `head`, bending by `bend` radians at each point.
    pub(super) fn new(
        seat: Seat,
        head: Vec2,
        way: Vec2,
        length: u32,
        mut bend: impl FnMut(Vec2, Vec2) -> f32,
    ) -> Self {
        let heading = Steer::towards(way).goal().unwrap_or(0);
        let (mut at, mut back) = (head, -steer::direction(heading));
        let points = (0..length.min(MAX_POINTS)).map(|_| {
            let point = at;
            at += back * MOVE;
            back = back.rotate(Vec2::from_angle(bend(at, back))).normalize_or_zero();
            point
        });
        Self {
            seat,
            life: 0,
            is_bot: false,
            is_alive: true,
            is_dashing: false,
            kills: 0,
            killer: None,
            hatching: 0,
            body: Body::along(points),
            heading,
            grains: length * GRAINS,
            input: Input::default(),
            plan: Input::default(),
        }
    }
}

//! Scripted players for tests and benchmarks. They use the bots' tactics, but with a person's reaction time and
//! imprecise aim.

use super::{Input, Sumo, tuning::TURBO_RESTART};
use std::f32::consts::FRAC_PI_4;
use warpback_core::{
    Device, Player, Scripted, Seat, Stick,
    math::{Vec2, atan2},
};

/// The range of ticks between decisions. A person changes their mind about five times a second: every 130 to 300 ms.
const DECISION_TICKS: (u32, u32) = (8, 18);
/// The chance at each decision that the player looks for another target.
const FICKLENESS: f32 = 0.12;
/// How far short of the edge the player tries to stop, in units. It is too little for their slow reactions, so they
/// overshoot and fall as people do.
const CAUTION: f32 = 150.0;
/// The share of the way to its goal that a thumb covers in 50 ms.
const THUMB_SPEED: f32 = 0.55;
/// How far the thumb shakes, as a share of the stick's range.
const THUMB_TREMOR: f32 = 0.08;

/// What a scripted player remembers from tick to tick.
#[derive(Default)]
pub struct Mind {
    target: Option<Seat>,
    decides_at: u32,
    goal: Vec2,
    thumb: Vec2,
    turbo: bool,
}

impl Scripted for Sumo {
    type Memory = Mind;

    fn play(&self, player: &mut Player<Mind>) -> Input {
        let (mind, dice) = (&mut player.memory, &mut player.dice);
        let Some(own) = self.ball(player.seat).filter(|ball| ball.is_playing()) else {
            let is_lifted = self.ball(player.seat).is_some_and(|ball| ball.is_lifted());
            return Input { turbo: is_lifted, ..Input::default() };
        };
        if player.tick >= mind.decides_at {
            mind.decides_at =
                player.tick + DECISION_TICKS.0 + dice.below(DECISION_TICKS.1 - DECISION_TICKS.0);
            let has_victim =
                mind.target.and_then(|seat| self.ball(seat)).is_some_and(|ball| ball.is_playing());
            if !has_victim || dice.chance(FICKLENESS) {
                mind.target = self.choose_target(player.seat, dice);
            }
            let plan = self.plan(own, mind.target, CAUTION);
            mind.goal = plan.direction;
            mind.turbo = plan.turbo && (mind.turbo || own.turbo >= TURBO_RESTART);
        }
        if player.device == Device::Keys {
            let eighths = (atan2(mind.goal.y, mind.goal.x) / FRAC_PI_4).round();
            mind.thumb = Vec2::from_angle(eighths * FRAC_PI_4);
        } else if player.tick.is_multiple_of(3) {
            mind.thumb = mind.thumb.lerp(mind.goal, THUMB_SPEED) + dice.in_disc(THUMB_TREMOR);
        }
        Input { stick: Stick::new(mind.thumb), turbo: mind.turbo }
    }
}

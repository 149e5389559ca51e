//! Scripted players, which stand in for people in `sim`, `load` and the benchmark. They walk as the bots
//! do, but see only their page's prediction, and change their input as often as hands would.

use super::{
    Input, Phase, Shooter,
    bot::{Bot, lead},
};
use std::f32::consts::FRAC_PI_4;
use warpback_core::{Device, Player, Scripted, Stick, math::Vec2};

/// A person changes their mind about five times a second: every 8 to 17 ticks.
const DECISION_TICKS: (u32, u32) = (8, 18);
/// A page reads a mouse or a stick 20 times a second.
const READ_TICKS: u32 = 3;
/// The share of the way to its goal that a hand covers between two readings.
const HAND_SPEED: f32 = 0.6;
/// How far a player's aim is off, in radians at most.
const AIM_ERROR: f32 = 0.15;

/// What a scripted player remembers from tick to tick.
#[derive(Default)]
pub struct Mind {
    bot: Option<Bot>,
    decides_at: u32,
    way: Vec2,
    foresight: f32,
    aim_error: Vec2,
    input: Input,
}

impl Scripted for Shooter {
    type Memory = Mind;

    fn play(&self, player: &mut Player<Mind>) -> Input {
        let (mind, dice) = (&mut player.memory, &mut player.dice);
        let own = self.fighter(player.seat).filter(|own| own.is_alive());
        let (Phase::Playing(_), Some(own), Some(arena)) = (self.phase, own, self.arena()) else {
            return Input::default();
        };
        if !player.tick.is_multiple_of(READ_TICKS) {
            return mind.input;
        }
        let enemy = self.enemy_in_sight(own, arena);
        if player.tick >= mind.decides_at {
            let (least, most) = DECISION_TICKS;
            mind.decides_at = player.tick + least + dice.below(most - least);
            mind.way = mind
                .bot
                .get_or_insert_with(|| Bot::new(dice))
                .walk(own, enemy, self, arena);
            mind.foresight = dice.between(0.3, 1.0);
            mind.aim_error = dice.in_disc(AIM_ERROR);
            mind.input.is_firing = enemy.is_some();
        }
        let aim = enemy.map_or(mind.way, |enemy| {
            lead(own, enemy, mind.foresight) + mind.aim_error
        });
        mind.input.aim = Stick::new(own.aim.lerp(aim, HAND_SPEED).normalize_or(aim));
        mind.input.walk = Stick::new(match player.device {
            Device::Keys => nearest_of_eight(mind.way),
            _ => mind.input.walk.tilt().lerp(mind.way, HAND_SPEED),
        });
        mind.input
    }
}

fn nearest_of_eight(way: Vec2) -> Vec2 {
    Vec2::from_angle((way.to_angle() / FRAC_PI_4).round() * FRAC_PI_4) * way.length()
}

//! Scripted players for tests and benchmarks. They race with a person's reaction time, wander over the road, drift,
//! and misjudge bends.

use super::{Input, Race, bot::Bot};
use warpback_core::{Device, Player, Scripted};

/// What a scripted player remembers from tick to tick.
#[derive(Default)]
pub struct Mind {
    held: Input,
    acts_at: u32,
    /// The driving style that it follows until `rethinks_at`, and whether it drifts through bends.
    plan: Option<(Bot, bool)>,
    rethinks_at: u32,
}

impl Scripted for Race {
    type Memory = Mind;

    fn play(&self, player: &mut Player<Mind>) -> Input {
        let (mind, dice) = (&mut player.memory, &mut player.dice);
        let Some((car, course)) = self.car(player.seat).zip(self.course()) else { return Input::default() };
        if player.tick >= mind.rethinks_at {
            let bot = Bot { skill: dice.between(0.9, 1.25), lane: dice.between(-0.8, 0.8) };
            (mind.plan, mind.rethinks_at) =
                (Some((bot, dice.chance(0.3))), player.tick + 60 + dice.below(120));
        }
        if let Some((bot, likes_drifts)) = mind.plan.filter(|_| player.tick >= mind.acts_at) {
            let heeds_others = dice.chance(0.6);
            let mut input = bot.drive(car, self.cars().filter(|_| heeds_others), course);
            input.drift = likes_drifts && course.station(car.progress).bend.abs() > 0.02;
            mind.acts_at = player.tick + 3;
            if player.device == Device::Keys {
                input.steer = if input.steer.abs() > 3 { input.steer.signum() * Input::FULL_LOCK } else { 0 };
                mind.acts_at += 1 + dice.below(5);
            }
            mind.held = input;
        }
        mind.held
    }
}

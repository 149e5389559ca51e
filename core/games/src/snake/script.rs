//! Scripted players for tests and benchmarks. They use the bots' tactics, but with a person's reaction time and
//! imprecise aim.

use super::{
    Arena, Input, Steer,
    contact::for_each_stretch,
    steer,
    tactics::{LOOK, Outlook, Temper},
};
use warpback_core::{Device, Player, Scripted, math::Vec2};

/// The range of reaction times, in ticks. A person acts on what they saw 170 to 300 ms earlier, and by then has
/// looked again.
const REACTION_TICKS: (u32, u32) = (10, 18);
/// The share of decisions in which the player watches the food and overlooks the danger.
const LAPSE: f32 = 0.08;
/// The chance at each decision that the player starts or stops hunting, which comes to once every few seconds.
const FICKLENESS: f32 = 0.05;
/// The share of the way to its goal that the pointer covers in 50 ms.
const POINTER_SPEED: f32 = 0.6;
/// How far the pointer shakes, as a share of its distance from the head.
const POINTER_TREMOR: f32 = 0.03;
/// A keyboard player releases the keys within this many radians of the heading that they want.
const KEY_SLACK: f32 = 0.15;

/// What a scripted player remembers from tick to tick.
#[derive(Default)]
pub struct Mind {
    outlook: Outlook,
    hunts: bool,
    acts_at: u32,
    /// The latest decision, which takes effect at `acts_at`.
    intent: Input,
    /// The decision that is in effect now.
    acted: Input,
    pointer: Vec2,
}

impl Scripted for Arena {
    type Memory = Mind;

    fn play(&self, player: &mut Player<Mind>) -> Input {
        let (mind, dice) = (&mut player.memory, &mut player.dice);
        let Some(own) = self.snake(player.seat).filter(|snake| snake.is_alive) else {
            return Input::default();
        };
        if player.tick >= mind.acts_at {
            let reaction = REACTION_TICKS.0 + dice.below(REACTION_TICKS.1 - REACTION_TICKS.0);
            (mind.acted, mind.acts_at) = (mind.intent, player.tick + reaction);
            mind.hunts ^= dice.chance(FICKLENESS);
            mind.outlook.clear();
            for_each_stretch(&self.snakes, |at, stretch| {
                if at.distance(own.head()) < LOOK {
                    mind.outlook.notice(own, &self.snakes[usize::from(stretch.snake)], at, stretch);
                }
            });
            let mut expected = own.clone();
            expected.input = mind.acted;
            let temper = Temper { hunts: mind.hunts, is_careless: dice.chance(LAPSE), reaction };
            mind.intent = mind.outlook.plan(&expected, self, temper, dice);
        }
        let goal = mind.acted.steer.goal().map_or(own.direction(), steer::direction);
        if player.tick.is_multiple_of(3) {
            mind.pointer = mind.pointer.lerp(goal, POINTER_SPEED) + dice.in_disc(POINTER_TREMOR);
        }
        let steer = match (player.device, own.direction().angle_to(goal)) {
            (Device::Keys, KEY_SLACK..) => Steer::RIGHT,
            (Device::Keys, turn) if turn <= -KEY_SLACK => Steer::LEFT,
            (Device::Keys, _) => Steer::default(),
            _ => Steer::towards(mind.pointer),
        };
        Input { steer, dash: mind.acted.dash }
    }
}

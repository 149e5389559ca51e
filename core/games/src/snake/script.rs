//! Scripted players: the bots' tactics, through a person's eyes and hands.

use super::{
    Arena, Input, Steer,
    contact::for_each_stretch,
    steer,
    tactics::{LOOK, Outlook, Temper},
};
use warpback_core::{Device, Player, Scripted, math::Vec2};

/// What a person sees reaches their hand 170 to 300 ms later, and by then they have looked again.
const REACTION_TICKS: (u32, u32) = (10, 18);
/// The share of decisions made with the eyes on the food and not on the danger.
const LAPSE: f32 = 0.08;
/// A mood for hunting comes or goes every few seconds.
const FICKLENESS: f32 = 0.05;
/// The share of the way to its goal that a pointer covers in 50 ms, and how much it shakes.
const POINTER_SPEED: f32 = 0.6;
const POINTER_TREMOR: f32 = 0.03;
/// Keys are let go within this many radians of the wanted heading.
const KEY_SLACK: f32 = 0.15;

/// A scripted player's state of mind and hand.
#[derive(Default)]
pub struct Hands {
    outlook: Outlook,
    hunts: bool,
    acts_at: u32,
    intent: Input,
    acted: Input,
    pointer: Vec2,
}

impl Scripted for Arena {
    type Memory = Hands;

    fn play(&self, player: &mut Player<Hands>) -> Input {
        let (hands, dice) = (&mut player.memory, &mut player.dice);
        let Some(own) = self.snake(player.seat).filter(|snake| snake.is_alive) else {
            return Input::default();
        };
        if player.tick >= hands.acts_at {
            let reaction = REACTION_TICKS.0 + dice.below(REACTION_TICKS.1 - REACTION_TICKS.0);
            (hands.acted, hands.acts_at) = (hands.intent, player.tick + reaction);
            hands.hunts ^= dice.chance(FICKLENESS);
            hands.outlook.clear();
            for_each_stretch(&self.snakes, |at, stretch| {
                if at.distance(own.head()) < LOOK {
                    hands.outlook.notice(own, &self.snakes[usize::from(stretch.snake)], at, stretch);
                }
            });
            let mut expected = own.clone();
            expected.input = hands.acted;
            let temper = Temper { hunts: hands.hunts, is_careless: dice.chance(LAPSE), reaction };
            hands.intent = hands.outlook.plan(&expected, &self.pellets, temper, dice);
        }
        let goal = hands.acted.steer.goal().map_or(own.direction(), steer::direction);
        if player.tick.is_multiple_of(3) {
            hands.pointer = hands.pointer.lerp(goal, POINTER_SPEED) + dice.in_disc(POINTER_TREMOR);
        }
        let steer = match (player.device, own.direction().angle_to(goal)) {
            (Device::Keys, KEY_SLACK..) => Steer::RIGHT,
            (Device::Keys, turn) if turn <= -KEY_SLACK => Steer::LEFT,
            (Device::Keys, _) => Steer::default(),
            _ => Steer::towards(hands.pointer),
        };
        Input { steer, dash: hands.acted.dash }
    }
}

//! Scripted players for tests and benchmarks. They run, climb, fall, dig under themselves, build pillars and walls,
//! and fight.

use super::{Block, Input, Look, Voxel, bot::turned, referee::flat, tuning::*};
use warpback_core::{
    Device, Player, Scripted, Stick,
    math::{Vec2, Vec3},
};

/// Their goals are within this many metres of the middle, so they stay in each other's sight and get in each other's
/// way.
const RANGE: f32 = 22.0;
/// They fight any zombie within this many metres.
const FIGHT_RANGE: f32 = 3.0;
/// The fastest that they turn, in radians a tick.
const TURN: f32 = 0.12;
const STRAIGHT_DOWN: f32 = -std::f32::consts::FRAC_PI_2;

#[derive(Clone, Copy, Default, PartialEq)]
enum Task {
    #[default]
    Run,
    DigDown,
    Pillar,
    Tunnel,
    Wall,
}

/// What a scripted player remembers from tick to tick.
#[derive(Default)]
pub struct Mind {
    task: Task,
    until: u32,
    goal: Vec2,
    look: Look,
    /// Where the player was when the task began.
    from: Vec3,
}

impl Scripted for Voxel {
    type Memory = Mind;

    fn play(&self, player: &mut Player<Mind>) -> Input {
        let (mind, dice) = (&mut player.memory, &mut player.dice);
        let Some(body) = self.own_body() else { return Input::default() };
        let feet = body.feet();
        if player.tick >= mind.until {
            let is_stuck = mind.task == Task::Run && flat(feet - mind.from).length() < 2.0;
            mind.task = match dice.below(8) {
                0..=4 if is_stuck || mind.task == Task::DigDown => Task::Pillar,
                _ if is_stuck => Task::Tunnel,
                _ if mind.task != Task::Run => Task::Run,
                0 => Task::DigDown,
                1 => Task::Pillar,
                2 => Task::Wall,
                _ => Task::Run,
            };
            (mind.until, mind.goal, mind.from) =
                (player.tick + 90 + dice.below(150), dice.in_disc(RANGE), feet);
        }

        let shown = self.confirmed_tick.saturating_sub(SHOWN_BEHIND_TICKS - 1);
        let zombies = self.figures.iter().filter(|figure| figure.is_zombie() && figure.health > 0);
        if let Some(foe) =
            zombies.map(|foe| foe.feet_at(shown.into())).find(|foe| foe.distance(feet) < FIGHT_RANGE)
        {
            mind.look = Look::towards(foe + Vec3::Y - body.eye());
            return Input {
                look: mind.look,
                deed: self.hit(mind.look, shown).filter(|_| dice.chance(0.1)),
                ..Input::default()
            };
        }

        let way = mind.goal - flat(feet);
        let (pitch, block) = match mind.task {
            Task::Run => (0.0, None),
            Task::DigDown => (STRAIGHT_DOWN, body.is_grounded.then_some(Block::Air)),
            Task::Pillar => (STRAIGHT_DOWN, Some(Block::HOTBAR[player.seat.index() % Block::HOTBAR.len()])),
            Task::Tunnel => (dice.between(-0.9, 0.6), body.is_blocked.then_some(Block::Air)),
            Task::Wall => (-0.5, dice.chance(0.05).then_some(Block::Brick)),
        };
        mind.look = turned(mind.look, way, TURN, pitch);
        let tilt = match (mind.task, player.device) {
            (Task::DigDown | Task::Pillar, _) => Vec2::ZERO,
            (Task::Wall, _) => Vec2::X,
            (_, Device::Keys) => Vec2::NEG_Y,
            _ => Vec2::NEG_Y + dice.in_disc(0.3),
        };
        Input {
            stick: Stick::new(tilt),
            look: mind.look,
            jump: mind.task == Task::Pillar
                || mind.task == Task::Run && (body.is_blocked || dice.chance(0.005)),
            deed: block.and_then(|block| self.edit(mind.look, block)),
        }
    }
}

//! The bots' tactics. They are a part of the rules, so every page predicts them and nothing is sent.

use super::{Arena, Fighter, Input, Phase, PickupKind, Shooter, Skill, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::{Dice, Stick, Tick, math::Vec2};

/// A bot holds its input for this long, which gives it a reaction time and keeps a tick cheap.
const THINK_TICKS: u32 = 10;
/// A bot ignores enemies that are further than this, so that it seldom shoots from off the screen.
const SIGHT: f32 = 135.0;
/// In a fight, a bot circles its enemy at about this distance.
const FIGHTING_DISTANCE: f32 = 80.0;
/// The chance at each thought that it turns to circle the other way.
const DODGE_CHANCE: f32 = 0.2;
/// With this much health or less, it goes for any more that is within `DETOUR`.
const LOW_HEALTH: u8 = 2;
const DETOUR: f32 = 180.0;
/// Fighters pass through each other, so a bot keeps this far from its team to stay in plain sight.
const PERSONAL_SPACE: f32 = 28.0;

/// What a bot remembers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bot {
    pub input: Input,
    /// Each bot has its own, so that a misprediction about one does not change what the others do.
    dice: Dice,
    /// The index of a pickup to visit before it hunts. That spreads a team over the map.
    errand: Option<u32>,
    circles_clockwise: bool,
    had_enemy_in_sight: bool,
}

impl Bot {
    pub fn new(dice: &mut Dice) -> Self {
        Self {
            input: Input::default(),
            dice: Dice::new(dice.below(u32::MAX).into()),
            errand: None,
            circles_clockwise: false,
            had_enemy_in_sight: false,
        }
    }

    pub fn start_life(&mut self, arena: &Arena) {
        self.input = Input::default();
        self.errand = Some(self.dice.below(arena.pickups.len() as u32));
        self.had_enemy_in_sight = false;
    }

    /// Chooses the way to walk.
    pub fn walk(
        &mut self,
        own: &Fighter,
        enemy: Option<&Fighter>,
        game: &Shooter,
        arena: &Arena,
    ) -> Vec2 {
        if let Some(health) = game.health_for(own, arena) {
            return arena.way_to(own.position, health);
        }
        if let Some(enemy) = enemy {
            self.errand = None;
            return self.circle(own, enemy, arena);
        }
        let prey = game
            .enemies_of(own)
            .min_by_key(|enemy| distance_key(own, enemy.position));
        let goal = self.errand(game, arena).or(prey.map(|prey| prey.position));
        goal.map_or(Vec2::ZERO, |goal| arena.way_to(own.position, goal))
    }

    fn think(&mut self, own: &Fighter, game: &Shooter, arena: &Arena) {
        let (foresight, aim_error, fire_chance) = match game.settings.skill {
            Skill::Easy => (0.0, 0.35, 0.4),
            Skill::Normal => (0.5, 0.22, 0.65),
            Skill::Hard => (1.0, 0.1, 0.95),
        };
        let enemy = game.enemy_in_sight(own, arena);
        let walk = self.walk(own, enemy, game, arena) + game.elbow_room(own);
        let aim = enemy.map_or(walk, |enemy| {
            lead(own, enemy, foresight) + self.dice.in_disc(aim_error)
        });
        let is_firing = enemy.is_some() && self.had_enemy_in_sight && self.dice.chance(fire_chance);
        self.had_enemy_in_sight = enemy.is_some();
        self.input = Input {
            walk: Stick::new(walk),
            aim: Stick::new(aim),
            is_firing,
        };
    }

    /// Returns where the errand leads. It is given up unless a spread gun is lying there.
    fn errand(&mut self, game: &Shooter, arena: &Arena) -> Option<Vec2> {
        let index = self.errand? as usize;
        let pickup = arena
            .pickups
            .get(index)
            .filter(|it| it.kind == PickupKind::Spread && game.is_stocked(index));
        if pickup.is_none() {
            self.errand = None;
        }
        pickup.map(|pickup| pickup.position)
    }

    fn circle(&mut self, own: &Fighter, enemy: &Fighter, arena: &Arena) -> Vec2 {
        let gap = enemy.position - own.position;
        let forward = gap.normalize_or_zero();
        let mut sideways = if self.circles_clockwise {
            -forward.perp()
        } else {
            forward.perp()
        };
        if self.dice.chance(DODGE_CHANCE) || !arena.is_floor(own.position + sideways * CELL) {
            self.circles_clockwise = !self.circles_clockwise;
            sideways = -sideways;
        }
        let approach = 2.0 * (gap.length() / FIGHTING_DISTANCE - 1.0);
        (forward * approach + sideways).normalize_or_zero()
    }
}

impl Shooter {
    pub(super) fn steer_bots(&mut self, arena: &Arena, tick: &Tick<Self>) {
        // Bots think in turn, so that no tick has to find every route.
        let first = (tick.number() % THINK_TICKS) as usize;
        for index in (first..self.fighters.len()).step_by(THINK_TICKS as usize) {
            let own = &self.fighters[index];
            if own.is_alive() && (self.phase == Phase::Demo || tick.input(own.seat).is_none()) {
                let mut bot = own.bot.clone();
                bot.think(own, self, arena);
                self.fighters[index].bot = bot;
            }
        }
    }

    /// Returns the nearest enemy that a fighter has a clear shot at.
    pub(super) fn enemy_in_sight(&self, own: &Fighter, arena: &Arena) -> Option<&Fighter> {
        self.enemies_of(own)
            .filter(|enemy| enemy.position.distance(own.position) < SIGHT)
            .filter(|enemy| arena.can_see(own.position, enemy.position))
            .min_by_key(|enemy| distance_key(own, enemy.position))
    }

    fn enemies_of(&self, own: &Fighter) -> impl Iterator<Item = &Fighter> + use<'_> {
        let team = own.team;
        self.fighters
            .iter()
            .filter(move |other| other.is_target_of(team))
    }

    /// Returns a nudge away from the team-mates who are too near.
    fn elbow_room(&self, own: &Fighter) -> Vec2 {
        self.fighters
            .iter()
            .filter(|other| other.team == own.team && other.is_alive())
            .map(|other| own.position - other.position)
            .filter(|gap| gap.length() < PERSONAL_SPACE)
            .map(|gap| gap.normalize_or_zero() * 0.6)
            .sum()
    }

    /// Returns where a fighter who needs health can get it, if that is near.
    fn health_for(&self, own: &Fighter, arena: &Arena) -> Option<Vec2> {
        if own.health > LOW_HEALTH {
            return None;
        }
        let pickups = arena.pickups.iter().enumerate();
        pickups
            .filter(|(index, pickup)| pickup.kind == PickupKind::Health && self.is_stocked(*index))
            .map(|(_, pickup)| pickup.position)
            .filter(|position| position.distance(own.position) < DETOUR)
            .min_by_key(|position| distance_key(own, *position))
    }
}

/// Returns the direction in which to shoot. With a `foresight` of 1, that is where the enemy will be if
/// they keep going, and with 0 it is where they are.
pub fn lead(own: &Fighter, enemy: &Fighter, foresight: f32) -> Vec2 {
    let gap = enemy.position - own.position;
    let flight_ticks = gap.length() / SHOT_SPEED;
    (gap + enemy.velocity * flight_ticks * foresight).normalize_or_zero()
}

/// Floats have no total order, so distances are compared in whole pixels.
fn distance_key(own: &Fighter, to: Vec2) -> u32 {
    own.position.distance(to) as u32
}

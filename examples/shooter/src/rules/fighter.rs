//! Walking, health and respawning.

use super::{Arena, Input, Phase, Shooter, bot::Bot, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::{Dice, Seat, Tick, math::Vec2};

/// One of the two sides, which are the lobby's teams 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Team {
    /// Team 0.
    Red,
    /// Team 1.
    Blue,
}

/// Whether a fighter is on the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// They are not, and spawn as soon as their seat takes part.
    Absent,
    /// They are fighting.
    Alive,
    /// They have been knocked out.
    Down {
        /// Who did it.
        by: Seat,
        /// The ticks until they respawn.
        ticks_left: u32,
    },
}

/// How a fighter has done in one match.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// How many enemies they have knocked out.
    pub knockouts: u32,
    /// How often they have been knocked out.
    pub downs: u32,
}

/// The body of one seat, which a person or a bot plays.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fighter {
    /// Whose it is.
    pub seat: Seat,
    /// The seat's team in the lobby.
    pub team: Team,
    /// Whether it is on the map.
    pub status: Status,
    /// This counts its spawns, so that the kit does not take one for a misprediction.
    pub life: u32,
    /// Where its middle is.
    pub position: Vec2,
    /// How far it moved in the last tick.
    pub velocity: Vec2,
    /// The way that its gun points, of length 1.
    pub aim: Vec2,
    /// How many more hits it can take.
    pub health: u8,
    /// The ticks until it can fire again.
    pub reload_ticks: u32,
    /// The ticks that are left of its protection after a respawn.
    pub shield_ticks: u32,
    /// The ticks that are left of its spread gun.
    pub spread_ticks: u32,
    /// It is `None` unless the seat is in this match, or was in the last one.
    pub record: Option<Record>,
    /// The ticks until the last hit is long enough ago for a shelter to protect.
    pub(super) danger_ticks: u32,
    pub(super) is_sheltered: bool,
    pub(super) bot: Bot,
}

impl Fighter {
    pub(super) fn new(seat: Seat, dice: &mut Dice) -> Self {
        Self {
            seat,
            team: Team::Red,
            status: Status::Absent,
            life: 0,
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            aim: Vec2::X,
            health: 0,
            reload_ticks: 0,
            shield_ticks: 0,
            spread_ticks: 0,
            record: None,
            danger_ticks: 0,
            is_sheltered: false,
            bot: Bot::new(dice),
        }
    }

    /// Whether it is on the map and fighting.
    pub fn is_alive(&self) -> bool {
        self.status == Status::Alive
    }

    /// Whether shots pass through it.
    pub fn is_protected(&self) -> bool {
        self.shield_ticks > 0 || self.is_sheltered && self.danger_ticks == 0
    }

    /// Whether a shot of `team` can hurt it.
    pub(super) fn is_target_of(&self, team: Team) -> bool {
        self.team != team && self.is_alive() && !self.is_protected()
    }

    fn spawn(&mut self, position: Vec2, arena: &Arena) {
        self.status = Status::Alive;
        self.life = self.life.wrapping_add(1);
        self.position = position;
        self.velocity = Vec2::ZERO;
        self.aim = (arena.size() / 2.0 - position).normalize_or(Vec2::X);
        self.health = FULL_HEALTH;
        self.reload_ticks = 0;
        self.shield_ticks = SHIELD_TICKS;
        self.spread_ticks = 0;
        self.danger_ticks = 0;
        self.bot.start_life(arena);
    }

    fn count_down(&mut self) {
        for timer in [
            &mut self.reload_ticks,
            &mut self.shield_ticks,
            &mut self.spread_ticks,
            &mut self.danger_ticks,
        ] {
            *timer = timer.saturating_sub(1);
        }
        if let Status::Down { ticks_left, .. } = &mut self.status {
            *ticks_left = ticks_left.saturating_sub(1);
        }
    }

    fn walk(&mut self, input: Input, arena: &Arena) {
        let change =
            (input.walk.tilt() * WALK_SPEED - self.velocity).clamp_length_max(ACCELERATION);
        let next = arena.push_out(self.position + self.velocity + change);
        self.velocity = next - self.position;
        self.position = next;
        self.aim = input.aim.tilt().normalize_or(self.aim);
    }
}

impl Shooter {
    /// Takes away the fighters that nobody plays, and spawns those who are due.
    pub(super) fn fill_seats(&mut self, arena: &Arena, tick: &Tick<Self>) {
        for index in 0..self.fighters.len() {
            let fighter = &mut self.fighters[index];
            fighter.team = if self.lobby.team(fighter.seat) == 0 {
                Team::Red
            } else {
                Team::Blue
            };
            let has_player = self.settings.has_bots || tick.input(fighter.seat).is_some();
            if !has_player && self.phase != Phase::Demo {
                fighter.status = Status::Absent;
                continue;
            }
            if let Phase::Playing(_) = self.phase {
                fighter.record.get_or_insert_default();
            }
            if let Status::Absent | Status::Down { ticks_left: 0, .. } = fighter.status {
                let team = fighter.team;
                let position = self.emptiest_spawn(arena, team);
                self.fighters[index].spawn(position, arena);
            }
        }
    }

    pub(super) fn move_fighters(&mut self, arena: &Arena, tick: &mut Tick<Self>) {
        for fighter in &mut self.fighters {
            let input = match self.phase {
                Phase::Demo => fighter.bot.input,
                Phase::Playing(_) => tick.input(fighter.seat).unwrap_or(fighter.bot.input),
                Phase::Over(_) => Input::default(),
            };
            fighter.count_down();
            if fighter.is_alive() {
                fighter.walk(input, arena);
                if input.is_firing {
                    fighter.fire(&mut self.shots, tick);
                }
            }
        }
    }

    /// Picks the spawn that is furthest from everyone, which avoids both enemies and piling up.
    fn emptiest_spawn(&self, arena: &Arena, team: Team) -> Vec2 {
        let room_at = |spawn: &Vec2| {
            let living = self.fighters.iter().filter(|fighter| fighter.is_alive());
            living
                .map(|fighter| fighter.position.distance(*spawn))
                .fold(f32::MAX, f32::min)
        };
        // Of equals, `max_by` takes the last. In reverse, that is the first in the map.
        let spawns = arena.spawns(team).iter().copied().rev();
        spawns
            .max_by(|a, b| room_at(a).total_cmp(&room_at(b)))
            .unwrap_or_default()
    }
}

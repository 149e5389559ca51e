//! The rules. This file has the game state and the order of a tick.
//!
//! | File | Holds |
//! |---|---|
//! | `tuning.rs` | the numbers that decide how the game feels |
//! | `settings.rs` | the room's options |
//! | `phase.rs` | how a match starts and ends |
//! | `arena.rs` | the Tiled map, and what its walls stop |
//! | `fighter.rs` | walking, health and respawning |
//! | `shot.rs` | firing, flying and hitting |
//! | `pickup.rs` | what lies about to be collected |
//! | `bot.rs`, `route.rs` | the bots' tactics, and their pathfinding |
//! | `script.rs` | the stand-ins for people in `sim`, `load` and the benchmark |

mod arena;
mod bot;
mod fighter;
mod phase;
mod pickup;
mod route;
mod script;
mod settings;
mod shot;
pub mod tuning;

pub use arena::Arena;
pub use fighter::{Fighter, Record, Status, Team};
pub use phase::Phase;
pub use pickup::{Pickup, PickupKind};
pub use settings::{Settings, Skill};
pub use shot::{Impact, Shot};

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use warpback_core::{
    Game, Level, Lobby, Mirror, Place, RoomOption, Seat, Seats, Setup, Standing, Stick, Tables,
    Tick,
};
use warpback_tiled::tiled_map;

/// The game state.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shooter {
    /// Who is on which team, and who is ready. The kit runs it.
    pub lobby: Lobby,
    /// What was chosen for this room.
    pub settings: Settings,
    /// How far the match has got.
    pub phase: Phase,
    /// Each team's knock-outs in this match, or else in the last one.
    pub scores: [u32; 2],
    /// There is one for each seat.
    pub fighters: Vec<Fighter>,
    /// The shots that are flying or bursting.
    pub shots: Vec<Shot>,
    /// For each of the arena's pickups, the ticks until it is back.
    pickup_waits: Vec<u32>,
    /// The map never changes, so it stays out of snapshots.
    #[serde(skip)]
    arena: Option<Arc<Arena>>,
}

/// What a player holds during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// The way to walk.
    pub walk: Stick,
    /// The way to point the gun. At rest, the gun stays as it is.
    pub aim: Stick,
    /// Whether the trigger is held.
    pub is_firing: bool,
}

/// Something for the view to show or to play a sound for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The fighter in this seat has fired. It is predicted.
    Fired(Seat),
    /// A shot has hurt someone. It is predicted, so the room may yet disagree.
    Hit {
        /// Who fired.
        by: Seat,
        /// Who was hit.
        victim: Seat,
        /// Whether that took the last of their health.
        is_fatal: bool,
    },
    /// The fighter in this seat has collected something. It is predicted.
    Collected(Seat, PickupKind),
    /// A knock-out has scored. It is confirmed, so it is never taken back.
    Scored {
        /// Who fired.
        by: Seat,
        /// Who was knocked out.
        victim: Seat,
    },
    /// A match has begun. It is confirmed.
    Started,
}

impl Event {
    /// Emits a predicted event. Each kind of each seat has a source of its own, so that a rollback
    /// never takes one for another.
    fn predict(self, seat: Seat, tick: &mut Tick<Shooter>) {
        let kind = match self {
            Self::Fired(_) => 0,
            Self::Hit {
                is_fatal: false, ..
            } => 1,
            Self::Hit { is_fatal: true, .. } => 2,
            _ => 3,
        };
        tick.emit(u32::from(seat.0) * 4 + kind, self);
    }
}

impl Game for Shooter {
    const NAME: &'static str = "shooter";
    const SEATS: Seats = Seats::new(8, 12);
    const WARP_THRESHOLD: f32 = 2.0 * tuning::HIT_RADIUS;
    const HAS_LEVELS: bool = true;
    const OPTIONS: &'static [RoomOption] = settings::OPTIONS;

    type Input = Input;
    type Command = ();
    type Event = Event;
    type Replication = Mirror;

    fn new(setup: &Setup) -> Self {
        let mut dice = setup.dice();
        Self {
            lobby: Lobby::with_teams(setup, 2),
            settings: Settings::new(setup),
            phase: Phase::Demo,
            scores: [0; 2],
            fighters: setup
                .seats()
                .map(|seat| Fighter::new(seat, &mut dice))
                .collect(),
            shots: Vec::new(),
            pickup_waits: Vec::new(),
            arena: None,
        }
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        let Some(arena) = self.arena.clone() else {
            return;
        };
        self.advance_phase(tick);
        self.fill_seats(&arena, tick);
        self.steer_bots(&arena, tick);
        self.move_fighters(&arena, tick);
        self.fly_shots(&arena, tick);
        self.collect_pickups(&arena, tick);
    }

    fn place(&self, seat: Seat) -> Option<Place> {
        let fighter = self.fighter(seat).filter(|fighter| fighter.is_alive())?;
        Some(Place::flat(fighter.position).in_life(fighter.life))
    }

    fn standing(&self, seat: Seat) -> Option<Standing> {
        let fighter = self.fighter(seat)?;
        let record = fighter.record?;
        let is_finished = self.phase == Phase::Demo;
        let has_lost = self.leader().is_some_and(|team| team != fighter.team);
        // A match is won by a team, so its result must not go by each player's own score.
        let rank = is_finished.then_some(if has_lost { 2 } else { 1 });
        Some(
            Standing::new(record.knockouts)
                .tallied(record.downs)
                .finished(is_finished)
                .ranked(rank),
        )
    }

    fn join(&mut self, seat: Seat) {
        self.hand_over(seat);
    }

    fn leave(&mut self, seat: Seat) {
        self.hand_over(seat);
    }

    fn shelter(&mut self, seat: Seat, is_sheltered: bool) {
        if let Some(fighter) = self.fighters.get_mut(seat.index()) {
            fighter.is_sheltered = is_sheltered;
        }
    }

    fn merge_late(older: Input, newer: Input) -> Input {
        Input {
            is_firing: older.is_firing || newer.is_firing,
            ..newer
        }
    }

    fn usual_level() -> (&'static str, Vec<u8>) {
        ("Garden", tiled_map!("garden.tmx").to_vec())
    }

    fn prepare(source: &[u8], _is_reversed: bool) -> Option<Tables> {
        Some(Arc::new(Arena::new(source)?))
    }

    fn set_level(&mut self, level: &Level) {
        self.arena = level.tables();
    }

    fn lobby(&self) -> Option<&Lobby> {
        Some(&self.lobby)
    }

    fn lobby_mut(&mut self) -> Option<&mut Lobby> {
        Some(&mut self.lobby)
    }
}

impl Shooter {
    /// Returns the map, once the kit has handed it over.
    pub fn arena(&self) -> Option<&Arena> {
        self.arena.as_deref()
    }

    /// Returns a seat's fighter.
    pub fn fighter(&self, seat: Seat) -> Option<&Fighter> {
        self.fighters.get(seat.index())
    }

    /// Gives a seat a fresh start when it passes between a bot and a person.
    fn hand_over(&mut self, seat: Seat) {
        if let Some(fighter) = self.fighters.get_mut(seat.index()) {
            fighter.record = None;
            fighter.is_sheltered = false;
            if self.phase != Phase::Demo {
                fighter.status = Status::Absent;
            }
        }
    }
}

//! The part of Warpback that runs everywhere: a game's rules and the netcode round them.
//!
//! Implement [`Game`] once. The relay steps it natively and decides; the page steps it as wasm and
//! predicts. Nothing here reads a clock, a socket or a browser.
//!
//! Test the rules with a [`Rehearsal`], and that every machine agrees on them with [`sync_test`].

mod client;
mod dice;
mod directions;
mod game;
mod ghost;
mod grid;
mod level;
mod link;
mod mirror;
mod nearby;
mod rehearsal;
mod replication;
mod room;
mod seat;
mod stepper;
mod stick;
#[cfg(not(target_arch = "wasm32"))]
mod sync;
mod text;
mod tick;
mod turns;
mod wire;
mod world;

pub use dice::Dice;
pub use game::{Game, Part, Place, Setup, Standing};
pub use ghost::{Ghost, Ghosts, Step};
pub use grid::Grid;
pub use level::{Level, Tables};
pub use mirror::Mirror;
pub use nearby::{Nearby, Thing, Things};
pub use rehearsal::Rehearsal;
pub use replication::Replication;
pub use seat::{Seat, Seats};
pub use stepper::script::{Device, Player, Scripted};
pub use stick::Stick;
#[cfg(not(target_arch = "wasm32"))]
pub use sync::sync_test;
pub use tick::Tick;
pub use turns::{Thought, TurnTaking, Turns};

/// Arithmetic that gives the same bits in wasm and in native code, which `f32::sin` and its kin do not.
///
/// The vectors are glam's, and their methods are safe to use in rules. So are `+`, `-`, `*`, `/`, `sqrt`, `abs`, `min`,
/// `max`, `clamp`, `floor` and `round` on floats.
pub mod math {
    pub use glam::{IVec2, IVec3, Mat4, Vec2, Vec3};
    pub use libm::{atan2f as atan2, cosf as cos, expf as exp, log10f as log10, powf as pow, sinf as sin};
}

/// What the kit's own drivers and tests are built from. Not an interface: it changes between releases.
#[doc(hidden)]
pub mod driver {
    pub use crate::client::{Client, Notice, Picture, Skimmer, Tally};
    pub use crate::directions::Directions;
    pub use crate::game::check;
    pub use crate::ghost::{Report, Reports, WAIT_MS};
    pub use crate::level::Plan;
    pub use crate::link::{Lag, Link};
    pub use crate::replication::roams;
    pub use crate::room::{
        Allowance, Arrival, Finish, KICKED, MemberId, Occupancy, READY_LIMIT_MS, Rate, Room, RoomNews,
    };
    pub use crate::stepper::{
        Peer, Stepper,
        script::{Hands, Script, at_random, scripted},
        sim::{Sim, SimError, SimReport},
    };
    pub use crate::text::Cleaner;
    pub use crate::turns::takes_turns;
    pub use crate::wire::{
        Access, Fault, Greeting, Line, MAX_UP_BYTES, PROTOCOL, Person, Refusal, Request, Rule, Up, encode,
    };
    pub use crate::world::{Change, World, ticks_per_beat};
}

//! The part of Warpback that runs everywhere: a game's rules and the netcode round them.
//!
//! Implement [`Game`] once. The relay steps it natively and decides; the page steps it as wasm and
//! predicts. Nothing here reads a clock, a socket or a browser.

mod client;
mod dice;
mod game;
mod ghost;
mod grid;
mod level;
mod link;
mod mirror;
mod nearby;
mod replication;
mod room;
mod stepper;
mod stick;
mod text;
mod tick;
mod turns;
mod wire;
mod world;

pub use dice::Dice;
pub use game::{Game, Part, Place, Seat, Seats, Setup, Standing};
pub use ghost::{Ghost, Ghosts, Step};
pub use grid::Grid;
pub use level::{Level, Tables};
pub use mirror::Mirror;
pub use nearby::{Nearby, Thing, Things};
pub use replication::Replication;
pub use stepper::script::{Controls, Player, Scripted};
pub use stepper::sim::{Sim, SimError, SimReport};
pub use stick::Stick;
pub use tick::Tick;
pub use turns::{Thought, TurnTaking, Turns};

/// Arithmetic that gives the same bits in wasm and in native code, which `f32::sin` and its kin do not.
pub mod math {
    pub use glam::{IVec2, IVec3, Mat4, Vec2, Vec3};
    pub use libm::{atan2f as atan2, cosf as cos, expf as exp, log10f as log10, powf as pow, sinf as sin};
}

/// What the kit's own drivers and tests are built from. Not an interface: it changes between releases.
#[doc(hidden)]
pub mod driver {
    pub use crate::client::{Client, Notice, Picture, Skimmer, Tally};
    pub use crate::ghost::{Report, Reports, WAIT_MS};
    pub use crate::level::{MAX_LEVEL_BYTES, Plan};
    pub use crate::link::{Lag, Link};
    pub use crate::replication::roams;
    pub use crate::room::{
        Allowance, Arrival, Finish, KICKED, MemberId, Occupancy, READY_LIMIT_MS, Rate, Room, RoomNews,
    };
    pub use crate::stepper::{Peer, Stepper};
    pub use crate::text::Cleaner;
    pub use crate::turns::takes_turns;
    pub use crate::wire::{
        Access, Fault, Greeting, Line, MAX_UP_BYTES, Person, Refusal, Request, Rule, Up, encode,
    };
    pub use crate::world::{Change, World, ticks_per_beat};
}

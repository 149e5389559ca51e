//! The part of Warpback that runs everywhere: a game's rules and the netcode round them.
//!
//! Implement [`Game`] once. The relay steps it natively and decides; the page steps it as wasm and
//! predicts. Nothing here reads a clock, a socket or a browser.
//!
//! Test the rules with a [`Rehearsal`], and that every machine agrees on them with [`sync_test`].

mod api;
mod client;
mod protocol;
mod replication;
mod room;
mod session;
mod testing;

pub use api::dice::Dice;
pub use api::game::{Game, Part, Place, Setup, Standing};
pub use api::grid::Grid;
pub use api::level::{Level, Tables};
pub use api::seat::{Seat, Seats};
pub use api::stick::Stick;
pub use api::tick::Tick;
pub use api::turns::{Thought, TurnTaking, Turns};
pub use replication::Replication;
pub use replication::ghost::{Ghost, Ghosts, Step};
pub use replication::mirror::Mirror;
pub use replication::nearby::{Nearby, Thing, Things};
pub use testing::rehearsal::Rehearsal;
pub use testing::script::{Device, Player, Scripted};
#[cfg(not(target_arch = "wasm32"))]
pub use testing::sync::sync_test;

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
    pub use crate::api::game::check;
    pub use crate::api::level::LevelSpec;
    pub use crate::api::state::{Change, GameState, ticks_per_batch};
    pub use crate::client::redirects::Redirects;
    pub use crate::client::{Client, LoadClient, Notice, PredictedState, PredictionStats};
    pub use crate::protocol::{
        Access, ChatLine, ClientMessage, CloseCode, Fault, Hello, JoinRequest, MAX_CLIENT_MESSAGE_BYTES,
        OwnerAction, PROTOCOL, Person, encode,
    };
    pub use crate::replication::ModeDescription;
    pub use crate::replication::ghost::{MoveReport, MoveReports, WAIT_MS};
    pub use crate::room::{
        Arrival, ConnectionId, KICKED, Occupancy, READY_LIMIT_MS, Rate, RateLimiter, Room, RoomEvents,
        RunResult,
    };
    pub use crate::session::text::TextCleaner;
    pub use crate::testing::link::{Lag, Link};
    pub use crate::testing::{
        Peer, Stepper,
        script::{Controller, Script, at_random, scripted},
        sim::{Sim, SimError, SimReport},
    };
}

//! The messages of client-side movement: a client's reports, and what the room says of its ghost.
//!
//! A warp or a respawn starts a new *epoch*. The client then takes the ghost's body, and the room drops any report that
//! was made in an older epoch, so a client that ignores a correction gets no further.

use crate::math::Vec3;
use serde::{Deserialize, Serialize};

/// How long a ghost waits for a late report before it steps with neutral input.
pub const WAIT_MS: u32 = 2500;

/// One tick of a client's movement. A client reports only the ticks in which its input or its position changed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MoveReport<I> {
    /// The client's tick.
    pub tick: u32,
    /// How many ticks before that the last one that the client had received was.
    pub confirmed_age: u32,
    /// The input that the player held.
    pub input: I,
    /// Where the client says that the tick ended.
    pub claim: Vec3,
}

/// The reports in one message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveReports<I> {
    /// The last epoch that the client has received.
    pub epoch: u8,
    /// The client's warp threshold. It may ask to be corrected sooner than the game says, but not later.
    pub threshold: f32,
    /// The reports, in order of tick.
    pub reports: Vec<MoveReport<I>>,
}

/// How far a client's ghost has got. It comes in front of each batch to that client.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GhostAck {
    /// How many ticks the ghost's last step is behind the room's. It acknowledges the reports up to there.
    pub behind: u32,
    /// The largest drift in this batch, in thousandths of the game's warp threshold.
    pub drift: u32,
}

/// The start of an epoch. It is sent with the ghost's body, which the client must take.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Correction {
    pub epoch: u8,
    /// The tick that the body is from.
    pub tick: u32,
    /// How far the client had drifted, if that was the cause and not a respawn.
    pub warp: Option<f32>,
}

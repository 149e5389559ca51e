//! The reasons that the table, matchmaking and the rooms' tasks all give for turning a visitor away.

use warpback_core::driver::{CloseCode, Fault};

pub const RESTARTING: Fault = Fault(CloseCode::Restarting, "the relay is stopping");
pub const ENDED: Fault = Fault(CloseCode::Ended, "the host has closed this room");
pub const NOBODY_THERE: Fault = Fault(CloseCode::NoRoom, "nobody is playing there");
pub const NO_SUCH_CODE: Fault = Fault(CloseCode::NoSuchCode, "no room has that code");

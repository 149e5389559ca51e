//! Someone who is on their way from the handshake into a room.

use super::faults::{NO_SUCH_CODE, NOBODY_THERE};
use crate::{
    identity::{Credentials, EXPIRED},
    net::socket::Socket,
    room_names::is_private,
};
use warpback_core::{
    Level,
    driver::{Fault, JoinRequest},
};

/// Someone who has finished the handshake, and is not in a room yet.
pub struct Visitor {
    pub socket: Socket,
    pub request: JoinRequest,
    pub credentials: Credentials,
    /// The level that they asked for, once it is prepared.
    pub level: Option<Level>,
    /// What is kept of their room, if it is not open.
    pub kept: Kept,
}

/// What is kept of a room that is not open. Unless that is nothing, it can be opened by its code alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    Nothing,
    /// It is a world that this relay stores.
    World,
    /// It is parked, or will be if it closes, or is on its way from another relay.
    Room,
}

impl Visitor {
    /// Checks that they may make a room of this name, of which nothing but perhaps a world is kept.
    pub fn may_make_room(&self, name: &str) -> Result<(), Fault> {
        let makes_private = is_private(name) && self.request.opens_private;
        if self.credentials.has_expired {
            Err(EXPIRED)
        } else if is_private(name) && !makes_private && self.kept != Kept::World {
            Err(NO_SUCH_CODE)
        } else if self.request.spectate && !makes_private {
            Err(NOBODY_THERE)
        } else {
            Ok(())
        }
    }

    pub fn new(socket: Socket, request: JoinRequest, credentials: Credentials) -> Self {
        Self { socket, request, credentials, level: None, kept: Kept::Nothing }
    }
}

//! What a room's task knows of its people beyond what the core does: their addresses, their tickets, and who has left.

use crate::{
    identity::Scope,
    rooms::orders::{OnlinePlayer, Person},
};
use std::{
    collections::{BTreeMap, VecDeque},
    net::IpAddr,
};
use warpback_core::driver::ConnectionId;

/// Someone who has been rude and gone can still be found, reported and banned.
const MAX_LEFT: usize = 50;

pub struct Visit {
    /// Its name is as of the last time that anyone looked.
    pub attendee: OnlinePlayer,
    /// The address whose limits they use up.
    pub counted_address: IpAddr,
    pub scope: Scope,
    /// The host is not listed, and no sanction applies to them.
    pub is_host: bool,
}

impl Visit {
    pub fn person(&self) -> Option<Person<'_>> {
        let OnlinePlayer { player, address, is_moderator, .. } = &self.attendee;
        (!self.is_host).then_some(Person { player, address: *address, is_moderator: *is_moderator })
    }
}

#[derive(Default)]
pub struct Register {
    pub present: BTreeMap<ConnectionId, Box<Visit>>,
    /// The latest is first, and each player is there once.
    pub left: VecDeque<OnlinePlayer>,
}

impl Register {
    /// Notes that everyone has left.
    pub fn note_emptied(&mut self) {
        while let Some(&id) = self.present.keys().next() {
            self.note_departure(id);
        }
    }

    pub fn note_departure(&mut self, id: ConnectionId) {
        let Some(visit) = self.present.remove(&id).filter(|visit| !visit.is_host) else { return };
        self.left.retain(|earlier| earlier.player != visit.attendee.player);
        self.left.push_front(visit.attendee);
        self.left.truncate(MAX_LEFT);
    }
}

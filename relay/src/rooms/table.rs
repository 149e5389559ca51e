//! The table of this relay's open rooms: how to reach each one's task, and what each last reported.

use super::faults::{NO_SUCH_CODE, NOBODY_THERE, RESTARTING, TOO_MANY_ROOMS};
use crate::{
    cluster::RoomSummary,
    identity::{Credentials, EXPIRED},
    net::socket::Socket,
    room_names::{is_private, is_public},
    system::lock,
};
use std::{collections::BTreeMap, sync::Mutex};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use warpback_core::{
    Level,
    driver::{CloseCode, Fault, JoinRequest, Occupancy},
};

/// The most seats in all of one game's named and private rooms. A room costs about as much as it has seats, since bots
/// fill them. Public rooms need no such limit, because each fills up before another opens.
pub const MAX_SEATS_IN_NAMED_ROOMS: usize = 24_000;
/// The most visitors who may be on their way into one room.
const MAX_ARRIVING: usize = 1024;

const ROOM_BUSY: Fault = Fault(CloseCode::Busy, "the room is busy");

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomKey {
    /// An index into the host's games.
    pub game: usize,
    pub name: String,
}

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
    /// It is parked, or on its way from another relay.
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

/// The channel on which a room's task receives its visitors. The task ends when the channel closes.
pub type Arrivals = mpsc::Receiver<Box<Visitor>>;

/// What a room's task reports to the table.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RoomStatus {
    pub occupancy: Occupancy,
    pub clients: usize,
    /// The ticks in its last second, which is `None` during its first.
    pub tick_hz: Option<f64>,
}

pub struct RoomEntry {
    pub status: RoomStatus,
    /// This is `None` once the room has been told to end.
    sender: Option<mpsc::Sender<Box<Visitor>>>,
    /// The visitors who have been sent to the room but are not yet in its status. It stays open while there are any.
    arriving: usize,
    /// How many players have ever been sent to it.
    arrivals: u32,
}

impl RoomEntry {
    /// Describes the room for matchmaking. It offers no free seat if a newcomer would have a long wait, or if more than
    /// half its seats are held by players who are idle.
    pub fn summary(&self) -> RoomSummary {
        let Occupancy { players, active, seats, spectators, is_closed_to_newcomers, .. } =
            self.status.occupancy;
        let idle = players - active;
        let is_inviting = self.sender.is_some() && !is_closed_to_newcomers && 2 * idle <= seats;
        let free = if is_inviting { seats.saturating_sub(players + self.arriving) } else { 0 };
        RoomSummary {
            players: players as u32,
            seats: seats as u32,
            spectators: spectators as u32,
            active: (active + self.arriving) as u32,
            arrivals: self.arrivals,
            free: free as u32,
        }
    }

    /// Whether the room has been told to end.
    pub fn is_ending(&self) -> bool {
        self.sender.is_none()
    }

    fn new(seats: u16) -> (Self, Arrivals) {
        let (sender, arrivals) = mpsc::channel(MAX_ARRIVING);
        let occupancy = Occupancy { seats: seats.into(), ..Occupancy::default() };
        let status = RoomStatus { occupancy, ..RoomStatus::default() };
        (Self { status, sender: Some(sender), arriving: 0, arrivals: 0 }, arrivals)
    }

    fn send(&mut self, visitor: Visitor) -> Result<(), Refused> {
        let Some(sender) = &self.sender else { return Err(Refused::new(visitor, RESTARTING)) };
        let is_player = !visitor.request.spectate;
        sender.try_send(Box::new(visitor)).map_err(|error| Refused::new(*error.into_inner(), ROOM_BUSY))?;
        self.arriving += 1;
        self.arrivals = self.arrivals.wrapping_add(is_player.into());
        Ok(())
    }
}

/// A visitor who could not be sent to their room. The caller closes the socket.
pub struct Refused {
    pub socket: Box<Socket>,
    pub fault: Fault,
}

impl Refused {
    fn new(visitor: Visitor, fault: Fault) -> Self {
        Self { socket: Box::new(visitor.socket), fault }
    }
}

/// Whether this room would be one more named room of a game whose named rooms have all the seats that they may.
fn is_over_seats(rooms: &BTreeMap<RoomKey, RoomEntry>, key: &RoomKey) -> bool {
    let named = rooms.iter().filter(|(other, _)| other.game == key.game && !is_public(&other.name));
    let named_seats: usize = named.map(|(_, entry)| entry.status.occupancy.seats).sum();
    !is_public(&key.name) && named_seats >= MAX_SEATS_IN_NAMED_ROOMS
}

pub struct RoomTable {
    rooms: Mutex<BTreeMap<RoomKey, RoomEntry>>,
    max_rooms: usize,
    draining: CancellationToken,
    closed: CancellationToken,
}

impl RoomTable {
    pub fn new(max_rooms: usize) -> Self {
        Self {
            rooms: Mutex::default(),
            max_rooms,
            draining: CancellationToken::new(),
            closed: CancellationToken::new(),
        }
    }

    pub fn is_open(&self, game: usize, name: &str) -> bool {
        lock(&self.rooms).contains_key(&RoomKey { game, name: name.into() })
    }

    /// Whether another room could be opened now.
    pub fn takes_rooms(&self) -> bool {
        !self.is_draining() && self.has_space(&lock(&self.rooms))
    }

    fn has_space(&self, rooms: &BTreeMap<RoomKey, RoomEntry>) -> bool {
        rooms.len() < self.max_rooms
    }

    /// Calls `visit` for each room, under the table's lock. It must not lock the cluster's state, which is locked first
    /// elsewhere.
    pub fn for_each(&self, mut visit: impl FnMut(&RoomKey, &RoomEntry)) {
        for (key, entry) in lock(&self.rooms).iter() {
            visit(key, entry);
        }
    }

    /// Sends a visitor to a room. If that is not open and may be opened, `open` is called first, under the table's
    /// lock. It starts the room's task on the channel that it is given, and the room has this many `seats`.
    pub fn send(
        &self,
        key: RoomKey,
        visitor: Visitor,
        seats: u16,
        open: impl FnOnce(&RoomKey, &Visitor, Arrivals) -> Result<(), Fault>,
    ) -> Result<(), Refused> {
        let mut rooms = lock(&self.rooms);
        if self.closed.is_cancelled() {
            return Err(Refused::new(visitor, RESTARTING));
        }
        if let Some(entry) = rooms.get_mut(&key) {
            return entry.send(visitor);
        }
        let (entry, arrivals) = RoomEntry::new(seats);
        match self.may_open(&rooms, &key, &visitor).and_then(|()| open(&key, &visitor, arrivals)) {
            Ok(()) => rooms.entry(key).or_insert(entry).send(visitor),
            Err(fault) => Err(Refused::new(visitor, fault)),
        }
    }

    /// Adds a room that nobody has asked for yet, unless it is open. The caller starts its task on the channel.
    pub fn add(&self, key: RoomKey, seats: u16) -> Option<Arrivals> {
        let mut rooms = lock(&self.rooms);
        if self.closed.is_cancelled() || rooms.contains_key(&key) {
            return None;
        }
        let (entry, arrivals) = RoomEntry::new(seats);
        rooms.insert(key, entry);
        Some(arrivals)
    }

    fn may_open(
        &self,
        rooms: &BTreeMap<RoomKey, RoomEntry>,
        key: &RoomKey,
        visitor: &Visitor,
    ) -> Result<(), Fault> {
        if visitor.kept != Kept::Room {
            visitor.may_make_room(&key.name)?;
        }
        if self.is_draining() {
            Err(RESTARTING)
        } else if !self.has_space(rooms) || is_over_seats(rooms, key) {
            Err(TOO_MANY_ROOMS)
        } else {
            Ok(())
        }
    }

    /// Takes a room's status, which now includes `arrived` more of its visitors. Returns false if the room is empty,
    /// in which case it has been removed and its task must end.
    pub fn update(&self, key: &RoomKey, status: RoomStatus, arrived: usize) -> bool {
        let mut rooms = lock(&self.rooms);
        let Some(entry) = rooms.get_mut(key) else { return false };
        entry.status = status;
        entry.arriving -= arrived;
        let is_in_use = entry.arriving + status.occupancy.players + status.occupancy.spectators > 0;
        if !is_in_use {
            rooms.remove(key);
        }
        is_in_use
    }

    /// Removes a room whose task is ending, and returns the sockets of the visitors who were still on their way in.
    pub fn remove(&self, key: &RoomKey, mut arrivals: Arrivals) -> Vec<Socket> {
        let mut rooms = lock(&self.rooms);
        arrivals.close();
        // `update` may have removed the room already, and the name may be a new room's by now.
        if rooms.get(key).is_some_and(|entry| entry.sender.as_ref().is_none_or(mpsc::Sender::is_closed)) {
            rooms.remove(key);
        }
        drop(rooms);
        std::iter::from_fn(|| arrivals.try_recv().ok()).map(|visitor| visitor.socket).collect()
    }

    /// Tells a room's task to end. Returns false if there is no such room, or it has been told already.
    pub fn end(&self, key: &RoomKey) -> bool {
        lock(&self.rooms).get_mut(key).is_some_and(|entry| entry.sender.take().is_some())
    }

    /// Opens no more rooms from now on. Each open room moves to another relay when it can.
    pub fn start_draining(&self) {
        self.draining.cancel();
    }

    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    /// Tells every room's task to end, and lets nobody else in.
    pub fn close(&self) {
        self.draining.cancel();
        self.closed.cancel();
        lock(&self.rooms).clear();
    }

    pub fn is_closed(&self) -> bool {
        self.closed.is_cancelled()
    }

    /// Waits until [`close`](Self::close) is called.
    pub async fn closed(&self) {
        self.closed.cancelled().await;
    }
}

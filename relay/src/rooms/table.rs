//! The table of this relay's open rooms: how to reach each one's task, and what each last reported.

use super::{
    faults::RESTARTING,
    orders::Order,
    visitor::{Kept, Visitor},
};
use crate::{
    cluster::RoomSummary,
    games::GameEntry,
    limits::{
        Network, Policy,
        shares::{Claim, Holding, TOO_MANY_ROOMS},
        strain::Strain,
    },
    net::socket::Socket,
    room_names::is_public,
    system::{Live, lock},
};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use warpback_core::driver::{CloseCode, Fault, Occupancy};

/// The most seats in all of one game's named and private rooms. A room costs about as much as it has seats, since bots
/// fill them. Public rooms need no such limit, because each fills up before another opens.
pub const MAX_SEATS_IN_NAMED_ROOMS: usize = 24_000;
/// The most visitors who may be on their way into one room.
const MAX_ARRIVING: usize = 1024;
/// A room's channel has space for at least this many orders as well, so that a crowd cannot keep a ban out.
const MAX_ORDERS: usize = 256;

const ROOM_BUSY: Fault = Fault(CloseCode::Busy, "the room is busy");

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomKey {
    /// An index into the host's games.
    pub game: usize,
    pub name: String,
}

/// The channel on which a room's task receives its visitors and its orders. The task ends when the channel closes.
pub type Inbox = mpsc::Receiver<Inbound>;

/// Both are boxed, because a channel sets space aside for 32 of these.
pub enum Inbound {
    Visitor(Box<Visitor>),
    Order(Box<Order>),
}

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
    /// The room's options, as a canonical query.
    pub options: String,
    /// The network whose share the room is part of, unless it is public.
    pub opener: Option<Network>,
    /// This is `None` once the room has been told to end.
    sender: Option<mpsc::Sender<Inbound>>,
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

    fn new(seats: u16, opener: Option<Network>) -> (Self, Inbox) {
        let (sender, inbox) = mpsc::channel(MAX_ARRIVING + MAX_ORDERS);
        let occupancy = Occupancy { seats: seats.into(), ..Occupancy::default() };
        let status = RoomStatus { occupancy, ..RoomStatus::default() };
        (
            Self { status, options: String::new(), opener, sender: Some(sender), arriving: 0, arrivals: 0 },
            inbox,
        )
    }

    fn send(&mut self, visitor: Visitor) -> Result<(), Refused> {
        let Some(sender) = &self.sender else { return Err(Refused::new(visitor, RESTARTING)) };
        let is_player = !visitor.request.spectate;
        match sender.try_reserve() {
            Ok(slot) if self.arriving < MAX_ARRIVING => slot.send(Inbound::Visitor(Box::new(visitor))),
            _ => return Err(Refused::new(visitor, ROOM_BUSY)),
        }
        self.arriving += 1;
        self.arrivals = self.arrivals.wrapping_add(is_player.into());
        Ok(())
    }

    fn order(&self, order: Order) {
        if let Some(sender) = &self.sender {
            sender.try_send(Inbound::Order(Box::new(order))).ok();
        }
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
    games: Arc<[GameEntry]>,
    policy: Live<Policy>,
    /// How far behind the relay is, which decides what it still opens.
    pub strain: Live<Strain>,
    draining: CancellationToken,
    closed: CancellationToken,
}

impl RoomTable {
    pub fn new(games: Arc<[GameEntry]>, policy: Live<Policy>) -> Self {
        Self {
            rooms: Mutex::default(),
            games,
            policy,
            strain: Live::default(),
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
        rooms.len() < self.policy.get().max_rooms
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
        open: impl FnOnce(&RoomKey, &Visitor, Inbox) -> Result<(), Fault>,
    ) -> Result<(), Refused> {
        let mut rooms = lock(&self.rooms);
        if self.closed.is_cancelled() {
            return Err(Refused::new(visitor, RESTARTING));
        }
        if let Some(entry) = rooms.get_mut(&key) {
            return entry.send(visitor);
        }
        let (entry, inbox) =
            RoomEntry::new(seats, visitor.socket.peer.network().filter(|_| !is_public(&key.name)));
        match self.may_open(&rooms, &key, &visitor, seats).and_then(|()| open(&key, &visitor, inbox)) {
            Ok(()) => rooms.entry(key).or_insert(entry).send(visitor),
            Err(fault) => Err(Refused::new(visitor, fault)),
        }
    }

    /// Adds a room that nobody has asked for yet, unless it is open. The caller starts its task on the channel.
    pub fn add(&self, key: RoomKey, seats: u16, opener: Option<Network>) -> Option<Inbox> {
        let mut rooms = lock(&self.rooms);
        if self.closed.is_cancelled() || rooms.contains_key(&key) {
            return None;
        }
        let (entry, inbox) = RoomEntry::new(seats, opener);
        rooms.insert(key, entry);
        Some(inbox)
    }

    fn may_open(
        &self,
        rooms: &BTreeMap<RoomKey, RoomEntry>,
        key: &RoomKey,
        visitor: &Visitor,
        seats: u16,
    ) -> Result<(), Fault> {
        visitor.socket.is_over_limit().map_or(Ok(()), Err)?;
        if visitor.kept != Kept::Room {
            visitor.may_make_room(&key.name)?;
        }
        if self.is_draining() {
            return Err(RESTARTING);
        } else if !self.has_space(rooms) || visitor.kept != Kept::Room && is_over_seats(rooms, key) {
            return Err(TOO_MANY_ROOMS);
        } else if is_public(&key.name) {
            return Ok(());
        }
        let network = visitor.socket.peer.network();
        let (mut own, mut all) = (Holding::default(), Holding::default());
        for (other, entry) in rooms.iter().filter(|(other, _)| !is_public(&other.name)) {
            let cpu = self.games[other.game].cost.with_seats(entry.status.occupancy.seats);
            all.add(cpu);
            if entry.opener == network {
                own.add(cpu);
            }
        }
        let cpu = self.games[key.game].cost.with_seats(seats.into());
        let claim = Claim { cpu, is_return: visitor.kept != Kept::Nothing, own: network.map(|_| own), all };
        claim.check(&self.policy.get(), *self.strain.get())
    }

    /// Gives an order to each room for which `make` returns one. It is called under the table's lock.
    pub fn order_each(&self, mut make: impl FnMut(&RoomKey) -> Option<Order>) {
        for (key, entry) in lock(&self.rooms).iter() {
            if let Some(order) = make(key) {
                entry.order(order);
            }
        }
    }

    /// Gives one room an order, if it is open.
    pub fn order(&self, key: &RoomKey, order: Order) {
        if let Some(entry) = lock(&self.rooms).get(key) {
            entry.order(order);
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

    pub fn set_options(&self, key: &RoomKey, options: &str) {
        if let Some(entry) = lock(&self.rooms).get_mut(key) {
            entry.options = options.into();
        }
    }

    /// Removes a room whose task is ending, and returns the sockets of the visitors who were still on their way in.
    pub fn remove(&self, key: &RoomKey, inbox: &mut Inbox) -> Vec<Socket> {
        let mut rooms = lock(&self.rooms);
        inbox.close();
        // `update` may have removed the room already, and the name may be a new room's by now.
        if rooms.get(key).is_some_and(|entry| entry.sender.as_ref().is_none_or(mpsc::Sender::is_closed)) {
            rooms.remove(key);
        }
        drop(rooms);
        let socket_of = |inbound| match inbound {
            Inbound::Visitor(visitor) => Some(visitor.socket),
            Inbound::Order(_) => None,
        };
        std::iter::from_fn(|| inbox.try_recv().ok()).filter_map(socket_of).collect()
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

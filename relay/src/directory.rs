//! Which rooms there are, and who goes into which.

use crate::{
    Hosting,
    admission::Admission,
    codes::{Guesses, NO_SUCH_CODE, is_private},
    hosted::Hosted,
    lock,
    metrics::Metrics,
    rankings::Rankings,
    room_task::Opening,
    socket::Socket,
    worlds::Keeper,
};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};
use tokio::sync::mpsc;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use warpback_core::{
    Level,
    driver::{Fault, Occupancy, Refusal, Request},
};

/// A room costs about as much as it has seats, since bots fill them. Public rooms fill up before another
/// opens, so they need no such limit, and named ones cannot crowd them out.
const MAX_SEATS_IN_NAMED_ROOMS: usize = 24_000;
/// Visitors on their way into one room.
const MAX_ARRIVING: usize = 1024;
const PUBLIC_PREFIX: &str = "public-";

pub const RESTARTING: Fault = Fault(Refusal::Restarting, "the relay is stopping");

pub struct Visitor {
    pub socket: Socket,
    pub request: Request,
    /// The one that they asked for.
    pub level: Option<Level>,
    /// They asked for a public or private world that is stored.
    pub is_stored: bool,
}

/// An index into the games, and a room's name.
pub type RoomKey = (usize, String);

/// What a room says of itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Status {
    pub occupancy: Occupancy,
    pub clients: usize,
    /// `None` in its first second.
    pub tick_hz: Option<f64>,
}

struct Entry {
    door: mpsc::Sender<Box<Visitor>>,
    status: Status,
    /// Sent to the room but not yet in its occupancy. A room does not close while there are any.
    arriving: usize,
}

impl Entry {
    /// It has a free seat, and is not mostly held by tabs that nobody is looking at. Nobody is sent to take turns
    /// with someone who has gone.
    fn is_inviting(&self, takes_turns: bool) -> bool {
        let Occupancy { players, active, away, seats, .. } = self.status.occupancy;
        players + self.arriving < seats && 2 * (players - active) <= seats && !(takes_turns && away > 0)
    }
}

/// A line of `/api/rooms`.
#[derive(Serialize)]
pub struct Listing {
    game: &'static str,
    room: String,
    public: bool,
    /// A quick match could be sent there now.
    inviting: bool,
    players: usize,
    seats: usize,
    spectators: usize,
}

#[derive(Clone)]
pub struct Directory(Arc<Shared>);

struct Shared {
    games: Vec<Hosted>,
    hosting: Hosting,
    admission: Admission,
    rooms: Mutex<BTreeMap<RoomKey, Entry>>,
    rankings: Rankings,
    keeper: Keeper,
    guesses: Guesses,
    metrics: Metrics,
    tasks: TaskTracker,
    closing: CancellationToken,
}

pub fn is_public(room: &str) -> bool {
    room.strip_prefix(PUBLIC_PREFIX).is_some_and(|number| number.parse::<u32>().is_ok())
}

impl Directory {
    pub fn new(games: Vec<Hosted>, hosting: Hosting, rankings: Rankings, keeper: Keeper) -> Self {
        let (rooms, guesses, tasks, closing) = Default::default();
        let metrics = Metrics::new(games.iter().map(|game| game.name));
        let admission = Admission::new(&hosting);
        Self(Arc::new(Shared {
            games,
            hosting,
            admission,
            rooms,
            rankings,
            keeper,
            guesses,
            metrics,
            tasks,
            closing,
        }))
    }

    pub fn games(&self) -> &[Hosted] {
        &self.0.games
    }

    pub fn hosting(&self) -> &Hosting {
        &self.0.hosting
    }

    pub fn admission(&self) -> &Admission {
        &self.0.admission
    }

    pub fn has_stopped_saving(&self) -> bool {
        self.keeper().is_stuck() || self.rankings().is_stuck()
    }

    pub fn rankings(&self) -> &Rankings {
        &self.0.rankings
    }

    pub fn keeper(&self) -> &Keeper {
        &self.0.keeper
    }

    pub fn guesses(&self) -> &Guesses {
        &self.0.guesses
    }

    pub fn is_open(&self, game: usize, room: &str) -> bool {
        self.rooms().contains_key(&(game, room.to_owned()))
    }

    pub async fn is_stored(&self, game: usize, room: &str) -> bool {
        let (keeper, Hosted { name, lasts, .. }, room) =
            (self.keeper().clone(), &self.games()[game], room.to_owned());
        let name = *name;
        *lasts && tokio::task::spawn_blocking(move || keeper.has(name, &room)).await.unwrap_or(false)
    }

    pub fn metrics(&self) -> &Metrics {
        &self.0.metrics
    }

    /// The answer to `/metrics`.
    pub fn scrape(&self) -> String {
        let statuses: Vec<_> = self.rooms().iter().map(|((game, _), entry)| (*game, entry.status)).collect();
        for (game, metrics) in self.metrics().games.iter().enumerate() {
            let rooms = || statuses.iter().filter(|(of, _)| *of == game).map(|(_, status)| status);
            metrics.rooms.set(rooms().count() as i64);
            metrics.clients.set(rooms().map(|room| room.clients as i64).sum());
            metrics.tick_hz.set(rooms().filter_map(|room| room.tick_hz).reduce(f64::min).unwrap_or(0.0));
        }
        self.metrics().saving_stopped.set(self.has_stopped_saving().into());
        self.metrics().tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
        self.metrics().text()
    }

    pub fn list(&self) -> Vec<Listing> {
        let listing = |((game, room), entry): (&RoomKey, &Entry)| {
            let Occupancy { players, seats, spectators, .. } = entry.status.occupancy;
            let (Hosted { name: game, takes_turns, .. }, public) = (&self.games()[*game], is_public(room));
            let inviting = public && entry.is_inviting(*takes_turns);
            Listing { game, room: room.clone(), public, inviting, players, seats, spectators }
        };
        self.rooms().iter().filter(|((_, room), _)| !is_private(room)).map(listing).collect()
    }

    /// Sends a visitor into a room, which is opened for them if need be, or turns them away.
    pub fn admit(&self, game: usize, visitor: Visitor) {
        let mut rooms = self.rooms();
        let entry = match self.find_or_open(&mut rooms, game, &visitor) {
            Ok(entry) => entry,
            Err(fault) => return self.dismiss(visitor.socket, Some(fault)),
        };
        match entry.door.try_send(Box::new(visitor)) {
            Ok(()) => entry.arriving += 1,
            Err(full) => {
                self.dismiss(full.into_inner().socket, Some(Fault(Refusal::Busy, "the room is busy")))
            }
        }
    }

    /// Closes a socket in the background.
    pub fn dismiss(&self, socket: Socket, fault: Option<Fault>) {
        if let Some(Fault(refusal, reason)) = fault {
            self.metrics().count_drop(refusal);
            tracing::debug!(address = %socket.peer.address, reason, "socket closed");
        }
        self.spawn(socket.close(fault));
    }

    /// Takes a room's news. Returns false if it is empty, in which case it is no longer listed and must end.
    pub fn update(&self, key: &RoomKey, status: Status, arrived: usize) -> bool {
        let mut rooms = self.rooms();
        let Some(entry) = rooms.get_mut(key) else { return false };
        (entry.status, entry.arriving) = (status, entry.arriving - arrived);
        let is_in_use = entry.arriving + status.occupancy.players + status.occupancy.spectators > 0;
        if !is_in_use {
            rooms.remove(key);
        }
        is_in_use
    }

    /// Unlists a room that cannot go on, and turns away those who were on their way into it.
    pub fn abandon(&self, key: &RoomKey, mut arrivals: mpsc::Receiver<Box<Visitor>>, fault: Fault) {
        let mut rooms = self.rooms();
        arrivals.close();
        // It may have unlisted itself already, and the name be another room's by now.
        if rooms.get(key).is_some_and(|entry| entry.door.is_closed()) {
            rooms.remove(key);
        }
        while let Ok(visitor) = arrivals.try_recv() {
            self.dismiss(visitor.socket, Some(fault));
        }
    }

    /// Runs a task that [`close`](Self::close) waits for.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.tasks.spawn(task);
    }

    pub async fn closing(&self) {
        self.0.closing.cancelled().await;
    }

    pub async fn close(&self) {
        self.0.closing.cancel();
        self.rooms().clear();
        self.0.tasks.close();
        self.0.tasks.wait().await;
    }

    fn rooms(&self) -> MutexGuard<'_, BTreeMap<RoomKey, Entry>> {
        lock(&self.0.rooms)
    }

    fn find_or_open<'a>(
        &self,
        rooms: &'a mut BTreeMap<RoomKey, Entry>,
        game: usize,
        Visitor { socket, request, level, is_stored }: &Visitor,
    ) -> Result<&'a mut Entry, Fault> {
        if self.0.closing.is_cancelled() {
            return Err(RESTARTING);
        }
        // An invitation to a public room that has closed leads to another, or any number could be opened.
        let is_there =
            |name: &String| !is_public(name) || *is_stored || rooms.contains_key(&(game, name.clone()));
        let (name, takes_turns) = (request.room.clone().filter(is_there), self.games()[game].takes_turns);
        let key = (game, name.unwrap_or_else(|| public_room(rooms, (game, takes_turns), request.spectate)));
        if !rooms.contains_key(&key) {
            let named = rooms.iter().filter(|((of, name), _)| *of == game && !is_public(name));
            let named_seats: usize = named.map(|(_, entry)| entry.status.occupancy.seats).sum();
            if is_private(&key.1) && !request.opens_private && !is_stored {
                return Err(NO_SUCH_CODE);
            } else if request.spectate {
                return Err(Fault(Refusal::NoRoom, "nobody is playing there"));
            } else if rooms.len() >= self.hosting().max_rooms
                || !is_public(&key.1) && named_seats >= MAX_SEATS_IN_NAMED_ROOMS
            {
                return Err(Fault(Refusal::Busy, "the relay has all the rooms that it can run"));
            } else if !is_public(&key.1) {
                self.admission().open_room(&socket.peer)?;
            }
        }
        Ok(rooms.entry(key).or_insert_with_key(|key| self.open(key, request, level.clone())))
    }

    fn open(&self, key: &RoomKey, request: &Request, level: Option<Level>) -> Entry {
        let game = &self.games()[key.0];
        let seats = game.seats.grant(request.seats.filter(|_| !is_public(&key.1)));
        let turn_seconds = request.turn_seconds.filter(|_| !is_public(&key.1));
        let (door, arrivals) = mpsc::channel(MAX_ARRIVING);
        self.spawn((game.run_room)(Opening {
            key: key.clone(),
            seats,
            turn_seconds,
            level,
            arrivals,
            directory: self.clone(),
        }));
        let occupancy = Occupancy { seats: seats.into(), ..Occupancy::default() };
        Entry { door, status: Status { occupancy, ..Status::default() }, arriving: 0 }
    }
}

/// The liveliest public room that has a place, so that people meet; or else the first unused name.
fn public_room(
    rooms: &BTreeMap<RoomKey, Entry>,
    (game, takes_turns): (usize, bool),
    spectate: bool,
) -> String {
    let public = rooms.iter().filter(|((of, name), _)| *of == game && is_public(name));
    let open = public.filter(|(_, room)| spectate || room.is_inviting(takes_turns));
    match open.max_by_key(|(_, room)| room.status.occupancy.active + room.arriving) {
        Some(((_, name), _)) => name.clone(),
        None => {
            let mut names = (1..=rooms.len() + 1).map(|number| (game, format!("{PUBLIC_PREFIX}{number}")));
            names.find(|key| !rooms.contains_key(key)).map(|(_, name)| name).unwrap_or_default()
        }
    }
}

//! This relay's rooms, and what they share.

use crate::{
    Config,
    cluster::{Cluster, ClusterState, GameStatus, Referral, RelayStatus, RoomSummary, SETTLING, weight},
    games::entry::GameEntry,
    limits::admission::Admission,
    lock,
    metrics::Metrics,
    net::socket::Socket,
    room_names::{CodeGuesses, NO_SUCH_CODE, for_log, is_private},
    rooms::task::Opening,
    storage::leaderboards::Rankings,
    storage::worlds::{WorldLocations, WorldSaver},
};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};
use tokio::sync::mpsc;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use warpback_core::{
    Level,
    driver::{CloseCode, Fault, JoinRequest, Occupancy, PROTOCOL},
};

/// A room costs about as much as it has seats, since bots fill them. Public rooms fill up before another
/// opens, so they need no such limit, and named ones cannot crowd them out.
const MAX_SEATS_IN_NAMED_ROOMS: usize = 24_000;
/// Visitors on their way into one room.
const MAX_ARRIVING: usize = 1024;
const PUBLIC_PREFIX: &str = "public-";
const DRAIN_POLL: Duration = Duration::from_millis(100);

pub const RESTARTING: Fault = Fault(CloseCode::Restarting, "the relay is stopping");
pub const ALL_ROOMS: Fault = Fault(CloseCode::Busy, "the relay has all the rooms that it can run");
pub const NOBODY_THERE: Fault = Fault(CloseCode::NoRoom, "nobody is playing there");
const ELSEWHERE: Fault = Fault(CloseCode::Elsewhere, "the room is on another relay");

pub struct Visitor {
    pub socket: Socket,
    pub request: JoinRequest,
    /// The one that they asked for.
    pub level: Option<Level>,
    /// Their room is a world that is stored here.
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
    /// A room ends when this is dropped.
    sender: Option<mpsc::Sender<Box<Visitor>>>,
    status: Status,
    /// Sent to the room but not yet in its occupancy. A room does not close while there are any.
    arriving: usize,
    /// The players who have been sent to it.
    came: u32,
}

impl Entry {
    /// A room that is mostly held by tabs that nobody is looking at has no free seat. Nobody is sent to take turns
    /// with someone who has gone, or to watch a match that they are too late for.
    fn summary(&self) -> RoomSummary {
        let Occupancy { players, active, seats, spectators, is_closed_to_newcomers, .. } =
            self.status.occupancy;
        let is_inviting = self.sender.is_some() && !is_closed_to_newcomers && 2 * (players - active) <= seats;
        let free = if is_inviting { seats.saturating_sub(players + self.arriving) } else { 0 };
        let [players, seats, spectators, lively, free] =
            [players, seats, spectators, active + self.arriving, free].map(|count| count as u32);
        RoomSummary { players, seats, spectators, lively, came: self.came, free }
    }
}

#[derive(Clone)]
pub struct Directory(Arc<Shared>);

struct Shared {
    games: Vec<GameEntry>,
    config: Config,
    admission: Admission,
    rooms: Mutex<BTreeMap<RoomKey, Entry>>,
    rankings: Rankings,
    keeper: WorldSaver,
    homes: WorldLocations,
    cluster: Cluster,
    guesses: CodeGuesses,
    metrics: Metrics,
    tasks: TaskTracker,
    draining: CancellationToken,
    closing: CancellationToken,
}

pub fn is_public(room: &str) -> bool {
    public_number(room).is_some()
}

pub fn public_number(room: &str) -> Option<u32> {
    room.strip_prefix(PUBLIC_PREFIX)?.parse().ok()
}

pub fn public_name(number: u32) -> String {
    format!("{PUBLIC_PREFIX}{number}")
}

impl Directory {
    pub fn new(
        games: Vec<GameEntry>,
        config: Config,
        cluster: Cluster,
        rankings: Rankings,
        keeper: WorldSaver,
        homes: WorldLocations,
    ) -> Self {
        let (rooms, guesses, tasks, draining, closing) = Default::default();
        let metrics = Metrics::new(games.iter().map(|game| game.name));
        let admission = Admission::new(&config);
        Self(Arc::new(Shared {
            games,
            config,
            admission,
            rooms,
            rankings,
            keeper,
            homes,
            cluster,
            draining,
            guesses,
            metrics,
            tasks,
            closing,
        }))
    }

    pub fn games(&self) -> &[GameEntry] {
        &self.0.games
    }

    pub fn config(&self) -> &Config {
        &self.0.config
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

    pub fn keeper(&self) -> &WorldSaver {
        &self.0.keeper
    }

    pub fn guesses(&self) -> &CodeGuesses {
        &self.0.guesses
    }

    pub fn is_open(&self, game: usize, room: &str) -> bool {
        self.rooms().contains_key(&(game, room.to_owned()))
    }

    pub fn homes(&self) -> &WorldLocations {
        &self.0.homes
    }

    pub fn cluster(&self) -> &Cluster {
        &self.0.cluster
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
        let view = self.cluster().view();
        self.metrics().relays.set(view.count_live() as i64);
        self.metrics().redis_away.set(view.trouble.is_some().into());
        drop(view);
        self.metrics().text()
    }

    pub fn relay_status(&self) -> RelayStatus {
        self.describe(false)
    }

    /// For a visitor who `has_place` among its clients, the relay is not full of them.
    fn describe(&self, has_place: bool) -> RelayStatus {
        let mut offers: Vec<_> = self
            .games()
            .iter()
            .map(|game| GameStatus { rules: game.rules, ..GameStatus::default() })
            .collect();
        let (rooms, mut clients, mut weights) = (self.rooms(), 0, 0);
        for ((game, name), entry) in rooms.iter() {
            offers[*game].rooms.insert(name.clone(), entry.summary());
            (clients, weights) =
                (clients + entry.status.clients, weights + weight(entry.status.occupancy.seats));
        }
        for (game, offer) in self.games().iter().zip(&mut offers) {
            let named = offer.rooms.iter().filter(|(name, _)| !is_public(name));
            offer.is_crowded = named.map(|(_, room)| room.seats as usize).sum::<usize>()
                >= MAX_SEATS_IN_NAMED_ROOMS
                || game.has_worlds && (self.homes().is_full() || self.keeper().is_stuck());
        }
        let (capacity, is_draining) = (self.admission().max_clients, self.is_draining());
        let takes_clients = !is_draining && (has_place || clients < capacity);
        RelayStatus {
            data: self.homes().id().into(),
            protocol: PROTOCOL,
            load: clients + weights,
            capacity,
            is_draining,
            takes_clients,
            takes_rooms: takes_clients && rooms.len() < self.config().max_rooms.get(),
            games: self.games().iter().map(|game| game.name.into()).zip(offers).collect(),
        }
    }

    pub fn takes_rooms(&self) -> bool {
        !self.is_draining() && self.rooms().len() < self.config().max_rooms.get()
    }

    /// With this relay's rooms as they are now.
    pub fn view(&self) -> MutexGuard<'_, ClusterState> {
        let mut view = self.cluster().view();
        view.refresh_own(self.describe(true));
        view
    }

    /// Sends a visitor into a room, which is opened for them if need be, or turns them away.
    pub fn admit(&self, key: RoomKey, visitor: Visitor) {
        let mut rooms = self.rooms();
        let refused = match self.find_or_open(&mut rooms, key, &visitor) {
            Ok(Entry { sender: Some(sender), arriving, came, .. }) => {
                let is_player = !visitor.request.spectate;
                let Err(full) = sender.try_send(Box::new(visitor)) else {
                    return (*arriving, *came) = (*arriving + 1, came.wrapping_add(is_player.into()));
                };
                (full.into_inner().socket, Fault(CloseCode::Busy, "the room is busy"))
            }
            Ok(_) => (visitor.socket, RESTARTING),
            Err(fault) => (visitor.socket, fault),
        };
        drop(rooms);
        self.close_socket(refused.0, Some(refused.1));
    }

    /// Closes a socket in the background. A page that is told to come back is sent to another relay, if there is one.
    pub fn close_socket(&self, socket: Socket, fault: Option<Fault>) {
        match fault {
            Some(RESTARTING) => self.pass_on(socket, &Referral::None, RESTARTING),
            fault => self.shut(socket, fault),
        }
    }

    /// Sends a page to the other relays, or with none closes its socket for that `fault`.
    pub fn pass_on(&self, socket: Socket, referral: &Referral, fault: Fault) {
        // Without Redis the others cannot know that this relay is shut, and would send the page back.
        let back = self.cluster().is_cut_off().then(|| Referral::Back(String::new()));
        match self.cluster().directions_to_others(back.as_ref().unwrap_or(referral)) {
            Some(directions) => self.send_on(socket, &directions),
            None => self.shut(socket, Some(fault)),
        }
    }

    pub fn send_on(&self, mut socket: Socket, directions: &str) {
        let fault = socket.write_text(directions).err();
        self.spawn(socket.close(fault.or(Some(ELSEWHERE))));
    }

    fn shut(&self, socket: Socket, fault: Option<Fault>) {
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
        if rooms.get(key).is_some_and(|entry| entry.sender.as_ref().is_none_or(mpsc::Sender::is_closed)) {
            rooms.remove(key);
        }
        drop(rooms);
        while let Ok(visitor) = arrivals.try_recv() {
            self.close_socket(visitor.socket, Some(fault));
        }
    }

    /// Runs a task that [`close`](Self::close) waits for.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.tasks.spawn(task);
    }

    /// Ends a room whose name another relay has.
    pub fn evict(&self, game: &str, room: &str) {
        let key = self.games().iter().position(|it| it.name == game).map(|game| (game, room.to_owned()));
        if key.and_then(|key| self.rooms().get_mut(&key)?.sender.take()).is_some() {
            tracing::warn!(
                game,
                room = for_log(room),
                "another relay has this room, so its players are sent there"
            );
        }
    }

    pub fn is_draining(&self) -> bool {
        self.0.draining.is_cancelled()
    }

    /// Opens no more rooms, and waits for the matches to end. A world has no end, so it is not waited for.
    pub async fn drain(&self) {
        self.0.draining.cancel();
        // Until the others have heard, they send visitors here.
        tokio::time::sleep(SETTLING).await;
        while self.rooms().keys().any(|(game, _)| !self.games()[*game].has_worlds) {
            tokio::time::sleep(DRAIN_POLL).await;
        }
    }

    pub async fn closing(&self) {
        self.0.closing.cancelled().await;
    }

    pub async fn close(&self) {
        self.0.draining.cancel();
        self.0.closing.cancel();
        self.rooms().clear();
        self.0.tasks.close();
        self.0.tasks.wait().await;
    }

    /// Never take the fleet's view while this is held.
    fn rooms(&self) -> MutexGuard<'_, BTreeMap<RoomKey, Entry>> {
        lock(&self.0.rooms)
    }

    fn find_or_open<'a>(
        &self,
        rooms: &'a mut BTreeMap<RoomKey, Entry>,
        key: RoomKey,
        Visitor { socket, request, level, is_stored }: &Visitor,
    ) -> Result<&'a mut Entry, Fault> {
        if self.0.closing.is_cancelled() {
            return Err(RESTARTING);
        }
        if !rooms.contains_key(&key) {
            let named = rooms.iter().filter(|((of, name), _)| *of == key.0 && !is_public(name));
            let named_seats: usize = named.map(|(_, entry)| entry.status.occupancy.seats).sum();
            if is_private(&key.1) && !request.opens_private && !is_stored {
                return Err(NO_SUCH_CODE);
            } else if request.spectate {
                return Err(NOBODY_THERE);
            } else if self.is_draining() {
                return Err(RESTARTING);
            } else if rooms.len() >= self.config().max_rooms.get()
                || !is_public(&key.1) && named_seats >= MAX_SEATS_IN_NAMED_ROOMS
            {
                return Err(ALL_ROOMS);
            } else if !is_public(&key.1) {
                self.admission().open_room(&socket.peer)?;
            }
        }
        Ok(rooms.entry(key).or_insert_with_key(|key| self.open(key, request, level.clone())))
    }

    fn open(&self, key: &RoomKey, request: &JoinRequest, level: Option<Level>) -> Entry {
        let game = &self.games()[key.0];
        let seats = game.seats.grant(request.seats.filter(|_| !is_public(&key.1)));
        let turn_seconds = request.turn_seconds.filter(|_| !is_public(&key.1));
        let (sender, arrivals) = mpsc::channel(MAX_ARRIVING);
        self.spawn((game.run_room)(Opening {
            key: key.clone(),
            seats,
            turn_seconds,
            level,
            arrivals,
            directory: self.clone(),
        }));
        let occupancy = Occupancy { seats: seats.into(), ..Occupancy::default() };
        Entry {
            sender: Some(sender),
            status: Status { occupancy, ..Status::default() },
            arriving: 0,
            came: 0,
        }
    }
}

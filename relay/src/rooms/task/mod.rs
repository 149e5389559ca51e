//! One task for each room, which drives it with its sockets and the clock.

pub mod draining;

use crate::{
    cluster::{self, Referral},
    http::handshake,
    metrics::GameMetrics,
    net::connections::Connections,
    net::socket::Socket,
    random,
    room_names::{for_log, is_private},
    rooms::table::{Directory, RESTARTING, RoomKey, Status, Visitor, is_public},
    rooms::task::draining::WindDown,
    secret,
    storage::worlds::OpenWorld,
};
use futures::FutureExt;
use std::{
    any::Any,
    future::poll_fn,
    hash::{BuildHasher, RandomState},
    panic::{AssertUnwindSafe, resume_unwind},
    pin::pin,
    time::Duration,
};
use tokio::{
    sync::{mpsc, watch},
    task::coop::{consume_budget, unconstrained},
    time::{Instant, sleep_until},
};
use warpback_core::{
    Game, Level, Setup,
    driver::{Arrival, CloseCode, ConnectionId, Fault, KICKED, Room, TextCleaner},
};

const CRASHED: Fault = Fault(CloseCode::Crashed, "the game's rules failed; the relay's log says where");

/// Watching opens no room, so the players of one that moves go first.
const HEAD_START: Duration = Duration::from_secs(1);

pub struct Opening {
    pub key: RoomKey,
    pub seats: u16,
    pub turn_seconds: Option<u8>,
    pub level: Option<Level>,
    pub arrivals: mpsc::Receiver<Box<Visitor>>,
    pub directory: Directory,
}

struct RoomTask<G: Game> {
    key: RoomKey,
    directory: Directory,
    room: Room<G>,
    opened: Instant,
    connections: Connections,
    last_id: ConnectionId,
    sources: RandomState,
    metrics: GameMetrics,
    world: Option<OpenWorld>,
    /// Held here while the rules seat its visitor, so that it too is told if they panic.
    entering: Option<Socket>,
    fallbacks: watch::Receiver<String>,
    wind_down: Option<WindDown>,
}

pub async fn run<G: Game>(Opening { key, seats, turn_seconds, level, mut arrivals, directory }: Opening) {
    let logged = for_log(&key.1).to_owned();
    let crashed = |panic: Box<dyn Any + Send>| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied());
        tracing::error!(game = G::NAME, room = logged, cause, "the rules panicked, so the room has ended");
        CRASHED
    };
    let opened = AssertUnwindSafe(open::<G>(&key, seats, level, &directory)).catch_unwind().await;
    let (mut room, world) = match opened.unwrap_or_else(|panic| Err(crashed(panic))) {
        Ok(opened) => opened,
        Err(fault) => return directory.abandon(&key, arrivals, fault),
    };
    turn_seconds.into_iter().for_each(|seconds| room.set_turn_seconds(seconds));
    if is_private(&key.1) {
        room.make_private();
    }
    tracing::info!(game = G::NAME, room = logged, seats, "room opened");
    let mut task = RoomTask::<G> {
        room,
        metrics: directory.metrics().games[key.0].clone(),
        world,
        key,
        directory: directory.clone(),
        opened: Instant::now(),
        connections: Connections::default(),
        last_id: 0,
        sources: RandomState::new(),
        entering: None,
        fallbacks: directory.cluster().fallbacks(),
        wind_down: None,
    };
    // After a panic the state may be half stepped, so nothing more of it is ranked or saved.
    let crash = AssertUnwindSafe(task.host(&mut arrivals)).catch_unwind().await.err().map(crashed);
    directory.abandon(&task.key, arrivals, crash.unwrap_or(RESTARTING));
    match crash {
        Some(fault) => {
            task.take_sockets().into_iter().for_each(|socket| directory.close_socket(socket, Some(fault)))
        }
        None => task.hand_over().await,
    }
    tracing::info!(game = G::NAME, room = logged, "room closed");
}

async fn open<G: Game>(
    (game, name): &RoomKey,
    seats: u16,
    mut level: Option<Level>,
    directory: &Directory,
) -> Result<(Room<G>, Option<OpenWorld>), Fault> {
    if let Some(levels) = directory.games()[*game].levels.as_ref().filter(|_| level.is_none()) {
        level = Some(
            levels.prepare(if is_public(name) { levels.draw() } else { levels.listed[0].clone() }).await?,
        );
    }
    let mut room = Room::new(name, &Setup::new(seats, random()).on(level), TextCleaner::NATIVE, 0.0);
    if !G::LASTS {
        return Ok((room, None));
    }
    let (keeper, name) = (directory.keeper().clone(), name.to_owned());
    let opening =
        tokio::task::spawn_blocking(move || keeper.open(&name, &mut room).map(|kept| (room, Some(kept))));
    let opened = opening.await.unwrap_or_else(|failure| {
        failure.try_into_panic().map_or(Err(RESTARTING), |panic| resume_unwind(panic))
    })?;
    // The other relays hear of a new world before anyone builds in it.
    cluster::share(directory).await.ok();
    Ok(opened)
}

impl<G: Game> RoomTask<G> {
    async fn host(&mut self, arrivals: &mut mpsc::Receiver<Box<Visitor>>) {
        let directory = self.directory.clone();
        let mut batch = pin!(sleep_until(self.next_wake()));
        let mut published = None;
        loop {
            tokio::select! {
                () = &mut batch => {
                    unconstrained(async { self.batch() }).await;
                    consume_budget().await;
                    batch.as_mut().reset(self.next_wake());
                    let status = self.status();
                    if self.world.as_ref().is_some_and(OpenWorld::is_deleted)
                        || self.wind_down.as_ref().is_some_and(WindDown::is_over)
                        || published.replace(status) != Some(status) && !directory.update(&self.key, status, 0)
                    {
                        break;
                    }
                }
                () = poll_fn(|context| self.connections.poll_readable(context)), if self.room.wakes_on_message() => {
                    unconstrained(async { self.read() }).await;
                    consume_budget().await;
                }
                // The directory shuts the door when the relay stops, or another has the name.
                visitor = arrivals.recv() => {
                    if !unconstrained(async { visitor.is_some_and(|visitor| self.admit(*visitor)) }).await {
                        break;
                    }
                    published = None;
                }
            }
            // A room of turns wakes for what it hears.
            if self.room.wakes_on_message() && self.next_wake() < batch.deadline() {
                batch.as_mut().reset(self.next_wake());
            }
        }
        self.room.finish_all();
        self.pass_on_news();
    }

    /// Sends the pages of a room that has closed to find it again, on another relay if there is one.
    async fn hand_over(mut self) {
        let (directory, is_draining) = (self.directory.clone(), self.directory.is_draining());
        if is_draining {
            directory.cluster().release(G::NAME, &self.key.1).await;
        }
        let referral = if is_draining && is_public(&self.key.1) { Referral::Anew } else { Referral::None };
        let players = Vec::from_iter(self.room.seated().filter_map(|(id, _)| self.connections.remove(id)));
        players.into_iter().for_each(|socket| directory.pass_on(socket, &referral, RESTARTING));
        let spectators = self.take_sockets();
        if !spectators.is_empty() && directory.cluster().is_shared() {
            tokio::time::sleep(HEAD_START).await;
        }
        spectators.into_iter().for_each(|socket| directory.pass_on(socket, &referral, RESTARTING));
    }

    fn take_sockets(&mut self) -> Vec<Socket> {
        let ids: Vec<_> = self.connections.ids().collect();
        ids.into_iter().filter_map(|id| self.connections.remove(id)).chain(self.entering.take()).collect()
    }

    fn now(&self) -> f64 {
        self.opened.elapsed().as_secs_f64() * 1000.0
    }

    fn next_wake(&self) -> Instant {
        self.opened + Duration::from_secs_f64(self.room.next_wake() / 1000.0)
    }

    fn status(&self) -> Status {
        Status {
            occupancy: self.room.occupancy(),
            clients: self.connections.ids().len(),
            tick_hz: self.room.loop_hz(),
        }
    }

    /// Returns false if the room has no more use.
    fn admit(&mut self, mut visitor: Visitor) -> bool {
        // Someone may have left a moment ago.
        self.read();
        self.last_id += 1;
        let arrival = Arrival {
            id: self.last_id,
            request: &visitor.request,
            fresh_token: secret(),
            source: self.sources.hash_one(visitor.socket.peer.address),
        };
        // The directory may not have heard yet that the one who was waiting here has gone, or that play has begun.
        let occupancy = self.room.occupancy();
        let is_misdirected = occupancy.is_closed_to_newcomers
            && visitor.request.room.is_none()
            && !visitor.request.spectate
            && !self.room.keeps_seat_for(visitor.request.token.as_deref());
        self.entering = Some(visitor.socket);
        let joined = if is_misdirected {
            Err(Fault(CloseCode::Full, ""))
        } else {
            self.room.join(arrival, self.now())
        };
        visitor.socket = self.entering.take().expect("it was just put there");
        let is_in_use = self.directory.update(&self.key, self.status(), 1);
        match joined {
            Ok(replaced) => {
                replaced.into_iter().for_each(|id| self.close(id, Some(Fault::REPLACED)));
                self.connections.add(self.last_id, visitor.socket);
                self.connections.direct(self.last_id, &self.fallbacks.borrow());
                if let Some(level) = visitor.level.filter(|_| visitor.request.chooses_level) {
                    self.room.choose_level(self.last_id, level, random());
                }
                if let Some(world) = self.world.as_mut().filter(|_| !visitor.request.spectate)
                    && (world.new_key.is_some() || world.is_owned_by(visitor.request.key.as_deref()))
                {
                    self.room.grant_owner(self.last_id, world.new_key.take());
                }
            }
            Err(Fault(CloseCode::Full, _)) if is_public(&self.key.1) && !visitor.request.spectate => {
                let Visitor { socket, request, .. } = visitor;
                self.directory.spawn(handshake::route(
                    socket,
                    self.key.0,
                    request,
                    Referral::Anew,
                    self.directory.clone(),
                ));
            }
            Err(fault) => self.directory.close_socket(visitor.socket, Some(fault)),
        }
        is_in_use
    }

    fn read(&mut self) {
        let mut received = 0;
        self.connections.read(|id, bytes, arrived| {
            received += bytes.len() as u64;
            self.room.receive(id, bytes, (arrived - self.opened).as_secs_f64() * 1000.0)
        });
        self.metrics.received_bytes.inc_by(received);
        self.room.take_kicked().into_iter().for_each(|id| self.close(id, Some(KICKED)));
        self.room.take_departed().into_iter().for_each(|id| self.close(id, None));
        self.close_ended();
    }

    fn batch(&mut self) {
        self.read();
        let (now, mut sent, before) = (self.now(), 0, self.room.state().tick);
        self.room.advance(now, &mut |id, bytes| {
            self.connections.write(id, bytes);
            sent += bytes.len() as u64;
        });
        self.metrics.sent_bytes.inc_by(sent);
        self.time_ticks(self.room.state().tick - before, now);
        self.pass_on_news();
        self.connections.ping();
        self.close_ended();
        if self.fallbacks.has_changed().unwrap_or(false) {
            let (fallbacks, ids) =
                (self.fallbacks.borrow_and_update().clone(), Vec::from_iter(self.connections.ids()));
            ids.into_iter().for_each(|id| self.connections.direct(id, &fallbacks));
        }
        if !G::LASTS && self.directory.is_draining() {
            self.wind_down();
        }
    }

    /// Strangers move on one by one, as their goes end. Friends stay together until the last has.
    fn wind_down(&mut self) {
        let wind_down = self.wind_down.get_or_insert_with(|| WindDown::new(self.room.active_runs()));
        wind_down.update(&Vec::from_iter(self.room.active_runs()), Instant::now());
        let done = self.room.seated().filter(|(_, seat)| is_public(&self.key.1) && !wind_down.awaits(*seat));
        for (id, _) in Vec::from_iter(done) {
            if let Some(socket) = self.connections.remove(id) {
                self.directory.pass_on(socket, &Referral::Anew, RESTARTING);
            }
            self.room.leave(id, self.now());
        }
    }

    fn close_ended(&mut self) {
        self.connections.take_ended().into_iter().for_each(|(id, fault)| self.close(id, fault));
    }

    fn time_ticks(&mut self, ticks: u32, began: f64) {
        self.metrics.ticks.inc_by(ticks.into());
        if ticks > 0 {
            self.metrics.tick_seconds.observe((self.now() - began) / 1000.0 / f64::from(ticks));
        }
    }

    fn pass_on_news(&mut self) {
        let news = self.room.take_events();
        self.metrics.warps.inc_by(news.warps);
        self.metrics.desyncs.inc_by(news.desyncs);
        if let Some(world) = &self.world {
            world.keep(self.room.save(), news.lock);
            self.room.set_unsaved(self.directory.keeper().is_stuck());
        }
        // Alone in a room of one, anybody could outlast everybody.
        let is_fair = G::RANKS_TIMES || self.room.state().inputs.len() == usize::from(G::SEATS.grant(None));
        for finish in news.results.into_iter().filter(|_| is_fair) {
            let game = &self.directory.games()[self.key.0];
            self.directory.rankings().enter(game, self.room.level().map(Level::spec), finish);
        }
    }

    fn close(&mut self, id: ConnectionId, fault: Option<Fault>) {
        let Some(socket) = self.connections.remove(id) else { return };
        self.directory.close_socket(socket, fault);
        self.room.leave(id, self.now());
    }
}

//! An open room's loop: it seats visitors, reads their messages, steps the game and sends the result.

use super::{context::RoomContext, draining::AwaitedRuns};
use crate::{
    cluster::Referral,
    net::{connections::Connections, socket::Socket},
    room_names::is_public,
    rooms::{
        faults::RESTARTING,
        table::{Arrivals, RoomKey, RoomStatus, Visitor},
    },
    storage::worlds::OpenWorld,
    system::secret,
};
use std::{
    future::poll_fn,
    hash::{BuildHasher, RandomState},
    pin::pin,
    time::Duration,
};
use tokio::{
    sync::watch,
    task::coop::{consume_budget, unconstrained},
    time::{Instant, sleep_until},
};
use warpback_core::{
    Game, Level,
    driver::{Arrival, CloseCode, ConnectionId, Fault, JoinRequest, KICKED, Room},
};

/// A spectator cannot open a room. So when a room moves to another relay, its players are redirected this much sooner.
const PLAYERS_HEAD_START: Duration = Duration::from_secs(1);

pub struct RoomTask<'a, G: Game> {
    key: RoomKey,
    context: &'a RoomContext,
    room: Room<G>,
    world: Option<OpenWorld>,
    opened: Instant,
    connections: Connections,
    last_id: ConnectionId,
    /// Hashes visitors' addresses, so that the room can tell them apart without knowing them.
    address_hasher: RandomState,
    /// Holds a visitor's socket while the rules seat them, so that they too are told if the rules panic.
    joining: Option<Socket>,
    /// The addresses that this room's pages should try if they lose this relay.
    fallbacks: watch::Receiver<String>,
    /// The status that the table has, unless a visitor has changed it since.
    reported: Option<RoomStatus>,
    /// This is set once the relay is draining.
    awaited_runs: Option<AwaitedRuns>,
}

impl<'a, G: Game> RoomTask<'a, G> {
    pub fn new(key: RoomKey, room: Room<G>, world: Option<OpenWorld>, context: &'a RoomContext) -> Self {
        Self {
            key,
            context,
            room,
            world,
            opened: Instant::now(),
            connections: Connections::default(),
            last_id: 0,
            address_hasher: RandomState::new(),
            joining: None,
            fallbacks: context.relay.cluster.fallbacks(),
            reported: None,
            awaited_runs: None,
        }
    }

    /// Runs until the room is empty or is told to end. The sockets that are left are still open when it returns.
    ///
    /// Sockets are polled outside tokio's fairness budget, as [`Connections`] requires. Each piece of work then counts
    /// as one against that budget, so that a busy room still yields to the others.
    pub async fn run(&mut self, arrivals: &mut Arrivals) {
        let mut timer = pin!(sleep_until(self.next_wake()));
        loop {
            tokio::select! {
                () = &mut timer => {
                    unconstrained(async { self.advance() }).await;
                    consume_budget().await;
                    timer.as_mut().reset(self.next_wake());
                    if self.must_end() || !self.report_status() {
                        break;
                    }
                }
                () = poll_fn(|context| self.connections.poll_readable(context)), if self.room.wakes_on_message() => {
                    unconstrained(async { self.read() }).await;
                    consume_budget().await;
                }
                visitor = arrivals.recv() => {
                    // The table closes the channel when the relay stops, or when another relay has the room's name.
                    let Some(visitor) = visitor else { break };
                    if !unconstrained(async { self.admit(*visitor) }).await {
                        break;
                    }
                }
            }
            // What has just arrived may have given the room work to do sooner.
            if self.room.wakes_on_message() && self.next_wake() < timer.deadline() {
                timer.as_mut().reset(self.next_wake());
            }
        }
        self.room.finish_all();
        self.handle_events();
    }

    /// Sends the pages of a room that has ended to find it again, on another relay if there is one.
    pub async fn redirect_everyone(mut self) {
        let RoomContext { relay, closer, .. } = self.context;
        let is_draining = relay.table.is_draining();
        if is_draining {
            relay.cluster.release(G::NAME, &self.key.name).await;
        }
        let referral =
            if is_draining && is_public(&self.key.name) { Referral::Rematch } else { Referral::None };
        for (id, _) in self.room.seated() {
            if let Some(socket) = self.connections.remove(id) {
                closer.redirect_to_others(socket, &referral, RESTARTING);
            }
        }
        let spectators = self.take_sockets();
        if !spectators.is_empty() && relay.cluster.uses_redis() {
            tokio::time::sleep(PLAYERS_HEAD_START).await;
        }
        for socket in spectators {
            closer.redirect_to_others(socket, &referral, RESTARTING);
        }
    }

    pub fn close_everyone(mut self, fault: Fault) {
        for socket in self.take_sockets() {
            self.context.closer.close(socket, Some(fault));
        }
    }

    fn take_sockets(&mut self) -> Vec<Socket> {
        let ids: Vec<_> = self.connections.ids().collect();
        ids.into_iter().filter_map(|id| self.connections.remove(id)).chain(self.joining.take()).collect()
    }

    /// Returns the time on the room's clock, in milliseconds.
    fn now(&self) -> f64 {
        self.opened.elapsed().as_secs_f64() * 1000.0
    }

    fn next_wake(&self) -> Instant {
        self.opened + Duration::from_secs_f64(self.room.next_wake() / 1000.0)
    }

    fn must_end(&self) -> bool {
        self.world.as_ref().is_some_and(OpenWorld::is_deleted)
            || self.awaited_runs.as_ref().is_some_and(AwaitedRuns::is_empty)
    }

    fn status(&self) -> RoomStatus {
        RoomStatus {
            occupancy: self.room.occupancy(),
            clients: self.connections.ids().len(),
            tick_hz: self.room.loop_hz(),
        }
    }

    /// Updates the table if the room's status has changed. Returns false if the room is empty, and so must end.
    fn report_status(&mut self) -> bool {
        let status = self.status();
        self.reported.replace(status) == Some(status) || self.context.relay.table.update(&self.key, status, 0)
    }

    /// Lets a visitor in or turns them away. Returns false if the room is then empty, and so must end.
    fn admit(&mut self, Visitor { socket, request, level, .. }: Visitor) -> bool {
        // Someone may have left a moment ago, and so freed a seat.
        self.read();
        self.last_id += 1;
        let id = self.last_id;
        let source = self.address_hasher.hash_one(socket.peer.address);
        self.joining = Some(socket);
        let joined = if self.is_stale_quick_match(&request) {
            Err(Fault(CloseCode::Full, ""))
        } else {
            self.room.join(Arrival { id, request: &request, fresh_token: secret(), source }, self.now())
        };
        let socket = self.joining.take().expect("it was just put there");
        let is_in_use = self.context.relay.table.update(&self.key, self.status(), 1);
        self.reported = None;
        match joined {
            Ok(replaced) => {
                if let Some(replaced) = replaced {
                    self.close(replaced, Some(Fault::REPLACED));
                }
                self.connections.add(id, socket);
                self.connections.send_fallbacks(id, &self.fallbacks.borrow());
                self.apply_request(id, &request, level);
            }
            Err(Fault(CloseCode::Full, _)) if is_public(&self.key.name) && !request.spectate => {
                (self.context.rematch)(socket, request);
            }
            Err(fault) => self.context.closer.close(socket, Some(fault)),
        }
        is_in_use
    }

    /// Whether matchmaking chose this room before it knew that play had begun, or that the waiting player had gone.
    fn is_stale_quick_match(&self, request: &JoinRequest) -> bool {
        self.room.occupancy().is_closed_to_newcomers
            && request.room.is_none()
            && !request.spectate
            && !self.room.keeps_seat_for(request.token.as_deref())
    }

    /// Applies the level that a new player chose, and makes them the world's owner if they have created it or have its key.
    fn apply_request(&mut self, id: ConnectionId, request: &JoinRequest, level: Option<Level>) {
        if request.chooses_level
            && let Some(level) = level
        {
            self.room.choose_level(id, level, self.context.new_seed());
        }
        if !request.spectate
            && let Some(world) = &mut self.world
            && (world.new_key.is_some() || world.is_owned_by(request.key.as_deref()))
        {
            self.room.grant_owner(id, world.new_key.take());
        }
    }

    /// Gives the room every message that has arrived, and closes the connections that have ended.
    fn read(&mut self) {
        let mut received = 0;
        self.connections.read(|id, bytes, arrived| {
            received += bytes.len() as u64;
            self.room.receive(id, bytes, (arrived - self.opened).as_secs_f64() * 1000.0)
        });
        self.context.metrics.received_bytes.inc_by(received);
        for id in self.room.take_kicked() {
            self.close(id, Some(KICKED));
        }
        for id in self.room.take_departed() {
            self.close(id, None);
        }
        self.close_ended();
    }

    /// Does the work of one wake-up: it reads, steps the ticks that are due, and sends each page one message.
    fn advance(&mut self) {
        self.read();
        let metrics = &self.context.metrics;
        let (began, first_tick) = (self.now(), self.room.state().tick);
        let mut sent = 0;
        self.room.advance(began, &mut |id, bytes| {
            self.connections.write(id, bytes);
            sent += bytes.len() as u64;
        });
        metrics.sent_bytes.inc_by(sent);
        let ticks = self.room.state().tick - first_tick;
        metrics.ticks.inc_by(ticks.into());
        if ticks > 0 {
            metrics.tick_seconds.observe((self.now() - began) / 1000.0 / f64::from(ticks));
        }
        self.handle_events();
        self.connections.ping();
        self.close_ended();
        self.send_changed_fallbacks();
        if !G::LASTS && self.context.relay.table.is_draining() {
            self.drain();
        }
    }

    /// Passes what has happened in the room to the metrics and to storage.
    fn handle_events(&mut self) {
        let RoomContext { relay, metrics, .. } = self.context;
        let events = self.room.take_events();
        metrics.warps.inc_by(events.warps);
        metrics.desyncs.inc_by(events.desyncs);
        if let Some(world) = &self.world {
            world.queue_changes(self.room.save(), events.lock);
            self.room.set_unsaved(relay.storage.worlds.is_stuck());
        }
        // A score counts only in a room of the usual size, because in a room of one anybody could outlast everybody.
        let is_ranked = G::RANKS_TIMES || self.room.state().inputs.len() == usize::from(G::SEATS.grant(None));
        if is_ranked {
            for result in events.results {
                relay.storage.leaderboards.enter(
                    &relay.games[self.key.game],
                    self.room.level().map(Level::spec),
                    result,
                );
            }
        }
    }

    fn send_changed_fallbacks(&mut self) {
        if self.fallbacks.has_changed().unwrap_or(false) {
            let fallbacks = self.fallbacks.borrow_and_update().clone();
            for id in Vec::from_iter(self.connections.ids()) {
                self.connections.send_fallbacks(id, &fallbacks);
            }
        }
    }

    /// In a public room, redirects each player whose run has ended. In any other room the players are friends, so they
    /// stay together until the last run has ended.
    fn drain(&mut self) {
        let awaited = self.awaited_runs.get_or_insert_with(|| AwaitedRuns::new(self.room.active_runs()));
        awaited.update(&Vec::from_iter(self.room.active_runs()), Instant::now());
        if !is_public(&self.key.name) {
            return;
        }
        let finished: Vec<_> = self.room.seated().filter(|(_, seat)| !awaited.contains(*seat)).collect();
        for (id, _) in finished {
            if let Some(socket) = self.connections.remove(id) {
                self.context.closer.redirect_to_others(socket, &Referral::Rematch, RESTARTING);
            }
            self.room.leave(id, self.now());
        }
    }

    fn close_ended(&mut self) {
        for (id, fault) in self.connections.take_ended() {
            self.close(id, fault);
        }
    }

    fn close(&mut self, id: ConnectionId, fault: Option<Fault>) {
        let Some(socket) = self.connections.remove(id) else { return };
        self.context.closer.close(socket, fault);
        self.room.leave(id, self.now());
    }
}

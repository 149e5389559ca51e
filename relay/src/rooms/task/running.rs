//! An open room's loop: it takes visitors in, reads their messages, steps the game and sends the result.

use super::{context::RoomContext, draining::AwaitedRuns, opening::Opened, parking::Parked};
use crate::{
    cluster::Referral,
    net::{connections::Connections, socket::Socket},
    results::MatchResult,
    room_names::{is_private, is_public},
    rooms::{
        faults::RESTARTING,
        table::{Arrivals, RoomKey, RoomStatus, Visitor},
    },
    storage::worlds::OpenWorld,
};
use std::{
    convert::Infallible,
    future::poll_fn,
    ops::ControlFlow::{self, Break, Continue},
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
    driver::{ConnectionId, Fault, KICKED, Room},
};

/// A spectator cannot open a room. So when a room moves to another relay, its players are redirected this much sooner.
const PLAYERS_HEAD_START: Duration = Duration::from_secs(1);

/// Why a room has stopped running.
pub enum Ending {
    /// It is a private room that has emptied.
    Parked,
    Closed,
}

pub struct RoomTask<'a, G: Game> {
    pub(super) key: RoomKey,
    pub(super) context: &'a RoomContext,
    pub(super) room: Room<G>,
    pub(super) world: Option<OpenWorld>,
    opened: Instant,
    pub(super) connections: Connections,
    pub(super) last_id: ConnectionId,
    /// Holds a visitor's socket while the rules seat them, so that they too are told if the rules panic.
    pub(super) joining: Option<Socket>,
    /// The addresses that this room's pages should try if they lose this relay.
    pub(super) fallbacks: watch::Receiver<String>,
    /// The status that the table was last given.
    reported: Option<RoomStatus>,
    /// This is set once the relay is draining.
    awaited_runs: Option<AwaitedRuns>,
}

impl<'a, G: Game> RoomTask<'a, G> {
    pub fn new(key: RoomKey, Opened { room, world, clock }: Opened<G>, context: &'a RoomContext) -> Self {
        Self {
            key,
            context,
            room,
            world,
            opened: clock,
            connections: Connections::default(),
            last_id: 0,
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
    pub async fn run(&mut self, first_visitor: Visitor, arrivals: &mut Arrivals) -> Ending {
        let Break(ending) = self.serve(first_visitor, arrivals).await;
        self.room.finish_all();
        self.handle_events();
        ending
    }

    async fn serve(
        &mut self,
        first_visitor: Visitor,
        arrivals: &mut Arrivals,
    ) -> ControlFlow<Ending, Infallible> {
        unconstrained(async { self.admit(first_visitor) }).await?;
        let mut timer = pin!(sleep_until(self.next_wake()));
        loop {
            tokio::select! {
                () = &mut timer => {
                    unconstrained(async { self.advance() }).await;
                    consume_budget().await;
                    timer.as_mut().reset(self.next_wake());
                    if self.must_end() {
                        return Break(Ending::Closed);
                    }
                    self.report_status(0)?;
                }
                () = poll_fn(|context| self.connections.poll_readable(context)), if self.room.wakes_on_message() => {
                    unconstrained(async { self.read() }).await;
                    consume_budget().await;
                }
                visitor = arrivals.recv() => {
                    // The table closes the channel when the relay stops, or when another relay has the room's name.
                    let Some(visitor) = visitor else { return Break(Ending::Closed) };
                    unconstrained(async { self.admit(*visitor) }).await?;
                }
            }
            // What has just arrived may have given the room work to do sooner.
            if self.room.wakes_on_message() && self.next_wake() < timer.deadline() {
                timer.as_mut().reset(self.next_wake());
            }
        }
    }

    /// Drops all of an empty room but what it needs to be opened again.
    pub fn park(self) -> Parked {
        let level = self.room.level().map(|level| level.spec().clone());
        Parked { session: self.room.into_session(), level, clock: self.opened }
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
    pub(super) fn now(&self) -> f64 {
        self.opened.elapsed().as_secs_f64() * 1000.0
    }

    fn next_wake(&self) -> Instant {
        self.opened + Duration::from_secs_f64(self.room.next_wake() / 1000.0)
    }

    fn must_end(&self) -> bool {
        self.world.as_ref().is_some_and(OpenWorld::is_deleted)
            || self.awaited_runs.as_ref().is_some_and(AwaitedRuns::is_empty)
    }

    /// A private world needs no parking, because it is stored.
    fn status(&self) -> RoomStatus {
        let occupancy = self.room.occupancy();
        let is_empty = occupancy.players + occupancy.spectators == 0;
        if is_empty && !G::LASTS && is_private(&self.key.name) && !self.context.relay.table.is_draining() {
            return RoomStatus { parked_at: Some(Instant::now()), ..RoomStatus::default() };
        }
        RoomStatus {
            occupancy,
            clients: self.connections.ids().len(),
            tick_hz: self.room.loop_hz(),
            parked_at: None,
        }
    }

    /// Tells the table the room's status, which now includes `arrived` more of its visitors. It breaks if the room is empty.
    pub(super) fn report_status(&mut self, arrived: usize) -> ControlFlow<Ending> {
        let status = self.status();
        let is_news = self.reported.replace(status) != Some(status) || arrived > 0;
        if is_news && !self.context.relay.table.update(&self.key, status, arrived) {
            Break(Ending::Closed)
        } else if status.parked_at.is_some() {
            Break(Ending::Parked)
        } else {
            Continue(())
        }
    }

    /// Gives the room every message that has arrived, and closes the connections that have ended.
    pub(super) fn read(&mut self) {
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

    /// Passes what has happened in the room to the metrics, to storage and to the host.
    fn handle_events(&mut self) {
        let RoomContext { relay, metrics, results, .. } = self.context;
        let events = self.room.take_events();
        metrics.warps.inc_by(events.warps);
        metrics.desyncs.inc_by(events.desyncs);
        if let Some(world) = &self.world {
            world.queue_changes(self.room.save(), events.lock);
            self.room.set_unsaved(relay.storage.worlds.is_stuck());
        }
        if results.are_wanted() {
            for players in events.matches {
                let level = self.room.level().map(|level| level.spec().id());
                results.report(MatchResult::new(G::NAME, &self.key.name, level, players));
            }
        }
        // A score counts only in a room of the usual size, because in a room of one anybody could outlast everybody.
        let is_ranked = G::RANKS_TIMES || self.room.state().inputs.len() == usize::from(G::SEATS.grant(None));
        if is_ranked {
            for result in events.runs {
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

    pub(super) fn close(&mut self, id: ConnectionId, fault: Option<Fault>) {
        let Some(socket) = self.connections.remove(id) else { return };
        self.context.closer.close(socket, fault);
        self.room.leave(id, self.now());
    }
}

//! The authoritative room: bytes and time go in, bytes come out.
//!
//! It wakes once a beat, steps that beat's ticks together, and sends each member one message.
//! Times are milliseconds on any clock that never runs backwards.

mod chat;
mod inputs;
mod levels;
mod member;
mod persistence;
mod seating;
mod turning;

pub use crate::session::rate_limiter::{Rate, RateLimiter};
pub use chat::KICKED;
pub use turning::READY_LIMIT_MS;

use crate::{
    Game, Level, Seat, Setup, Standing,
    api::state::{Change, GameState, tick_ms, ticks_per_batch},
    api::turns::{TurnRules, takes_turns},
    protocol::{
        ClientMessage, CloseCode, Fault, JoinRequest, MAX_CLIENT_MESSAGE_BYTES, ServerMessage, encode, whole,
    },
    replication::{Events, Replicator, ReplicatorOf, roams},
    session::text::{NAME_LENGTH, TextCleaner},
};
use chat::Talk;
use member::{Flow, Member};
use seating::{Seating, name_for};
use turning::Turning;

/// A room that wakes later than this lets the lost time go.
const MAX_CATCH_UP_MS: f64 = 1000.0;
/// In real time, and in a game of turns, where each costs far less.
const MAX_SPECTATORS: [usize; 2] = [256, 2000];
/// A token of a page's own making must be at least as hard to guess as the room's.
const LEAST_TOKEN_BYTES: usize = 32;
/// A page sends 20 a second; this leaves room for the rush after a stall.
const MESSAGES: Rate = Rate { burst: 600, interval_ms: 1000.0 / 300.0 };
const COMMANDS: Rate = Rate { burst: 8, interval_ms: 50.0 };
/// Only a driver that never takes the news gets this far.
const MAX_UNTAKEN_FINISHES: usize = 4096;

/// Names a connection. The driver chooses it.
pub type ConnectionId = u64;

/// A visitor at the door.
pub struct Arrival<'a> {
    /// Not in use in this room.
    pub id: ConnectionId,
    /// What they asked for.
    pub request: &'a JoinRequest,
    /// Unguessable. It becomes theirs if they get a new seat.
    pub fresh_token: String,
    /// Stands for their address, so that the chat limit survives a rejoin.
    pub source: u64,
}

/// How full a room is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occupancy {
    /// People with a seat, those who are away included.
    pub players: usize,
    /// Those of them whose page is there to be seen, and whose go is running.
    pub active: usize,
    /// Those of them whose connection is lost.
    pub away: usize,
    /// All seats.
    pub seats: usize,
    /// Connections with no seat.
    pub spectators: usize,
    /// Whether someone who sat down now would have a long wait before they could play.
    pub is_closed_to_newcomers: bool,
}

/// One go of one person, as the room scored it.
#[derive(Clone, Debug, PartialEq)]
pub struct RunResult {
    /// The person's.
    pub name: String,
    /// At its end.
    pub standing: Standing,
}

/// What a driver may record.
#[derive(Debug, Default)]
pub struct RoomEvents {
    /// As pages report them.
    pub warps: u64,
    /// As pages report them.
    pub desyncs: u64,
    /// Bots are never here.
    pub results: Vec<RunResult>,
    /// An owner has made the world read-only, or opened it.
    pub lock: Option<bool>,
}

/// One running game.
pub struct Room<G: Game> {
    name: String,
    cleaner: TextCleaner,
    world: GameState<G>,
    level: Option<Level>,
    feed: ReplicatorOf<G>,
    seating: Seating<G>,
    /// In order of id.
    members: Vec<Member<G>>,
    /// The members who have said that they are leaving, until the driver takes them.
    departed: Vec<ConnectionId>,
    /// Where each member's is put together.
    message: Vec<u8>,
    /// Applied before the next tick.
    changes: Vec<Change<G>>,
    talk: Talk,
    turning: Turning<G>,
    /// The mover as of the last tick.
    turn_of: Option<Seat>,
    /// The time of tick 0.
    epoch: f64,
    tick_spacing_ms: f64,
    events: Events<G>,
    news: RoomEvents,
    is_locked: bool,
    is_unsaved: bool,
    /// The time and tick at which the loop's rate was last measured, and that rate.
    pace: (f64, u32, Option<f64>),
}

impl<G: Game> Room<G> {
    /// A room whose tick 0 is `now`.
    pub fn new(name: &str, setup: &Setup, cleaner: TextCleaner, now: f64) -> Self {
        let level = setup.level::<G>();
        Self {
            name: name.to_owned(),
            cleaner,
            world: GameState::new(&setup.clone().on(level.clone())),
            level,
            feed: ReplicatorOf::<G>::default(),
            seating: Seating::new(setup.seats().len() as u16),
            members: Vec::new(),
            departed: Vec::new(),
            message: Vec::new(),
            changes: Vec::new(),
            talk: Talk::default(),
            turning: Turning::new(now),
            turn_of: None,
            epoch: now,
            tick_spacing_ms: 0.0,
            events: Vec::new(),
            news: RoomEvents::default(),
            is_locked: false,
            is_unsaved: false,
            pace: (now, 0, None),
        }
    }

    /// The world as of the last beat.
    pub fn state(&self) -> &GameState<G> {
        &self.world
    }

    /// For tests that stage a scene. Pages see the change only in their next snapshot.
    pub fn state_mut(&mut self) -> &mut GameState<G> {
        &mut self.world
    }

    /// How full it is.
    pub fn occupancy(&self) -> Occupancy {
        let present =
            self.members.iter().filter(|member| matches!(member.flow, Flow::Following | Flow::NeedsSnapshot));
        Occupancy {
            active: present
                .filter(|member| self.seating.get(member.seat).is_some_and(|sitter| !sitter.is_scored))
                .count(),
            players: self.seating.sitters().count(),
            away: self.seating.sitters().filter(|(_, sitter)| sitter.away_since.is_some()).count(),
            seats: self.world.inputs.len(),
            spectators: self.members.iter().filter(|member| member.seat.is_none()).count(),
            is_closed_to_newcomers: self.world.game.is_closed_to_newcomers()
                || takes_turns::<G>()
                    && self.seating.sitters().any(|(_, holder)| holder.away_since.is_some()),
        }
    }

    /// The seats whose go is running, in rising order. To wait for an opponent is no go.
    pub fn active_runs(&self) -> impl Iterator<Item = Seat> {
        let is_on = !takes_turns::<G>() || self.turn_of.is_some();
        self.seating.sitters().filter(move |(_, sitter)| is_on && !sitter.is_scored).map(|(seat, _)| seat)
    }

    /// The connections that have a seat.
    pub fn seated(&self) -> impl Iterator<Item = (ConnectionId, Seat)> {
        self.members.iter().filter_map(|member| Some((member.id, member.seat?)))
    }

    /// The ticks of the last second, which are fewer than the game's when the room is overloaded.
    pub fn loop_hz(&self) -> Option<f64> {
        self.pace.2
    }

    /// When [`advance`](Self::advance) next has work.
    pub fn next_wake(&self) -> f64 {
        if takes_turns::<G>() {
            return self.turning.wake_at;
        }
        self.epoch
            + f64::from((self.world.tick + 1).next_multiple_of(ticks_per_batch::<G>())) * tick_ms::<G>()
    }

    /// Whether a message can bring [`next_wake`](Self::next_wake) forward. If so, the driver delivers each message as it
    /// arrives. If not, it may leave them until the next wake-up, which is cheaper.
    pub fn wakes_on_message(&self) -> bool {
        takes_turns::<G>()
    }

    /// The length of its longest queue, for tests.
    pub fn queued(&self) -> usize {
        let inputs = self.seating.sitters().map(|(_, sitter)| sitter.inputs.queued());
        inputs
            .chain(self.members.iter().map(Member::queued))
            .fold(self.changes.len().max(self.feed.queued()), usize::max)
    }

    /// Whether a token would take a seat back.
    pub fn keeps_seat_for(&self, token: Option<&str>) -> bool {
        token.and_then(|token| self.seating.seat_of(token)).is_some()
    }

    /// Lets a visitor in. If their token took a seat from a live connection, returns it, for the driver to close.
    pub fn join(&mut self, arrival: Arrival, now: f64) -> Result<Option<ConnectionId>, Fault> {
        self.let_lost_time_go(now);
        let Arrival { id, request, fresh_token, source } = arrival;
        let kept = request.token.as_ref().and_then(|token| self.seating.seat_of(token));
        let kept = kept.filter(|_| !request.spectate);
        if kept.is_none() && self.is_banned(request, source) {
            return Err(KICKED);
        }
        let holder = self.members.iter().find(|member| kept.is_some() && member.seat == kept);
        let replaced = holder.map(|member| member.id);
        if let Some(replaced) = replaced {
            self.remove(replaced, now);
        }

        let mut member = Member::new(id, kept, self.free_name(request), source);
        member.asked_name = self.cleaner.clean(&request.name, NAME_LENGTH);
        if request.spectate && self.occupancy().spectators >= MAX_SPECTATORS[usize::from(takes_turns::<G>())]
        {
            return Err(Fault(CloseCode::Full, "the room has all the spectators that it can take"));
        } else if !request.spectate && kept.is_none() {
            let own_token = request.token.clone().filter(|token| token.len() >= LEAST_TOKEN_BYTES);
            let tokens = [fresh_token].into_iter().chain(own_token).collect();
            let seat = self.seating.sit(member.name.clone(), tokens, !request.unranked, now);
            member.seat = Some(seat.ok_or(Fault(CloseCode::Full, "every seat in the room is taken"))?);
            self.changes.extend(member.seat.map(Change::Join));
        }

        let mut token = None;
        if let Some((seat, sitter)) = member.seat.zip(self.seating.get_mut(member.seat)) {
            sitter.release_controls();
            sitter.away_since = None;
            (member.name, token) = (sitter.name.clone(), sitter.tokens.first().cloned());
            let seated = ServerMessage::Seated(sitter.person(seat));
            self.tell_followers(&seated);
        }
        let (room, name) = (self.name.clone(), member.name.clone());
        member.tell(&encode(&ServerMessage::Welcome { room, name, seat: member.seat, token }));
        self.greet(&mut member);
        member.level = self.level_notice();
        member.resync(request.stamp, now - self.epoch);
        let index = self.members.partition_point(|other| other.id < id);
        self.members.insert(index, member);
        if G::LASTS {
            self.grant_access(index, None);
        }
        Ok(replaced)
    }

    /// A connection has ended. Its seat is kept for a while.
    pub fn leave(&mut self, id: ConnectionId, now: f64) {
        self.turning.wake_soon(now);
        let seat = self.remove(id, now).and_then(|member| member.seat);
        if let Some((seat, sitter)) = seat.zip(self.seating.get_mut(seat)) {
            sitter.release_controls();
            sitter.away_since = Some(now);
            let away = ServerMessage::Seated(sitter.person(seat));
            self.tell_followers(&away);
        }
    }

    /// The connections that have said that they are leaving since the last call, for the driver to close.
    pub fn take_departed(&mut self) -> Vec<ConnectionId> {
        std::mem::take(&mut self.departed)
    }

    /// Takes one message. On a fault the driver closes that connection, and calls [`leave`](Self::leave).
    pub fn receive(&mut self, id: ConnectionId, bytes: &[u8], now: f64) -> Result<(), Fault> {
        self.let_lost_time_go(now);
        let Some(index) = self.index_of(id) else { return Ok(()) };
        let member = &mut self.members[index];
        if bytes.len() > MAX_CLIENT_MESSAGE_BYTES {
            return Err(Fault::OVERSIZED);
        } else if !member.messages.spend(MESSAGES, now) {
            return Err(Fault(CloseCode::Flooding, "more than 300 messages a second"));
        }
        let sitter = self.seating.get_mut(member.seat);
        match whole::<ClientMessage<G>>(bytes)? {
            ClientMessage::Movement { stamp, confirmed, reports } => {
                member.report(stamp, confirmed, now - self.epoch);
                if let Some(seat) = member.seat {
                    self.feed.hear(seat, reports, self.world.tick);
                }
            }
            ClientMessage::Lock(is_locked) if G::LASTS && member.commands.spend(COMMANDS, now) => {
                self.lock(index, is_locked)
            }
            ClientMessage::OwnerAction(rule) if member.commands.spend(COMMANDS, now) => {
                self.obey(index, rule, now)
            }
            ClientMessage::Lock(_) | ClientMessage::OwnerAction(_) => {}
            ClientMessage::Move { tick_low_byte, play } => {
                self.hear_turn(index, tick_low_byte, Some(play), now)
            }
            ClientMessage::Shown { tick_low_byte } => self.hear_turn(index, tick_low_byte, None, now),
            ClientMessage::Inputs { stamp, confirmed, inputs } => {
                member.report(stamp, confirmed, now - self.epoch);
                let Some(sitter) = sitter.filter(|_| !roams::<G>() && !takes_turns::<G>()) else {
                    return Ok(());
                };
                sitter.heard_at = now;
                for (after, input) in inputs {
                    sitter.inputs.push(confirmed.saturating_add(after.into()), input, self.world.tick);
                }
            }
            ClientMessage::Command(command) => {
                let seat = member.seat.filter(|_| member.commands.spend(COMMANDS, now));
                self.changes.extend(seat.map(|seat| Change::Command(seat, command)));
            }
            ClientMessage::Chat(text) => self.chat(index, &text, now),
            ClientMessage::Resync { stamp } => member.resync(stamp, now - self.epoch),
            ClientMessage::Leave => self.depart(id, now),
            ClientMessage::Warped => self.news.warps += 1,
            ClientMessage::Desynced => self.news.desyncs += 1,
            ClientMessage::Pause => {
                member.flow = Flow::Hidden;
                sitter.into_iter().for_each(seating::SeatHolder::release_controls);
            }
        }
        Ok(())
    }

    /// Runs every beat that is due, and hands each outgoing message to `send`.
    pub fn advance(&mut self, now: f64, send: &mut dyn FnMut(ConnectionId, &[u8])) {
        if let Some(rules) = TurnRules::OF {
            return self.take_turn(rules, now, send);
        }
        self.let_lost_time_go(now);
        let (beat, before) = (ticks_per_batch::<G>(), self.world.tick);
        while self.next_wake() + f64::from(self.world.tick % beat) * self.tick_spacing_ms <= now {
            if self.world.tick.is_multiple_of(beat) {
                self.begin_beat(now);
            }
            self.step(now);
            if self.world.tick.is_multiple_of(beat) {
                self.end_beat(now, send);
            }
        }
        let (since, ticks) = (now - self.pace.0, self.world.tick - self.pace.1);
        if since >= 1000.0 && self.world.tick > before {
            self.pace = (now, self.world.tick, Some(f64::from(ticks) * 1000.0 / since));
        }
    }

    /// Steps a beat's ticks a tick's time apart, not at once. A room in a page does this, so that no one
    /// frame pays for them all.
    pub fn spread_ticks(&mut self) {
        self.tick_spacing_ms = tick_ms::<G>();
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> RoomEvents {
        std::mem::take(&mut self.news)
    }

    /// Puts every running go into the news as it stands, for a room that is about to close.
    pub fn finish_all(&mut self) {
        self.score(true);
    }

    /// Comes before anything is timed on the room's clock, which it moves. A room of turns is woken instead.
    fn let_lost_time_go(&mut self, now: f64) {
        if takes_turns::<G>() {
            return self.turning.wake_soon(now);
        }
        let overdue = now - self.next_wake();
        if overdue > MAX_CATCH_UP_MS {
            self.epoch += overdue - 0.5;
        }
    }

    fn depart(&mut self, id: ConnectionId, now: f64) {
        let seat = self.remove(id, now).and_then(|member| member.seat);
        if let Some(sitter) = self.seating.get_mut(seat) {
            sitter.give_up();
        }
        self.departed.push(id);
    }

    fn begin_beat(&mut self, now: f64) {
        while let Some((seat, mut sitter)) = self.seating.expire(now) {
            // Someone who leaves before their join is stepped has not earned the standing of the bot in their seat.
            if !self.changes.iter().any(|change| matches!(change, Change::Join(joined) if *joined == seat)) {
                self.news.results.extend(sitter.score(self.world.game.standing(seat), true));
            }
            self.changes.push(Change::Leave(seat));
            self.tell_followers(&ServerMessage::Left(seat));
            self.pass_on_from(seat);
        }
        self.feed.begin();
    }

    fn end_beat(&mut self, now: f64, send: &mut dyn FnMut(ConnectionId, &[u8])) {
        self.feed.finish(&self.world);
        self.score(false);
        let clock = (now - self.epoch, self.loop_hz().unwrap_or(0.0).round() as u8);
        for member in &mut self.members {
            member.flush((&self.world, &mut self.feed, &self.seating), clock, true, &mut self.message, send);
        }
    }

    fn step(&mut self, now: f64) {
        for (seat, sitter) in self.seating.sitters_mut() {
            let input = sitter.input(self.world.tick + 1, now);
            if self.world.input(seat) != Some(input) {
                self.changes.push(Change::Input(seat, input));
            }
        }
        self.step_world();
    }

    fn step_world(&mut self) {
        for change in self.changes.drain(..) {
            self.feed.record(&self.world, &change);
            self.world.apply(&change);
        }
        self.world.step(&mut self.events);
        self.feed.stepped(&mut self.world);
        self.events.clear();
    }

    fn score(&mut self, is_closing: bool) {
        // A seat whose join is still to come holds a bot's standing.
        for (seat, sitter) in self.seating.sitters_mut().filter(|(seat, _)| self.world.input(*seat).is_some())
        {
            self.news.results.extend(sitter.score(self.world.game.standing(seat), is_closing));
        }
        self.news.results.truncate(MAX_UNTAKEN_FINISHES);
    }

    /// The others learn who is here from their next snapshot. A hidden tab that waits for an opponent is told, though.
    fn tell_followers(&mut self, notice: &ServerMessage) {
        let notice = encode(notice);
        let is_told = |flow| flow == Flow::Following || takes_turns::<G>() && flow == Flow::Hidden;
        for member in self.members.iter_mut().filter(|member| is_told(member.flow)) {
            member.tell(&notice);
        }
    }

    fn free_name(&self, request: &JoinRequest) -> String {
        let seated = self.seating.sitters().map(|(_, sitter)| sitter.name.as_str());
        // A player's name is not held up by their own preview of the room, which may not have closed yet.
        let watching = self.members.iter().filter(|member| request.spectate && member.seat.is_none());
        let taken: Vec<&str> = seated.chain(watching.map(|member| member.name.as_str())).collect();
        name_for(self.cleaner, &request.name, request.spectate, &taken)
    }

    fn index_of(&self, id: ConnectionId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.id).ok()
    }

    fn remove(&mut self, id: ConnectionId, now: f64) -> Option<Member<G>> {
        let member = self.members.remove(self.index_of(id)?);
        self.see_off(&member, now);
        Some(member)
    }
}

//! One connection to a room, and the flow control that decides what it is sent next.

use super::{ConnectionId, stamps::Stamps, waiting::Waiting};
use crate::{
    api::{Game, GameState, Lobby, Mode},
    protocol::{ServerMessage, append, encode},
    replication::Viewer,
    session::{Member, Rate, RateLimiter, Session},
    simulation::Simulation,
};

/// A client that has not acknowledged this many seconds of batches gets no more until it has, so no backlog builds.
const MAX_UNCONFIRMED_SECONDS: u32 = 4;
const SNAPSHOTS: Rate = Rate { burst: 2, interval_ms: 500.0 };
/// Messages that are queued past this size are dropped, and a snapshot then brings the list of people up to date.
const MAX_PENDING_BYTES: usize = 32 * 1024;

/// Which part of the game a connection is being sent.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    /// It gets a snapshot as soon as the rate limit allows.
    NeedsSnapshot,
    /// It gets every batch.
    Following,
    /// Its tab is hidden. It is sent no batches until it asks for a snapshot.
    Hidden,
    /// It is too far behind. It gets a snapshot once it has acknowledged this tick.
    Behind { last_sent: u32 },
}

pub struct Connection {
    pub id: ConnectionId,
    pub member: Member,
    /// See [`Viewer::slot`].
    pub slot: usize,
    /// See [`JoinRequest::page`](crate::protocol::JoinRequest::page).
    pub page: Option<u64>,
    pub message_limiter: RateLimiter,
    pub command_limiter: RateLimiter,
    pub batch_limiter: RateLimiter,
    /// The number of the first request that was over that limit, until it has come again.
    pub refused_request: Option<u32>,
    /// This is set while its player watches a match that is closed to newcomers.
    pub waiting: Option<Box<Waiting>>,
    snapshot_limiter: RateLimiter,
    flow: Flow,
    /// Whether the level must be sent before the next snapshot.
    needs_level: bool,
    /// The last tick that the client has acknowledged.
    confirmed: u32,
    stamps: Stamps,
    /// Encoded messages that go out with the next send.
    pending: Vec<u8>,
}

/// What every connection's message of one wake-up has in common.
#[derive(Clone, Copy)]
pub struct Flush {
    pub now: f64,
    /// The same moment on the room's clock.
    pub room_time: f64,
    pub loop_hz: u8,
    pub has_batch: bool,
}

/// Returns the game's lobby if its pages must be sent that, because they hold only part of the state.
pub fn lobby_to_send<G: Game>(state: &GameState<G>) -> Option<&Lobby> {
    state.game.lobby().filter(|_| matches!(Mode::of::<G>(), Mode::Nearby | Mode::Ghost))
}

impl Connection {
    pub fn new(id: ConnectionId, member: Member, slot: usize) -> Self {
        Self {
            id,
            member,
            slot,
            page: None,
            message_limiter: RateLimiter::default(),
            command_limiter: RateLimiter::default(),
            batch_limiter: RateLimiter::default(),
            refused_request: None,
            waiting: None,
            snapshot_limiter: RateLimiter::default(),
            flow: Flow::NeedsSnapshot,
            needs_level: true,
            confirmed: 0,
            stamps: Stamps::new(),
            pending: Vec::new(),
        }
    }

    pub fn flow(&self) -> Flow {
        self.flow
    }

    pub fn needs_snapshot(&self) -> bool {
        self.flow == Flow::NeedsSnapshot
    }

    /// Whether its page is visible and keeping up.
    pub fn is_visible_and_current(&self) -> bool {
        matches!(self.flow, Flow::Following | Flow::NeedsSnapshot)
    }

    pub fn pending_bytes(&self) -> usize {
        self.pending.len()
    }

    /// Queues a message for the next send.
    pub fn queue(&mut self, message: &ServerMessage) {
        self.queue_encoded(&encode(message));
    }

    pub fn queue_encoded(&mut self, message: &[u8]) {
        if self.pending.len() + message.len() <= MAX_PENDING_BYTES {
            self.pending.extend_from_slice(message);
        } else {
            self.interrupt();
        }
    }

    /// Stops sending it batches, because its tab is hidden.
    pub fn pause(&mut self) {
        self.flow = Flow::Hidden;
    }

    /// Has it start again from a snapshot. The request's time stamp starts its clock sync again too.
    pub fn request_snapshot(&mut self, stamp: u16, room_time: f64) {
        self.flow = Flow::NeedsSnapshot;
        self.stamps.restart(stamp, room_time);
    }

    pub fn note_level_changed(&mut self) {
        self.needs_level = true;
        self.interrupt();
    }

    /// Takes the time stamp and the acknowledged tick that come with a client's inputs.
    pub fn acknowledge(&mut self, stamp: u16, confirmed: u32, room_time: f64) {
        self.confirmed = self.confirmed.max(confirmed);
        match self.flow {
            Flow::Behind { last_sent } if confirmed >= last_sent => self.request_snapshot(stamp, room_time),
            _ => self.stamps.record(stamp, room_time),
        }
    }

    /// Writes this wake-up's message, which may be empty: what is queued, and then a snapshot or a batch.
    pub fn write_message<G: Game>(
        &mut self,
        simulation: &mut Simulation<G>,
        session: &Session,
        flush: Flush,
        out: &mut Vec<u8>,
    ) {
        // The buffer is taken and dropped, so that no connection keeps a large one.
        out.extend(std::mem::take(&mut self.pending));
        let viewer = Viewer { slot: self.slot, seat: self.member.seat };
        let tick = simulation.state().tick;
        match self.flow {
            Flow::NeedsSnapshot if self.snapshot_limiter.spend(SNAPSHOTS, flush.now) => {
                self.write_echo(flush, out);
                if std::mem::take(&mut self.needs_level)
                    && let Some(level) = simulation.level().filter(|_| G::HAS_LEVELS)
                {
                    append(out, &ServerMessage::Level(level.spec().clone()));
                }
                if let Some(lobby) = lobby_to_send(simulation.state()) {
                    append(out, &ServerMessage::Lobby(encode(lobby)));
                }
                let header = ServerMessage::Snapshot { tick, people: session.seating.people() };
                simulation.write_snapshot(viewer, &header, flush.now, out);
                self.flow = Flow::Following;
                self.confirmed = tick;
            }
            Flow::Following => {
                if self.stamps.is_echo_due(flush.room_time) {
                    self.write_echo(flush, out);
                }
                if flush.has_batch {
                    simulation.write_batch(viewer, flush.now, out);
                }
                if tick.saturating_sub(self.confirmed) >= MAX_UNCONFIRMED_SECONDS * G::TICK_HZ {
                    self.flow = Flow::Behind { last_sent: tick };
                }
            }
            Flow::NeedsSnapshot | Flow::Hidden | Flow::Behind { .. } => {}
        }
    }

    fn write_echo(&mut self, flush: Flush, out: &mut Vec<u8>) {
        if let Some(echo) = self.stamps.take_echo(flush.room_time, flush.loop_hz) {
            append(out, &ServerMessage::Clock(echo));
        }
    }

    /// Breaks off a stream of batches. A connection in any other flow will get a snapshot anyway.
    fn interrupt(&mut self) {
        if self.flow == Flow::Following {
            self.flow = Flow::NeedsSnapshot;
        }
    }
}

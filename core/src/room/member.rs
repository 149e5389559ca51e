//! One connection to a room, and what it is sent next.

use super::{ConnectionId, Rate, RateLimiter, seating::Seating};
use crate::{
    Game, Seat,
    api::state::GameState,
    protocol::{Echo, ServerMessage, append, stamp},
    replication::{Replicator, ReplicatorOf},
};

/// A page that has not confirmed this much play gets no more until it has caught up, so no backlog builds.
const MAX_UNCONFIRMED_SECONDS: u32 = 4;
const SNAPSHOTS: Rate = Rate { burst: 2, interval_ms: 500.0 };
const ECHO_INTERVAL_MS: f64 = 400.0;
/// Notices past this in one beat are dropped, and a snapshot brings the list of people up to date.
const MAX_NOTICE_BYTES: usize = 32 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    NeedsSnapshot,
    Following,
    Hidden,
    Behind { last_sent: u32 },
}

pub struct Member<G: Game> {
    pub id: ConnectionId,
    pub seat: Option<Seat>,
    pub name: String,
    /// Before the room made it unique.
    pub asked_name: String,
    pub source: u64,
    pub flow: Flow,
    pub messages: RateLimiter,
    pub commands: RateLimiter,
    pub chat: RateLimiter,
    /// A notice of the level, to go before the next snapshot.
    pub level: Option<Vec<u8>>,
    /// In a game of turns, the last tick that the page has shown.
    pub shown: Option<u32>,
    snapshots: RateLimiter,
    confirmed: u32,
    /// The stamp that took longest since the last echo, and its arrival on the room's clock.
    slowest: Option<(u16, f64)>,
    echoed_at: f64,
    notices: Vec<u8>,
    viewer: <ReplicatorOf<G> as Replicator<G>>::Viewer,
}

impl<G: Game> Member<G> {
    pub fn new(id: ConnectionId, seat: Option<Seat>, name: String, source: u64) -> Self {
        Self {
            id,
            seat,
            name,
            asked_name: String::new(),
            source,
            flow: Flow::NeedsSnapshot,
            messages: RateLimiter::default(),
            commands: RateLimiter::default(),
            chat: RateLimiter::default(),
            level: None,
            shown: None,
            snapshots: RateLimiter::default(),
            confirmed: 0,
            slowest: None,
            echoed_at: f64::MIN,
            notices: Vec::new(),
            viewer: Default::default(),
        }
    }

    /// Queues encoded notices for the next beat.
    pub fn tell(&mut self, notices: &[u8]) {
        if self.notices.len() + notices.len() <= MAX_NOTICE_BYTES {
            self.notices.extend_from_slice(notices);
        } else if self.flow == Flow::Following {
            self.flow = Flow::NeedsSnapshot;
        }
    }

    pub fn queued(&self) -> usize {
        self.notices.len()
    }

    pub fn resync(&mut self, sent: u16, room_ms: f64) {
        self.flow = Flow::NeedsSnapshot;
        self.slowest = Some((sent, room_ms));
    }

    pub fn report(&mut self, sent: u16, confirmed: u32, room_ms: f64) {
        self.confirmed = self.confirmed.max(confirmed);
        if matches!(self.flow, Flow::Behind { last_sent } if confirmed >= last_sent) {
            return self.resync(sent, room_ms);
        }
        // The two clocks differ by an unknown amount, which cancels when two trips are compared.
        let trip = |(sent, arrived): (u16, f64)| stamp(arrived).wrapping_sub(sent);
        if self.slowest.is_none_or(|slowest| trip((sent, room_ms)).wrapping_sub(trip(slowest)) as i16 > 0) {
            self.slowest = Some((sent, room_ms));
        }
    }

    /// Sends this beat's message, if there is anything to say. All members share `out`, so none keeps a large buffer.
    pub fn flush(
        &mut self,
        (world, feed, seating): (&GameState<G>, &mut ReplicatorOf<G>, &Seating<G>),
        (room_ms, loop_hz): (f64, u8),
        has_stepped: bool,
        out: &mut Vec<u8>,
        send: &mut dyn FnMut(ConnectionId, &[u8]),
    ) {
        out.clear();
        out.extend(std::mem::take(&mut self.notices));
        match self.flow {
            Flow::NeedsSnapshot if self.snapshots.spend(SNAPSHOTS, room_ms) => {
                self.echo(room_ms, loop_hz, out);
                out.extend(self.level.take().unwrap_or_default());
                append(out, &ServerMessage::Snapshot { tick: world.tick, people: seating.people() });
                feed.write_snapshot(world, self.seat, &mut self.viewer, out);
                (self.flow, self.confirmed) = (Flow::Following, world.tick);
            }
            Flow::Following => {
                if room_ms - self.echoed_at >= ECHO_INTERVAL_MS {
                    self.echo(room_ms, loop_hz, out);
                }
                if has_stepped {
                    append(out, &ServerMessage::Batch { tick_low_byte: world.tick as u8 });
                    feed.write_batch(world, self.seat, &mut self.viewer, out);
                }
                if world.tick.saturating_sub(self.confirmed) >= MAX_UNCONFIRMED_SECONDS * G::TICK_HZ {
                    self.flow = Flow::Behind { last_sent: world.tick };
                }
            }
            _ => {}
        }
        if !out.is_empty() {
            send(self.id, out);
        }
    }

    fn echo(&mut self, room_ms: f64, loop_hz: u8, out: &mut Vec<u8>) {
        let Some((stamp, arrived)) = self.slowest.take() else { return };
        let echo = Echo { stamp, arrived_ms: arrived as u64, held_ms: (room_ms - arrived) as u16, loop_hz };
        append(out, &ServerMessage::Clock(echo));
        self.echoed_at = room_ms;
    }
}

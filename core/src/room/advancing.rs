//! The room's loop. Each wake-up frees expired seats, steps the simulation, scores runs and sends one message to each
//! connection.

use super::{ConnectionId, Room, connection::Flush};
use crate::{
    api::{Change, Game, Standing},
    protocol::ServerMessage,
    session::{Ranking, RunResult, SeatHolder},
    simulation::{Presence, Progress},
};

/// Results past this many are dropped. Only a driver that never takes the room's events gets this far.
const MAX_UNTAKEN_RESULTS: usize = 4096;

impl<G: Game> Room<G> {
    /// Steps every tick that is due, and hands each outgoing message to `send`.
    pub fn advance(&mut self, now: f64, send: &mut dyn FnMut(ConnectionId, &[u8])) {
        let loop_hz = self.loop_hz().unwrap_or(0.0).round() as u8;
        for _ in 0..self.simulation.wake(now) {
            if self.simulation.is_between_batches() {
                self.free_expired_seats(now);
            }
            let has_batch = match self.simulation.step(&mut self.connections, now) {
                Progress::MidBatch => continue,
                Progress::BatchReady => true,
                Progress::Idle => false,
            };
            if has_batch {
                self.score_runs(false);
            }
            self.flush(Flush { now, room_time: self.room_time(now), loop_hz, has_batch }, send);
        }
    }

    /// Ends every run as it stands, for a room that is about to close. The results go into its events.
    pub fn finish_all(&mut self) {
        self.score_runs(true);
    }

    fn free_expired_seats(&mut self, now: f64) {
        while let Some(mut vacated) = self.session.vacate_expired(now) {
            let seat = vacated.seat;
            // Someone who leaves before their join is applied has not earned the standing of the bot in their seat.
            if !self.simulation.is_joining(seat) {
                let standing = self.state().game.standing(seat);
                self.events.results.extend(score_run::<G>(&mut vacated.holder, standing, true));
            }
            self.simulation.queue(Change::Leave(seat));
            self.simulation.set_presence(seat, Presence::Vacant);
            self.connections.send_to_followers(&ServerMessage::Left(seat));
            if vacated.was_room_owner {
                self.send_moderation_to_all();
            }
        }
    }

    fn score_runs(&mut self, is_cut_short: bool) {
        let state = self.simulation.state();
        for (seat, holder) in self.session.seating.holders_mut() {
            // A seat whose join is still queued holds a bot's standing.
            if state.input(seat).is_some() {
                self.events.results.extend(score_run::<G>(holder, state.game.standing(seat), is_cut_short));
            }
        }
        self.events.results.truncate(MAX_UNTAKEN_RESULTS);
    }

    fn flush(&mut self, flush: Flush, send: &mut dyn FnMut(ConnectionId, &[u8])) {
        // Players are sent to first, so that a crowd of spectators does not delay them.
        for is_player in [true, false] {
            for connection in self.connections.iter_mut() {
                if connection.member.seat.is_some() != is_player {
                    continue;
                }
                self.message.clear();
                connection.write_message(&mut self.simulation, &self.session, flush, &mut self.message);
                if !self.message.is_empty() {
                    send(connection.id, &self.message);
                }
                // Its snapshot was over the rate limit, and a room that is idle must wake again to send it.
                if connection.needs_snapshot() {
                    self.simulation.notice_activity(flush.now);
                }
            }
        }
    }
}

fn score_run<G: Game>(
    holder: &mut SeatHolder,
    standing: Option<Standing>,
    is_cut_short: bool,
) -> Option<RunResult> {
    let ranking = if G::RANKS_TIMES { Ranking::Times } else { Ranking::Scores };
    let standing = holder.run.update(standing, ranking, is_cut_short)?;
    Some(RunResult { name: holder.name.clone(), standing })
}

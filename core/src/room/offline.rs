//! A room that runs in a page, for one person.

use super::{ConnectionId, Room};
use crate::{
    api::{Change, Game, Part, Setup},
    protocol::{ClientMessage, Hello},
    session::{Name, TextCleaner},
    simulation::Presence,
};

const ONLY_CONNECTION: ConnectionId = 0;

/// Plays the game as a relay's [`Room`] does, with the same messages. Its one person has nobody to be told apart from,
/// and no host to be reported to. So it has no admission, roles or scoring, and a page does not download those.
pub struct OfflineRoom<G: Game>(Room<G>);

impl<G: Game> OfflineRoom<G> {
    /// Opens the room. `graphemes` splits text into characters as people see them.
    pub fn new(
        setup: &Setup,
        turn_seconds: Option<u8>,
        graphemes: fn(&str) -> Vec<String>,
        now: f64,
    ) -> Self {
        let mut room = Room::new("offline", setup, TextCleaner { graphemes, skeleton: str::to_owned }, now);
        room.spread_ticks();
        if let Some(seconds) = turn_seconds {
            room.set_turn_seconds(seconds);
        }
        Self(room)
    }

    /// Takes one message from the page's client. The first is its hello.
    pub fn receive(&mut self, bytes: &[u8], now: f64) {
        let room = &mut self.0;
        if room.connections.get(ONLY_CONNECTION).is_none() {
            return self.join(bytes, now);
        }
        match room.decode(ONLY_CONNECTION, bytes, now) {
            Ok(Some(ClientMessage::Rename(typed))) => {
                room.set_name(ONLY_CONNECTION, Name::alone(room.cleaner, &typed))
            }
            Ok(Some(message)) => room.play(ONLY_CONNECTION, message, now),
            Ok(None) | Err(_) => {}
        }
    }

    /// Steps every tick that is due, and hands each message for the client to `send`.
    pub fn advance(&mut self, now: f64, send: &mut dyn FnMut(&[u8])) {
        let room = &mut self.0;
        for _ in 0..room.simulation.wake(now) {
            room.step(now, &mut |_, bytes| send(bytes));
        }
    }

    /// Loads a stored world. Call it before the hello.
    pub fn restore(&mut self, parts: Vec<Part>) -> Result<(), String> {
        self.0.restore(parts, false)
    }

    /// Returns the parts of the world that have changed since the last call.
    pub fn save(&mut self) -> Vec<Part> {
        self.0.save()
    }

    fn join(&mut self, hello: &[u8], now: f64) {
        let Ok((_, request)) = Hello::parse(hello) else { return };
        let room = &mut self.0;
        room.simulation.notice_activity(now);
        let member = room.session.admit_alone(&request, room.cleaner);
        if let Some(seat) = member.seat {
            room.simulation.queue(Change::Join(seat));
            room.simulation.set_presence(seat, Presence::Connected, now);
        }
        room.welcome(ONLY_CONNECTION, member, &request, String::new(), now);
    }
}

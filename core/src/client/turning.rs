//! The client's frame in a game of turns: a move shows at once, and the room is told when the last has been shown.

use super::{Client, Notice};
use crate::{
    Game,
    api::state::Change,
    api::turns::TurnRules,
    protocol::{ClientMessage, stamp},
};

/// The room answers each ping, which is how a page knows that a quiet room is still there.
const PING_MS: f64 = 2000.0;

#[derive(Default)]
pub struct Turning {
    /// The view is still showing a move.
    pub is_busy: bool,
    /// The last tick that the room has been told was shown.
    pub shown: Option<u32>,
    /// When the open turn's time runs out.
    pub deadline: Option<f64>,
    /// The longest that a turn has had left, which is the room's timer.
    pub most_tenths: u16,
    frames: u32,
}

impl<G: Game> Client<G> {
    /// In a game of turns: says whether the view is still showing a move.
    pub fn set_busy(&mut self, is_busy: bool) {
        self.turning.is_busy = is_busy;
    }

    /// In a game of turns: the seconds that the mover has left, once the turn has opened.
    pub fn turn_seconds_left(&self, now: f64) -> Option<f32> {
        let is_guessing =
            self.picture.as_ref().is_some_and(|picture| picture.predicted.tick != picture.confirmed.tick);
        self.turning
            .deadline
            .filter(|_| !is_guessing)
            .map(|deadline| (deadline - now).max(0.0) as f32 / 1000.0)
    }

    /// `controls` gets a count of frames in place of a tick.
    pub(super) fn take_turn(
        &mut self,
        rules: TurnRules<G>,
        now: f64,
        controls: &mut dyn FnMut(&G, u32) -> G::Input,
    ) {
        let Some(picture) = self.picture.as_mut().filter(|_| self.replica.is_some() && !self.is_hidden)
        else {
            return;
        };
        let confirmed = picture.confirmed.tick;
        if std::mem::take(&mut self.is_stale) {
            picture.predicted.clone_from(&picture.confirmed);
        }
        self.turning.frames = self.turning.frames.wrapping_add(1);
        let (tick_low_byte, mut messages) = (confirmed as u8, Vec::new());
        if let Some(seat) = self.seat {
            let play = controls(&picture.predicted.game, self.turning.frames);
            if picture.predicted.tick == confirmed && rules.allows(&picture.predicted.game, seat, play) {
                let mut events = Vec::new();
                picture.predicted.apply(&Change::Move(play));
                picture.predicted.step(&mut events);
                self.effects.sift::<G>(&mut events, confirmed + 1, false, |event| {
                    self.notices.push(Notice::Event(event))
                });
                messages.push(ClientMessage::Move { tick_low_byte, play });
                self.turning.shown = Some(confirmed);
            } else if play != G::Input::default() {
                self.notices.extend((rules.refusal)(&picture.predicted.game, seat, play).map(Notice::Event));
            }
            if !self.turning.is_busy && self.turning.shown.replace(confirmed) != Some(confirmed) {
                messages.push(ClientMessage::Shown { tick_low_byte });
            }
        }
        if now - self.reported_at >= PING_MS {
            self.reported_at = now;
            messages.push(ClientMessage::Inputs { stamp: stamp(now), confirmed, inputs: Vec::new() });
        }
        messages.iter().for_each(|message| self.send(message));
    }
}

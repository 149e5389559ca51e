//! The notices that explain why a game has ended or restarted, when the cause is that someone joined or left.

use super::{BomberView, words};
use warpback_core::Seat;
use warpback_games::bomber::{Bomber, Who};
use warpback_web::{Scene, View};

#[derive(Default)]
pub struct Changes {
    /// Who had each seat in the last frame. The name is kept because the scene no longer has it once a person has
    /// left.
    seats: Option<[(Who, String); 2]>,
    was_in_play: bool,
}

impl Changes {
    /// Compares the seats with the last frame's, and returns a notice if a change needs explaining.
    pub fn explain(&mut self, scene: &Scene<Bomber>) -> Option<String> {
        let (game, lang) = (scene.confirmed(), scene.lang());
        let now = [0, 1].map(|seat| (game.sides[seat].who, scene.name(Seat(seat as u16))));
        let was_in_play =
            std::mem::replace(&mut self.was_in_play, !game.is_waiting() && !game.board.is_over());
        let Some(before) = &mut self.seats else {
            self.seats = Some(now);
            return None;
        };
        let had_person = before.iter().any(|(who, _)| *who == Who::Person);
        let mut sentence = None;
        for (seat, ((was, old_name), (is, name))) in before.iter_mut().zip(now).enumerate() {
            let is_own = scene.seat() == Some(Seat(seat as u16));
            match (std::mem::replace(was, is), is) {
                // Someone who is leaving loses their name in the scene a moment before the game frees their side.
                (Who::Person, Who::Person) if name == BomberView::bot_name(Seat(seat as u16), lang) => {
                    continue;
                }
                (Who::Person, Who::Person) => {}
                _ if is_own => {}
                (Who::Bot(_), Who::Person) if had_person => sentence = Some(words::replaces_bot(&name, lang)),
                (Who::Person, _) if was_in_play => sentence = Some(words::forfeits(old_name, lang)),
                (Who::Person, _) => sentence = Some(words::has_left(old_name, lang)),
                _ => {}
            }
            *old_name = name;
        }
        sentence
    }
}

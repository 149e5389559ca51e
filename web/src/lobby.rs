//! Describes the game's lobby to the page's script, which draws it.

use crate::{
    Scene, View,
    to_js::{notice, object},
};
use warpback_core::{Game, Lobby, Seat, driver::encode};
use wasm_bindgen::JsValue;

/// Remembers what the script was last sent, so that it is sent only changes.
#[derive(Default)]
pub struct LobbyReporter(Vec<u8>);

impl LobbyReporter {
    /// Returns the `lobby` notice of `www/wasm.d.ts`, if the lobby has changed.
    pub fn notice<V: View>(&mut self, scene: &Scene<V::Game>) -> Option<JsValue> {
        let lobby = Some(scene.game().lobby()?).filter(|lobby| !lobby.is_playing());
        let ticks_left =
            lobby.and_then(Lobby::starts_at).map(|at| at.saturating_sub(scene.state.predicted.tick));
        let seconds = ticks_left.map(|ticks| ticks.div_ceil(V::Game::TICK_HZ));
        let shown = encode(&lobby.map(|lobby| (lobby, seconds, scene.people, scene.seat)));
        if shown == self.0 {
            return None;
        }
        self.0 = shown;
        Some(notice("lobby", &[("lobby", &lobby.map(|lobby| describe::<V>(lobby, seconds, scene)))]))
    }
}

fn describe<V: View>(lobby: &Lobby, seconds: Option<u32>, scene: &Scene<V::Game>) -> JsValue {
    let team = |team: u8| {
        let size = scene.seats().filter(|seat| lobby.team(*seat) == team).count();
        object(&[
            ("name", &V::team_name(team, scene.lang())),
            ("colour", &V::team_colour(team).css()),
            ("seats", &size),
        ])
    };
    let person = |seat: Seat| {
        object(&[
            ("name", &scene.name(seat)),
            ("colour", &scene.colour(seat).css()),
            ("team", &lobby.team(seat)),
            ("ready", &lobby.is_ready(seat)),
            ("away", &scene.is_away(seat)),
            ("you", &(scene.seat == Some(seat))),
        ])
    };
    object(&[
        ("teams", &Vec::from_iter((0..lobby.teams()).map(team))),
        ("people", &Vec::from_iter(scene.seats().filter(|seat| scene.person(*seat).is_some()).map(person))),
        ("seconds", &seconds),
    ])
}

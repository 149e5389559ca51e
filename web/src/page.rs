//! One running game in a page: a netcode client, its connection and a view, and the order in which a frame uses them.

use crate::{
    Card, Controls, GameOver, GhostLap, Outbox, Scene, Sound, View,
    connection::{Connection, State},
    gamepads::Gamepads,
    lobby::LobbyReporter,
    options::Options,
    repaint::Repaint,
    scene::{MAX_FRAME_SECONDS, Presentation},
    scoreboard,
    screen::Screen,
    socket::{Dialler, Listener, SocketEvent},
    to_js::{ToJs, as_notice, bytes, notice, object, serialize},
    warp_cue::WarpCue,
};
use warpback_core::{
    Game, Seat, Standing,
    driver::{
        Access, Client, Lag, LobbyAction, Loss, Moderation, Notice, OwnerAction, PeoplePage, PlayerId,
        encode, has_replays, ticks_per_batch,
    },
};
use wasm_bindgen::JsValue;
use web_sys::Window;

/// The parts of a page that do not depend on its game.
pub struct Shell {
    pub window: Window,
    pub screen: Screen,
    pub repaint: Repaint,
    pub controls: Controls,
    pub gamepads: Gamepads,
    pub sound: Sound,
    pub presentation: Presentation,
    pub is_focused: bool,
    /// Notices for the script. They are sent once the page is no longer borrowed, because the script may call back in.
    pub notices: Vec<JsValue>,
}

/// A [`Page`] with its game's type erased, because wasm-bindgen cannot export anything generic. Times are in
/// milliseconds on the page's clock.
pub trait AnyPage {
    fn shell(&mut self) -> &mut Shell;
    /// Runs one animation frame: reads the controls, exchanges messages, predicts and draws.
    fn frame(&mut self, now: f64);
    fn receive(&mut self, event: SocketEvent, now: f64);
    /// Times out a connection attempt, and drops spare sockets. A timer calls this, because a hidden tab gets no frames.
    fn keep_connecting(&mut self, now: f64);
    fn redial(&mut self, now: f64);
    fn set_hidden(&mut self, hidden: bool, now: f64);
    fn set_net(&mut self, lag: Lag, loss: Loss, warp_threshold: f32);
    fn stall_until(&mut self, time: f64);
    /// Returns the ghost's time, or 0 if there is none.
    fn set_ghost_lap(&mut self, lap: JsValue) -> f64;
    fn again(&mut self);
    fn choose(&mut self, index: usize);
    fn leave(&mut self, now: f64);
    fn chat(&mut self, line: String, now: f64);
    fn lock(&mut self, is_locked: bool);
    fn moderate(&mut self, action: OwnerAction);
    fn act_in_lobby(&mut self, action: LobbyAction);
    fn set_options(&mut self, options: String);
    fn rename(&mut self, name: String);
    fn set_ticket(&mut self, ticket: String);
    fn list_people(&mut self, after: Option<PlayerId>);
    fn ask_service(&mut self, request: String);
    /// Returns `Stats` of `www/wasm.d.ts`.
    fn stats(&self) -> JsValue;
    fn take_peak_drift(&mut self) -> f32;
    /// Returns each `Row` of `www/wasm.d.ts`.
    fn scoreboard(&self) -> Vec<JsValue>;
}

pub struct Page<V: View> {
    shell: Shell,
    view: V,
    client: Client<V::Game>,
    connection: Connection<V::Game>,
    warp_cue: WarpCue,
    ghost_lap: Option<GhostLap>,
    options: Options,
    /// The connection state that the script was last sent, so that it is sent only changes.
    reported_state: Option<State>,
    /// The card that the script was last sent, for the same reason.
    reported_card: Option<Card>,
    lobby: LobbyReporter,
    /// The final standing of a run that has ended while the view was still animating the last move.
    deferred_game_over: Option<Standing>,
    has_drawn: bool,
    /// The predicted tick as of the last frame.
    last_tick: Option<u32>,
    last_frame_at: f64,
}

impl<V: View> Page<V> {
    pub fn new(options: Options, window: Window, screen: Screen, listener: Listener, now: f64) -> Self {
        let request = options.request::<V::Game>();
        let mut client = Client::new(request.clone());
        let url = options.text("url");
        let is_offline = url.is_none();
        let dialler = Dialler::new(listener, options.get("redial"));
        let mut connection = Connection::open(url, request, dialler, &mut client, now);
        if V::Game::LASTS {
            connection.restore(options.get("parts"));
        }
        connection.pump(&mut client, now);
        let shell = Shell {
            window,
            screen,
            repaint: Repaint::new(options.flag("veiled"), !client.expects_steady_batches(), now),
            controls: Controls::new(V::BUTTONS, V::LOOKS || V::AIMS),
            gamepads: Gamepads::default(),
            sound: Sound::default(),
            presentation: Presentation::new(&options, is_offline),
            is_focused: false,
            notices: Vec::new(),
        };
        Self {
            shell,
            view: V::default(),
            client,
            connection,
            warp_cue: WarpCue::default(),
            ghost_lap: None,
            options,
            reported_state: None,
            reported_card: None,
            lobby: LobbyReporter::default(),
            deferred_game_over: None,
            has_drawn: false,
            last_tick: None,
            last_frame_at: now,
        }
    }

    /// Sends and receives the messages that are due, and queues notices for the script about what has changed.
    fn exchange(&mut self, now: f64) {
        self.connection.pump(&mut self.client, now);
        let game_over = self.deferred_game_over.take_if(|_| !self.view.is_busy()).map(Notice::GameOver);
        for notice in game_over.into_iter().chain(self.client.take_notices()) {
            self.shell.repaint.stir();
            if let Some(notice) = self.handle_notice(notice) {
                self.shell.notices.push(notice);
            }
        }
        if V::Game::LASTS
            && let Some(parts) = self.connection.save()
            && let Ok(parts) = serialize(&parts)
        {
            self.shell.notices.push(notice("save", &[("parts", &parts)]));
        }
        if has_replays::<V::Game>()
            && let Some(file) = self.connection.take_replay(|| self.options.provenance::<V::Game>())
        {
            self.shell.notices.push(notice("replay", &[("file", &bytes(&file.encode()))]));
        }
        let state = self.connection.state;
        if self.reported_state != Some(state) {
            self.reported_state = Some(state);
            self.shell.notices.push(notice("connection", &[("state", &state)]));
        }
        if let Some((reason, detail)) = self.connection.ending.take() {
            self.shell.notices.push(notice("ended", &[("reason", &reason), ("detail", &detail)]));
        }
    }

    /// Acts on one of the client's notices, and returns what the script is to be sent about it, if anything.
    fn handle_notice(&mut self, from_client: Notice<V::Game>) -> Option<JsValue> {
        let own_seat = self.client.seat();
        let about_seat = |kind, seat: Seat, name: String| {
            notice(kind, &[("seat", &seat), ("name", &name), ("you", &(own_seat == Some(seat)))])
        };
        let scene = scene::<V>(&self.client, &self.ghost_lap, self.shell.presentation);
        Some(match from_client {
            Notice::Welcome { room, player, name, seat, token } => {
                self.connection.receive_welcome();
                notice(
                    "welcome",
                    &[
                        ("room", &room),
                        ("player", &player),
                        ("name", &name),
                        ("seat", &seat),
                        ("token", &token),
                    ],
                )
            }
            Notice::Joined(person) => about_seat("join", person.seat, person.name),
            Notice::Left(person) => about_seat("leave", person.seat, person.name),
            Notice::Chat(line) => as_notice("chat", line.to_js()),
            Notice::History(lines) => notice("history", &[("lines", &lines)]),
            Notice::Renamed { before, person } => {
                notice("renamed", &[("player", &person.player), ("before", &before), ("name", &person.name)])
            }
            Notice::OwnName(name) => notice("named", &[("name", &name)]),
            Notice::People(PeoplePage { after, people, is_last }) => {
                notice("people", &[("after", &after), ("people", &people), ("last", &is_last)])
            }
            Notice::Moderation(Moderation { role, is_private, are_spectators_quiet, is_closed, .. }) => {
                notice(
                    "moderation",
                    &[
                        ("role", &role),
                        ("private", &is_private),
                        ("quiet", &are_spectators_quiet),
                        ("closed", &is_closed),
                    ],
                )
            }
            Notice::ChatLimited => notice("chat_limited", &[]),
            Notice::Service(text) => notice("service", &[("text", &text)]),
            Notice::Hold(count) => notice("hold", &[("count", &count)]),
            Notice::NewMatch(cause) => notice("new_match", &[("cause", &cause)]),
            Notice::Lapsed(Standing { score, finished, .. }) => {
                notice("lapsed", &[("score", &score), ("finished", &finished)])
            }
            // Before the first welcome, a short wait is no news.
            Notice::Unsent { is_kept: true } if self.connection.state == State::Connecting => return None,
            Notice::Unsent { is_kept } => notice("unsent", &[("kept", &is_kept)]),
            Notice::Score(score) => notice("score", &[("score", &score)]),
            Notice::Time(time) if has_ghost_laps::<V>() => {
                let trail = self.client.best_trail().filter(|trail| trail.seconds == time);
                notice("time", &[("time", &time), ("trail", &trail.map(|trail| bytes(&encode(trail))))])
            }
            Notice::Time(time) => notice("time", &[("time", &time)]),
            Notice::Desync(tick) => notice("desync", &[("tick", &tick)]),
            Notice::Level { was_refused } => {
                let spec = self.client.level().filter(|_| V::Game::HAS_LEVELS)?.spec();
                notice(
                    "level",
                    &[("level", &serialize(spec).ok()?), ("id", &spec.id()), ("refused", &was_refused)],
                )
            }
            Notice::Options { options, was_refused } => {
                notice("options", &[("options", &options), ("refused", &was_refused)])
            }
            Notice::Playing => {
                self.deferred_game_over = None;
                notice("playing", &[])
            }
            Notice::GameOver(standing) if self.view.is_busy() => {
                self.deferred_game_over = Some(standing);
                return None;
            }
            Notice::GameOver(standing @ Standing { score, tally, .. }) => {
                let GameOver { headline, summary, is_won } = self.view.game_over(standing, &scene?);
                self.shell.sound.jingle(is_won);
                notice(
                    "gameover",
                    &[("score", &score), ("tally", &tally), ("headline", &headline), ("summary", &summary)],
                )
            }
            Notice::Warp(drift) => {
                self.warp_cue.fire(&self.shell.sound);
                notice("warp", &[("drift", &drift)])
            }
            Notice::Access(Access { is_owner, is_locked, is_unsaved, new_key }) => notice(
                "access",
                &[
                    ("owner", &is_owner),
                    ("locked", &is_locked),
                    ("unsaved", &is_unsaved),
                    ("new_key", &new_key),
                ],
            ),
            Notice::Event(event) => {
                self.view.event(event, &scene?, &self.shell.sound);
                return None;
            }
        })
    }

    /// Draws this frame, if it is one that is painted.
    fn draw(&mut self, frame_ms: f64, now: f64) {
        let tick = self.client.state().map(|state| state.predicted.tick);
        if std::mem::replace(&mut self.last_tick, tick) != tick || self.view.is_busy() {
            self.shell.repaint.stir();
        }
        let has_layout_changed = self.shell.screen.has_layout_changed();
        let Some(elapsed_ms) = self.shell.repaint.take_due(frame_ms, has_layout_changed, now) else { return };
        self.shell.presentation.advance(elapsed_ms as f32 / 1000.0);
        let Some(scene) = scene::<V>(&self.client, &self.ghost_lap, self.shell.presentation) else { return };
        self.view.animate(&scene, &self.shell.sound);
        if let Some(pen) = self.shell.screen.pen() {
            pen.seconds_over_cap = scene.presentation.seconds_over_cap;
            self.view.draw(&scene, pen);
            self.shell.controls.screen = pen.size();
            self.shell.controls.play_area = pen.play_area();
            self.shell.controls.world = pen.world.take();
            self.warp_cue.draw(pen, scene.presentation);
        }
        let card = self.view.card(&scene);
        if card != self.reported_card {
            self.shell.notices.push(notice("card", &[("card", &card)]));
            self.reported_card = card;
        }
        if let Some(notice) = self.lobby.notice::<V>(&scene) {
            self.shell.notices.push(notice);
        }
        if let Some(text) = self.view.notice(&scene) {
            self.shell.notices.push(notice("notice", &[("text", &text)]));
        }
        if !self.has_drawn {
            self.has_drawn = true;
            self.shell.notices.push(notice("ready", &[]));
        }
    }
}

impl<V: View> AnyPage for Page<V> {
    fn shell(&mut self) -> &mut Shell {
        &mut self.shell
    }

    fn frame(&mut self, now: f64) {
        let Shell { screen, repaint, controls, gamepads, window, is_focused, .. } = &mut self.shell;
        let frame_ms = (now - std::mem::replace(&mut self.last_frame_at, now)).max(0.0);
        if let Some(cost_ms) = repaint.begin_frame(now) {
            screen.governor.note_frame(cost_ms);
        }
        if *is_focused {
            let pads = gamepads.poll(window);
            if pads.is_in_use() {
                repaint.stir();
            }
            if controls.set_gamepads(pads) {
                self.client.again();
            }
        }
        if V::LOOKS {
            self.view.look(controls.take_look(MAX_FRAME_SECONDS.min(frame_ms as f32 / 1000.0)));
        }
        if V::AIMS {
            controls.prefer_second_stick();
        }
        self.exchange(now);
        let seat = self.client.seat();
        self.client.set_busy(self.view.is_busy());
        self.client.frame(now, &mut |game, tick| {
            let read = |controls: &Controls| seat.map(|seat| self.view.input(controls, game, seat));
            self.shell.controls.sample(tick, ticks_per_batch::<V::Game>(), read).unwrap_or_default()
        });
        self.view.commands(&mut Outbox(&mut self.client));
        self.shell.presentation.turn_seconds = self.client.turn_seconds_left(now);
        self.shell.presentation.is_stalled = self.client.is_stalled(now);
        self.connection.tend_sockets(&self.client, frame_ms, now);
        self.connection.check_timeout(&self.client, now);
        // This frame's input is sent before drawing, so that a slow canvas does not delay it.
        self.exchange(now);
        self.draw(frame_ms, now);
    }

    fn receive(&mut self, event: SocketEvent, now: f64) {
        self.connection.receive(event, &mut self.client, now);
        self.exchange(now);
    }

    fn keep_connecting(&mut self, now: f64) {
        self.connection.tend_sockets(&self.client, 0.0, now);
        if matches!(self.connection.state, State::Connecting | State::Reconnecting) {
            self.connection.check_timeout(&self.client, now);
            self.exchange(now);
        }
    }

    fn redial(&mut self, now: f64) {
        if self.client.is_stalled(now) {
            self.connection.replace_socket(now);
        }
    }

    fn set_hidden(&mut self, hidden: bool, now: f64) {
        if hidden {
            self.shell.controls.release();
        }
        self.client.set_hidden(hidden, now);
        self.exchange(now);
    }

    fn set_net(&mut self, lag: Lag, loss: Loss, warp_threshold: f32) {
        for link in [&mut self.connection.up, &mut self.connection.down] {
            (link.lag, link.loss) = (lag, loss);
        }
        self.client.set_warp_threshold(warp_threshold);
    }

    fn stall_until(&mut self, time: f64) {
        self.connection.up.stall_until(time);
        self.connection.down.stall_until(time);
    }

    fn set_ghost_lap(&mut self, lap: JsValue) -> f64 {
        if has_ghost_laps::<V>() {
            self.ghost_lap = GhostLap::from_js(lap);
        }
        self.ghost_lap.as_ref().map_or(0.0, GhostLap::seconds)
    }

    fn again(&mut self) {
        self.client.again();
    }

    fn choose(&mut self, index: usize) {
        self.shell.repaint.stir();
        self.view.choose(index);
    }

    fn leave(&mut self, now: f64) {
        self.client.leave();
        self.connection.flush(&mut self.client, now);
    }

    fn chat(&mut self, line: String, now: f64) {
        self.client.chat(&line);
        // The line is sent now, because the page may be closed before its next frame.
        self.exchange(now);
    }

    fn lock(&mut self, is_locked: bool) {
        self.client.lock(is_locked);
    }

    fn moderate(&mut self, action: OwnerAction) {
        self.client.moderate(action);
    }

    fn act_in_lobby(&mut self, action: LobbyAction) {
        self.client.act_in_lobby(action);
    }

    fn set_options(&mut self, options: String) {
        self.client.set_options(options);
    }

    fn rename(&mut self, name: String) {
        self.client.rename(name);
    }

    fn set_ticket(&mut self, ticket: String) {
        self.client.set_ticket(ticket);
    }

    fn list_people(&mut self, after: Option<PlayerId>) {
        self.client.list_people(after);
    }

    fn ask_service(&mut self, request: String) {
        self.client.ask_service(request);
    }

    fn stats(&self) -> JsValue {
        let state = self.client.state();
        let (prediction, now) = (self.client.stats(), self.last_frame_at);
        let place = state.zip(self.client.seat()).and_then(|(state, seat)| state.predicted.game.place(seat));
        let standing =
            state.zip(self.client.seat()).and_then(|(state, seat)| state.confirmed.game.standing(seat));
        object(&[
            ("connection", &self.connection.state),
            ("tick", &state.map_or(0, |state| state.predicted.tick)),
            ("players", &self.client.people().len()),
            ("seats", &state.map_or(0, |state| state.predicted.seats().len())),
            ("position", &place.map(|place| place.position)),
            ("score", &standing.map(|standing| standing.score)),
            ("rtt_ms", &self.client.rtt_ms()),
            ("drift", &prediction.drift),
            ("warps", &prediction.warps),
            ("desyncs", &prediction.desyncs),
            ("down_bytes", &self.connection.down_bytes),
            ("up_bytes", &self.connection.up_bytes),
            ("sockets", &self.connection.sockets()),
            ("bond", &self.connection.bond.status(now)),
            ("poor_link", &(self.connection.bond.is_link_poor(now) || self.client.is_stalled(now))),
            ("loop_hz", &self.client.loop_hz()),
        ])
    }

    fn take_peak_drift(&mut self) -> f32 {
        self.client.take_peak_drift()
    }

    fn scoreboard(&self) -> Vec<JsValue> {
        let scene = scene::<V>(&self.client, &self.ghost_lap, self.shell.presentation);
        scene.map_or_else(Vec::new, |scene| scoreboard::rows(&scene))
    }
}

pub const fn has_ghost_laps<V: View>() -> bool {
    V::GHOST_LAPS && V::Game::RANKS_TIMES
}

/// Returns the scene for the view, or `None` until the client has a game state.
fn scene<'a, V: View>(
    client: &'a Client<V::Game>,
    ghost_lap: &'a Option<GhostLap>,
    presentation: Presentation,
) -> Option<Scene<'a, V::Game>> {
    Some(Scene {
        state: client.state()?,
        people: client.people(),
        seat: client.seat(),
        ghost_lap: ghost_lap.as_ref(),
        bot_name: V::bot_name,
        colour: V::colour_in,
        presentation,
    })
}

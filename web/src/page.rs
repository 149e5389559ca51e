//! One running game in a page: a client, its connection, and a view.

use crate::{
    Card, Controls, GameOver, Lang, Scene, Sound, View,
    connection::{Connection, State},
    gamepads::Gamepads,
    options::Options,
    report::{News, Row, Stats, to_js},
    scene::Show,
    screen::Screen,
    socket::{Dialler, Listener, SocketEvent},
    warp_cue::WarpCue,
};
use std::cmp::Reverse;
use warpback_core::{
    Game, Standing,
    driver::{Access, Client, Lag, Notice, OwnerAction, ticks_per_batch},
};
use web_sys::Window;

const MAX_FRAME_SECONDS: f32 = 0.1;
/// Lines typed while the connection is down wait for it: as many as the room lets through at once.
const MAX_WAITING_LINES: usize = 5;

/// The parts of a page that do not depend on its game.
pub struct Shell {
    pub window: Window,
    pub screen: Screen,
    pub controls: Controls,
    pub gamepads: Gamepads,
    pub sound: Sound,
    pub show: Show,
    pub is_focused: bool,
    /// For the script, once the page is no longer borrowed.
    pub news: Vec<News>,
}

/// A page with its game's type erased, as wasm-bindgen exports nothing generic.
pub trait AnyPage {
    fn shell(&mut self) -> &mut Shell;
    fn frame(&mut self, now: f64);
    fn hear(&mut self, event: SocketEvent, now: f64);
    fn keep_connecting(&mut self, now: f64);
    fn set_hidden(&mut self, hidden: bool, now: f64);
    fn set_net(&mut self, lag: Lag, warp_threshold: f32);
    fn stall_until(&mut self, time: f64);
    fn again(&mut self);
    fn choose(&mut self, index: usize);
    fn leave(&mut self, now: f64);
    fn say(&mut self, line: String, now: f64);
    fn lock(&mut self, is_locked: bool);
    fn rule(&mut self, rule: OwnerAction);
    fn people(&self) -> Vec<String>;
    fn stats(&self) -> Stats;
    fn take_peak_drift(&mut self) -> f32;
    fn scoreboard(&self) -> Vec<Row>;
}

pub struct Page<V: View> {
    shell: Shell,
    view: V,
    client: Client<V::Game>,
    connection: Connection<V::Game>,
    warp_cue: WarpCue,
    waiting_lines: Vec<String>,
    told_state: Option<State>,
    told_card: Option<Card>,
    /// A go that has ended while the view was still showing how.
    held_ending: Option<Standing>,
    has_drawn: bool,
    framed_at: f64,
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
            controls: Controls::new(V::BUTTONS, V::LOOKS),
            gamepads: Gamepads::default(),
            sound: Sound::default(),
            show: Show {
                lang: Lang::from_code(&options.text("lang").unwrap_or_default()),
                ghosts: false,
                is_calm: options.flag("calm"),
                is_offline,
                seconds: 0.0,
                frame_seconds: 0.0,
                turn_seconds: None,
            },
            is_focused: false,
            news: Vec::new(),
        };
        let (view, warp_cue) = Default::default();
        Self {
            shell,
            view,
            client,
            connection,
            warp_cue,
            waiting_lines: Vec::new(),
            told_state: None,
            told_card: None,
            held_ending: None,
            has_drawn: false,
            framed_at: now,
        }
    }

    /// Moves the bytes that are due, and passes on whatever came of them.
    fn exchange(&mut self, now: f64) {
        if matches!(self.connection.state, State::Online | State::Offline) {
            self.waiting_lines.drain(..).for_each(|line| self.client.chat(&line));
        }
        self.connection.pump(&mut self.client, now);
        let ending = self.held_ending.take_if(|_| !self.view.is_busy()).map(Notice::GameOver);
        for notice in ending.into_iter().chain(self.client.take_notices()) {
            let news = self.notice(notice);
            self.shell.news.extend(news);
        }
        if V::Game::LASTS {
            self.shell.news.extend(self.connection.save().map(|parts| News::Save { parts }));
        }
        let state = self.connection.state;
        if self.told_state.replace(state) != Some(state) {
            self.shell.news.push(News::Connection { state });
        }
        self.shell
            .news
            .extend(self.connection.ending.take().map(|(reason, detail)| News::Ended { reason, detail }));
    }

    fn notice(&mut self, notice: Notice<V::Game>) -> Option<News> {
        let is_you = |seat| self.client.seat() == Some(seat);
        let scene = scene::<V>(&self.client, self.shell.show);
        Some(match notice {
            Notice::Welcome { room, name, seat, token } => {
                self.connection.welcomed();
                News::Welcome { room, name, seat, token }
            }
            Notice::Joined(person) => {
                News::Join { seat: person.seat, you: is_you(person.seat), name: person.name }
            }
            Notice::Left(person) => {
                News::Leave { seat: person.seat, you: is_you(person.seat), name: person.name }
            }
            Notice::Chat(line) => News::Chat(line),
            Notice::History(lines) => News::History { lines },
            Notice::Moderation { is_owner, are_spectators_quiet } => {
                News::Order { maker: is_owner, quiet: are_spectators_quiet }
            }
            Notice::ChatLimited => News::ChatLimited,
            Notice::Score(score) => News::Score { score },
            Notice::Time(time) => News::Time { time },
            Notice::Level { was_refused } => {
                let plan = self.client.level().filter(|_| V::Game::HAS_LEVELS)?.spec();
                News::Level { level: to_js(plan).ok()?, id: plan.id(), refused: was_refused }
            }
            Notice::Playing => {
                self.held_ending = None;
                News::Playing
            }
            Notice::GameOver(standing) if self.view.is_busy() => {
                self.held_ending = Some(standing);
                return None;
            }
            Notice::GameOver(standing @ Standing { score, tally, .. }) => {
                let GameOver { headline, summary, is_won } = self.view.game_over(standing, &scene?);
                if is_won {
                    self.shell.sound.cheer()
                } else {
                    self.shell.sound.defeat()
                };
                News::Gameover { score, tally, headline, summary }
            }
            Notice::Warp(drift) => {
                self.warp_cue.fire(&self.shell.sound);
                News::Warp { drift }
            }
            Notice::Access(Access { is_owner, is_locked, is_unsaved, new_key }) => {
                News::Access { owner: is_owner, locked: is_locked, unsaved: is_unsaved, new_key }
            }
            Notice::Event(event) => {
                self.view.event(event, &scene?, &self.shell.sound);
                return None;
            }
        })
    }

    fn draw(&mut self) {
        let Some(scene) = scene::<V>(&self.client, self.shell.show) else { return };
        self.view.animate(&scene, &self.shell.sound);
        if let Some(pen) = self.shell.screen.pen() {
            self.view.draw(&scene, pen);
            (self.shell.controls.screen, self.shell.controls.play_area) = (pen.size(), pen.play_area());
            self.warp_cue.draw(pen, scene.show);
        }
        let card = self.view.card(&scene);
        if card != self.told_card {
            self.told_card = card.clone();
            self.shell.news.push(News::Card { card });
        }
        self.shell.news.extend(self.view.notice(&scene).map(|text| News::Notice { text }));
        if !std::mem::replace(&mut self.has_drawn, true) {
            self.shell.news.push(News::Ready);
        }
    }
}

impl<V: View> AnyPage for Page<V> {
    fn shell(&mut self) -> &mut Shell {
        &mut self.shell
    }

    fn frame(&mut self, now: f64) {
        let Shell { show, sound, controls, gamepads, window, is_focused, .. } = &mut self.shell;
        show.frame_seconds = MAX_FRAME_SECONDS.min((now - self.framed_at).max(0.0) as f32 / 1000.0);
        show.seconds += show.frame_seconds;
        self.framed_at = now;
        sound.next_frame();
        if *is_focused && controls.set_gamepads(gamepads.poll(window)) {
            self.client.again();
        }
        if V::LOOKS {
            self.view.look(controls.take_look(show.frame_seconds));
        }
        self.exchange(now);
        let seat = self.client.seat();
        self.client.set_busy(self.view.is_busy());
        self.client.frame(now, &mut |game, tick| {
            let read = |controls: &Controls| seat.map(|seat| self.view.input(controls, game, seat));
            self.shell.controls.sample(tick, ticks_per_batch::<V::Game>(), read).unwrap_or_default()
        });
        self.view.command().into_iter().for_each(|command| self.client.command(command));
        self.shell.show.turn_seconds = self.client.turn_seconds_left(now);
        self.connection.watch(&self.client, now);
        // Before drawing, so that a slow canvas does not hold the input back.
        self.exchange(now);
        self.draw();
    }

    fn hear(&mut self, event: SocketEvent, now: f64) {
        self.connection.hear(event, &mut self.client, now);
        self.exchange(now);
    }

    fn keep_connecting(&mut self, now: f64) {
        if matches!(self.connection.state, State::Connecting | State::Reconnecting) {
            self.connection.watch(&self.client, now);
            self.exchange(now);
        }
    }

    fn set_hidden(&mut self, hidden: bool, now: f64) {
        if hidden {
            self.shell.controls.release();
        }
        self.client.set_hidden(hidden, now);
        self.exchange(now);
    }

    fn set_net(&mut self, lag: Lag, warp_threshold: f32) {
        (self.connection.up.lag, self.connection.down.lag) = (lag, lag);
        self.client.set_warp_threshold(warp_threshold);
    }

    fn stall_until(&mut self, time: f64) {
        self.connection.up.stall_until(time);
        self.connection.down.stall_until(time);
    }

    fn again(&mut self) {
        self.client.again();
    }

    fn choose(&mut self, index: usize) {
        self.view.choose(index);
    }

    fn leave(&mut self, now: f64) {
        self.client.leave();
        self.connection.flush(&mut self.client, now);
    }

    fn say(&mut self, line: String, now: f64) {
        if self.waiting_lines.len() < MAX_WAITING_LINES {
            self.waiting_lines.push(line);
        } else {
            self.shell.news.push(News::ChatLimited);
        }
        // The page may be gone before its next frame.
        self.exchange(now);
    }

    fn lock(&mut self, is_locked: bool) {
        self.client.lock(is_locked);
    }

    fn rule(&mut self, rule: OwnerAction) {
        self.client.moderate(rule);
    }

    fn people(&self) -> Vec<String> {
        self.client.people().iter().map(|person| person.name.clone()).collect()
    }

    fn stats(&self) -> Stats {
        let (picture, tally) = (self.client.state(), self.client.stats());
        let place =
            picture.zip(self.client.seat()).and_then(|(picture, seat)| picture.predicted.game.place(seat));
        Stats {
            connection: self.connection.state,
            tick: picture.map_or(0, |picture| picture.predicted.tick),
            players: self.client.people().len() as u32,
            seats: picture.map_or(0, |picture| picture.predicted.seats().len() as u32),
            position: place.map(|place| place.position.into()),
            rtt_ms: self.client.rtt_ms(),
            drift: tally.drift,
            warps: tally.warps,
            desyncs: tally.desyncs,
            down_bytes: self.connection.down_bytes,
            up_bytes: self.connection.up_bytes,
            loop_hz: self.client.loop_hz(),
        }
    }

    fn take_peak_drift(&mut self) -> f32 {
        self.client.take_peak_drift()
    }

    fn scoreboard(&self) -> Vec<Row> {
        let Some(scene) = scene::<V>(&self.client, self.shell.show) else { return Vec::new() };
        let world = &scene.picture.confirmed;
        let mut ranked: Vec<(Standing, Row)> = Vec::new();
        for (seat, standing) in world.seats().filter_map(|seat| Some((seat, world.game.standing(seat)?))) {
            let row = Row {
                rank: standing.rank,
                seat,
                name: scene.name(seat),
                colour: V::colour(seat).css(),
                bot: scene.person(seat).is_none(),
                you: scene.seat == Some(seat),
                away: scene.person(seat).is_some_and(|person| person.away),
                score: standing.score,
                tally: standing.tally,
                position: scene.game().place(seat).map(|place| place.position.into()),
            };
            let rank = |standing: &Standing| {
                (Reverse(standing.rank.unwrap_or(u32::MAX)), !standing.finished, standing.score)
            };
            ranked
                .insert(ranked.partition_point(|(other, _)| rank(other) >= rank(&standing)), (standing, row));
        }
        let is_whole_list = ranked.iter().all(|(_, row)| row.rank.is_none());
        let rows = ranked.into_iter().zip(1..);
        rows.map(|((_, row), count)| Row { rank: row.rank.or(is_whole_list.then_some(count)), ..row })
            .collect()
    }
}

fn scene<V: View>(client: &Client<V::Game>, show: Show) -> Option<Scene<'_, V::Game>> {
    Some(Scene {
        picture: client.state()?,
        people: client.people(),
        seat: client.seat(),
        bot_name: V::bot_name,
        colour: V::colour,
        show,
    })
}

//! Shows a replay with the game's own view. `ReplayViewer` in `www/replay/viewer.d.ts` documents each method.
//!
//! The build takes this out of the wasm that plays the game, by dropping the exports that lead here. That cannot drop
//! what is called through a pointer, so there is no `dyn` and no closure for the script in this file.

use crate::{
    Scene, Sound, View, format_time,
    graphemes::{graphemes, truncate},
    handle::log_panics,
    options::Options,
    scene::{MAX_FRAME_SECONDS, Presentation},
    screen::Screen,
    sound::Speaker,
    to_js::{ToJs, object, serialize},
};
use warpback_core::{
    Game, ReplayError, Seat,
    driver::{
        Claim, Mark, MarkKind, ModeDescription, Person, PlayerId, PredictedState, ReplayFile, Timeline,
        has_replays,
    },
};
use wasm_bindgen::JsValue;
use web_sys::HtmlCanvasElement;

/// The pace of a turn-based game, which waits for its view's animations as well.
const MOVES_PER_SECOND: f32 = 1.6;
/// After a jump or at the end, animations run for this long although the game stands still, so the camera can settle.
const SETTLING_SECONDS: f32 = 2.0;
const NAME_COLUMNS: usize = 32;

/// One replay, and the view that draws it.
pub struct Viewer<V: View> {
    timeline: Timeline<V::Game>,
    view: V,
    state: PredictedState<V::Game>,
    people: Vec<Person>,
    followed: Option<Seat>,
    screen: Screen,
    sound: Sound,
    presentation: Presentation,
    /// How much of the next tick has passed.
    progress: f32,
    settling_seconds: f32,
}

#[allow(missing_docs)]
impl<V: View> Viewer<V> {
    pub fn new(bytes: &[u8], options: JsValue, canvas: HtmlCanvasElement) -> Result<Self, JsValue> {
        log_panics();
        let (options, file) = (Options(options), ReplayFile::decode(bytes).map_err(refusal)?);
        if !has_replays::<V::Game>() || !file.header.provenance.rules.may_be(options.rules::<V::Game>()) {
            return Err("other_rules".into());
        }
        let followed = file.header.claims.first().map(|claim| claim.seat);
        let timeline = Timeline::<V::Game>::new(file).map_err(refusal)?;
        let presentation = Presentation { is_replay: true, ..Presentation::new(&options, true) };
        let mut viewer = Self {
            state: PredictedState::new(timeline.state().clone()),
            timeline,
            view: V::default(),
            people: Vec::new(),
            followed: None,
            screen: Screen::new(canvas)?,
            sound: Sound::default(),
            presentation,
            progress: 1.0,
            settling_seconds: 0.0,
        };
        viewer.follow(followed.map(|seat| seat.0));
        Ok(viewer)
    }

    pub fn index(&mut self, ticks: u32) -> f64 {
        if self.timeline.index(ticks) {
            return 1.0;
        }
        let header = &self.timeline.file().header;
        f64::from(self.timeline.last_tick() - header.first_tick)
            / f64::from(header.last_tick - header.first_tick + 1)
    }

    pub fn summary(&self) -> JsValue {
        let (timeline, header) = (&self.timeline, &self.timeline.file().header);
        let claim = |&Claim { seat, tick, score, time, .. }: &Claim| {
            object(&[
                ("seat", &seat),
                ("name", &self.name_at(seat, tick)),
                ("score", &V::format_score(score)),
                ("time", &time.map(format_time)),
            ])
        };
        let mark = |&Mark { tick, seat, kind }: &Mark| {
            let (kind, value) = match kind {
                MarkKind::Joined => ("joined", String::new()),
                MarkKind::Finished => ("finished", String::new()),
                MarkKind::Time(seconds) => ("time", format_time(seconds)),
                MarkKind::Tally(tally) => ("tally", tally.to_string()),
            };
            let name = self.name_at(seat, tick);
            object(&[("tick", &tick), ("seat", &seat), ("name", &name), ("kind", &kind), ("value", &value)])
        };
        let level = header.level.as_ref().filter(|_| V::Game::HAS_LEVELS);
        object(&[
            ("tick_hz", &V::Game::TICK_HZ),
            ("turns", &is_turn_based::<V>()),
            ("first", &timeline.first_tick()),
            ("cue", &header.cue.max(timeline.first_tick()).min(timeline.last_tick())),
            ("last", &timeline.last_tick()),
            ("at", &(header.provenance.at as f64)),
            ("from_start", &timeline.file().is_from_start()),
            ("differs_at", &timeline.mismatch().map(|mismatch| mismatch.tick())),
            ("checksum", &timeline.last_checksum()),
            ("claims", &Vec::from_iter(header.claims.iter().map(claim))),
            ("marks", &Vec::from_iter(timeline.marks().iter().map(mark))),
            ("level", &level.and_then(|level| serialize(level).ok())),
            ("level_id", &level.map(|level| level.id())),
            ("has_ghost", &header.trail.is_some()),
        ])
    }

    pub fn seek(&mut self, tick: u32) {
        self.timeline.seek(tick);
        self.state = PredictedState::new(self.timeline.state().clone());
        self.progress = 1.0;
        self.settling_seconds = SETTLING_SECONDS;
        // A view that is animating a move would go on showing the position before that move.
        if self.view.is_busy() {
            self.view = V::default();
        }
        self.list_people();
    }

    pub fn follow(&mut self, seat: Option<u16>) {
        self.followed = seat.map(Seat).filter(|seat| seat.index() < self.state.confirmed.inputs.len());
        self.settling_seconds = SETTLING_SECONDS;
    }

    pub fn set_speaker(&mut self, speaker: Speaker) {
        self.sound.set_speaker(speaker);
    }

    pub fn frame(&mut self, seconds: f32, speed: f32) -> u32 {
        self.screen.governor.note_frame(f64::from(seconds) * 1000.0);
        let (seconds, was_at) = (seconds.clamp(0.0, MAX_FRAME_SECONDS), self.timeline.state().tick);
        let is_playing = speed > 0.0 && was_at < self.timeline.last_tick();
        if is_playing {
            self.play(seconds * speed);
            self.settling_seconds =
                if self.timeline.state().tick == self.timeline.last_tick() { SETTLING_SECONDS } else { 0.0 };
        }
        let is_settling = self.settling_seconds > 0.0 || is_turn_based::<V>();
        self.settling_seconds -= seconds;
        let rate = if is_playing { speed } else { f32::from(is_settling) };
        self.presentation.frame_seconds = (seconds * rate).min(MAX_FRAME_SECONDS);
        self.presentation.seconds += self.presentation.frame_seconds;

        let scene = scene::<V>(&self.state, &self.people, self.followed, self.presentation);
        // A view may hum for as long as it is animated, so one that is paused is given no sound.
        let silence = Sound::default();
        self.view.animate(&scene, if is_playing || is_turn_based::<V>() { &self.sound } else { &silence });
        if let Some(pen) = self.screen.pen() {
            self.view.draw(&scene, pen);
        }
        self.timeline.state().tick
    }

    pub fn seats(&self) -> JsValue {
        let scene = scene::<V>(&self.state, &self.people, self.followed, self.presentation);
        let is_taking_part = |seat: &Seat| {
            scene.person(*seat).is_some()
                || scene.game().standing(*seat).is_some()
                || self.followed == Some(*seat)
        };
        let row = |seat: Seat| object(&[("seat", &seat), ("name", &scene.name(seat))]);
        Vec::from_iter(scene.seats().filter(is_taking_part).map(row)).to_js()
    }

    /// Lets this many seconds of the match pass.
    fn play(&mut self, seconds: f32) {
        self.progress +=
            seconds * if is_turn_based::<V>() { MOVES_PER_SECOND } else { V::Game::TICK_HZ as f32 };
        let mut events = Vec::new();
        while self.progress > 1.0 && !self.view.is_busy() && self.timeline.step(&mut events) {
            self.progress -= 1.0;
            std::mem::swap(&mut self.state.previous, &mut self.state.predicted);
            self.state.predicted.clone_from(self.timeline.state());
            self.state.confirmed.clone_from(self.timeline.state());
            self.list_people();
            let scene = scene::<V>(&self.state, &self.people, self.followed, self.presentation);
            for emitted in events.drain(..) {
                self.view.event(emitted.event, &scene, &self.sound);
            }
        }
        self.progress = self.progress.min(1.0);
        self.state.fraction = if is_turn_based::<V>() { 1.0 } else { self.progress };
    }

    fn list_people(&mut self) {
        let (state, header) = (self.timeline.state(), &self.timeline.file().header);
        let seated = state.seats().filter(|seat| state.input(*seat).is_some());
        let named = seated.filter_map(|seat| Some((seat, header.name_at(seat, state.tick)?)));
        let person = |(seat, name): (Seat, &str)| {
            // A real name is far shorter, and cutting one between characters is too slow to do in every tick.
            let name = name.get(..name.floor_char_boundary(512)).unwrap_or_default().to_owned();
            Person { seat, player: PlayerId::default(), name, away: false }
        };
        self.people = named.map(person).collect();
    }

    fn name_at(&self, seat: Seat, tick: u32) -> String {
        let name = self.timeline.file().header.name_at(seat, tick).unwrap_or_default();
        let start = name.get(..name.floor_char_boundary(512)).unwrap_or_default();
        truncate(start.to_owned(), NAME_COLUMNS, graphemes)
    }
}

fn scene<'a, V: View>(
    state: &'a PredictedState<V::Game>,
    people: &'a [Person],
    seat: Option<Seat>,
    presentation: Presentation,
) -> Scene<'a, V::Game> {
    Scene { state, people, seat, ghost_lap: None, bot_name: V::bot_name, colour: V::colour_in, presentation }
}

fn is_turn_based<V: View>() -> bool {
    ModeDescription::of::<V::Game>().is_turn_based
}

/// Returns the key of a sentence in `www/text/en/replay.js`.
fn refusal(error: ReplayError) -> JsValue {
    JsValue::from_str(match error {
        ReplayError::NotAReplay => "not_a_replay",
        ReplayError::Newer(_) => "newer",
        ReplayError::TooLarge => "too_large",
        ReplayError::OtherGame(_) => "other_rules",
        _ => "damaged",
    })
}

//! The predicting client: bytes, time and controls go in; bytes, notices and a picture come out.
//!
//! Times are milliseconds on the page's own clock. One client lives through any number of connections.

mod clock;
mod delay;
mod drift;
mod effects;
mod load_client;
mod notice;
mod own_inputs;
mod prediction;
mod receive;
pub mod redirects;
mod roaming;
mod turning;

pub use drift::PredictionStats;
pub use load_client::LoadClient;
pub use notice::Notice;
pub use prediction::PredictedState;

use crate::{
    Game, Level, Seat,
    api::state::{GameState, tick_ms, ticks_per_batch},
    api::turns::TurnRules,
    protocol::{
        ClientMessage, Hello, JoinRequest, MAX_CLIENT_MESSAGE_BYTES, OwnerAction, Person, encode, stamp,
    },
    replication::{Events, ReplicaOf, roams},
};
use clock::Clock;
use delay::Delay;
use drift::Drift;
use effects::Effects;
use notice::Roster;
use own_inputs::OwnInputs;
use roaming::Roaming;

/// Under half a second, so that two reports a second survive a slow frame.
const HEARTBEAT_MS: f64 = 450.0;
/// A live room is never quiet for this long.
const DEAD_AFTER_MS: f64 = 5000.0;
/// After a longer gap between frames, a snapshot is quicker than catching up.
const MAX_FRAME_MS: f64 = 1000.0;
/// The controls say nothing about ticks further back than this, so a slow frame does not back-date a press.
const MAX_SAMPLES_A_FRAME: u32 = 3;
/// However wrong the clock, the page's tick stays within this of the confirmed one.
const MAX_LEAD_SECONDS: u32 = 10;
/// Keeps a greeting or a chat line within [`MAX_CLIENT_MESSAGE_BYTES`]. The room cuts much shorter.
const MAX_FIELD_BYTES: usize = MAX_CLIENT_MESSAGE_BYTES / 4 - 16;

/// One page's view of one room.
pub struct Client<G: Game> {
    request: JoinRequest,
    seat: Option<Seat>,
    picture: Option<PredictedState<G>>,
    level: Option<Level>,
    /// `None` while a snapshot is awaited.
    replica: Option<ReplicaOf<G>>,
    clock: Clock,
    delay: Delay,
    inputs: OwnInputs<G>,
    roaming: Roaming<G>,
    turning: turning::Turning,
    drift: Drift,
    effects: Effects,
    roster: Roster,
    /// The confirmed world has moved since the last guess.
    is_stale: bool,
    must_snap: bool,
    is_hidden: bool,
    framed_at: Option<f64>,
    heard_at: f64,
    reported_at: f64,
    outgoing: Vec<Vec<u8>>,
    notices: Vec<Notice<G>>,
}

impl<G: Game> Client<G> {
    /// A client that has not connected yet.
    pub fn new(mut request: JoinRequest) -> Self {
        for text in
            [Some(&mut request.name), request.room.as_mut(), request.token.as_mut(), request.key.as_mut()]
                .into_iter()
                .flatten()
        {
            text.truncate(text.floor_char_boundary(MAX_FIELD_BYTES));
        }
        Self {
            request,
            seat: None,
            picture: None,
            level: None,
            replica: None,
            clock: Clock::default(),
            delay: Delay::default(),
            inputs: OwnInputs::default(),
            roaming: Roaming::default(),
            turning: turning::Turning::default(),
            drift: Drift::new(G::WARP_THRESHOLD),
            effects: Effects::default(),
            roster: Roster::default(),
            is_stale: false,
            must_snap: false,
            is_hidden: false,
            framed_at: None,
            heard_at: 0.0,
            reported_at: 0.0,
            outgoing: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Greets on a new connection, and asks for the same seat if there was one.
    pub fn connect(&mut self, now: f64) {
        self.restart(now);
        self.request.stamp = stamp(now);
        self.outgoing = vec![encode(&(Hello::of::<G>(), &self.request))];
        if self.is_hidden {
            self.send(&ClientMessage::Pause);
        }
    }

    /// Brings the picture up to `now`. `controls` is asked once for each new tick, with the latest guess.
    pub fn frame(&mut self, now: f64, controls: &mut dyn FnMut(&G, u32) -> G::Input) {
        let frame_ms = (now - self.framed_at.replace(now).unwrap_or(now)).max(0.0);
        if frame_ms > MAX_FRAME_MS && !self.is_hidden {
            self.restart(now);
            self.send(&ClientMessage::Resync { stamp: stamp(now) });
        }
        if let Some(rules) = TurnRules::OF {
            return self.take_turn(rules, now, controls);
        }
        let time = self.clock.advance(now, frame_ms, tick_ms::<G>(), self.seat.is_some());
        let (Some(time), Some(picture), false) = (time, &mut self.picture, self.is_hidden) else { return };
        let confirmed = picture.confirmed.tick;
        let tick_at = |time: f64| (time as u32).clamp(confirmed, confirmed + MAX_LEAD_SECONDS * G::TICK_HZ);
        let mut shown = time;
        if roams::<G>() {
            self.roam(tick_at(time), now, controls);
        } else {
            shown -= self.delay.advance(frame_ms, self.clock.rtt_ms()) / tick_ms::<G>();
            self.predict([time, shown].map(tick_at), (now, frame_ms), controls);
        }
        if let Some(picture) = &mut self.picture {
            picture.fraction = (shown - f64::from(picture.predicted.tick)).clamp(0.0, 1.0) as f32;
        }
    }

    /// Takes and sends inputs up to `tick`, and guesses on to `shown`, from the confirmed world if that has moved.
    fn predict(
        &mut self,
        [tick, shown]: [u32; 2],
        (now, frame_ms): (f64, f64),
        controls: &mut dyn FnMut(&G, u32) -> G::Input,
    ) {
        let Some(picture) = &mut self.picture else { return };
        let (confirmed, sampled_before) = (picture.confirmed.tick, self.inputs.sampled);
        if tick < sampled_before {
            self.inputs.rewind(tick);
            self.is_stale = true;
        }
        for tick in sampled_before.max(tick.saturating_sub(MAX_SAMPLES_A_FRAME)) + 1..=tick {
            let input = self.seat.map(|_| controls(&picture.predicted.game, tick));
            self.inputs.record(tick, input.unwrap_or_default());
        }

        let until = shown.min(confirmed + G::TICK_HZ);
        let mut guessed = |world: &GameState<G>, events: &mut Events<G>| {
            self.drift.guess(world, self.seat, self.roster.people.iter().map(|person| person.seat));
            self.effects
                .sift::<G>(events, world.tick, false, |event| self.notices.push(Notice::Event(event)));
        };
        picture.blend(frame_ms);
        if std::mem::take(&mut self.is_stale) {
            picture.replay(picture.predicted.tick.min(until), (self.seat, &self.inputs), &mut guessed);
        }
        if let Some(seat) = self.seat.filter(|_| std::mem::take(&mut self.must_snap)) {
            picture.snap(seat);
        }
        picture.run(until, (self.seat, &self.inputs), &mut guessed);

        let beat = ticks_per_batch::<G>();
        let beat_has_ended = tick / beat != sampled_before / beat;
        if (beat_has_ended && self.inputs.has_unsent()) || now - self.reported_at >= HEARTBEAT_MS {
            let inputs = self.inputs.take_unsent(confirmed);
            self.send(&ClientMessage::Inputs { stamp: stamp(now), confirmed, inputs });
            self.reported_at = now;
        }
    }

    /// A hidden page is sent no play and holds no keys; on its return it takes a snapshot.
    pub fn set_hidden(&mut self, hidden: bool, now: f64) {
        if std::mem::replace(&mut self.is_hidden, hidden) != hidden {
            self.restart(now);
            self.framed_at = None;
            self.send(&if hidden {
                ClientMessage::Pause
            } else {
                ClientMessage::Resync { stamp: stamp(now) }
            });
        }
    }

    /// Says something to the room.
    pub fn chat(&mut self, text: &str) {
        // Indexing would bring 3 kB of Unicode tables into each wasm, for its panic message.
        let fitting = text.get(..text.floor_char_boundary(MAX_CLIENT_MESSAGE_BYTES - 8));
        self.send(&ClientMessage::Chat(fitting.unwrap_or_default().to_owned()));
    }

    /// Asks for another go, if this one is over.
    pub fn again(&mut self) {
        if let Some(command) = G::again().filter(|_| self.roster.is_finished()) {
            self.send(&ClientMessage::Command(command));
        }
    }

    /// Sends a command.
    pub fn command(&mut self, command: G::Command) {
        self.send(&ClientMessage::Command(command));
    }

    /// Keeps order in a private room, if we made it.
    pub fn moderate(&mut self, rule: OwnerAction) {
        self.send(&ClientMessage::OwnerAction(rule));
    }

    /// Makes the world read-only for others, or opens it again, if we own it.
    pub fn lock(&mut self, is_locked: bool) {
        self.send(&ClientMessage::Lock(is_locked));
    }

    /// Gives the seat up at once, where a connection that merely closes keeps it for a while. Send what is outgoing,
    /// and then close the connection. A later [`connect`](Self::connect) gets a new seat.
    pub fn leave(&mut self) {
        self.send(&ClientMessage::Leave);
    }

    /// The ticks that the room says it ran in its last second; 0 until it has said.
    pub fn loop_hz(&self) -> u8 {
        self.clock.loop_hz
    }

    /// Whether the room sends at a steady rate. If not, it sends only when something happens, and a driver must keep
    /// calling [`frame`](Self::frame) while no message comes.
    pub fn expects_steady_batches(&self) -> bool {
        TurnRules::<G>::OF.is_none()
    }

    /// True when the room has been silent for so long that the connection must be dead.
    pub fn is_cut_off(&self, now: f64) -> bool {
        !self.is_hidden && now - self.heard_at > DEAD_AFTER_MS
    }

    /// Messages for the room, oldest first.
    pub fn take_outgoing(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.outgoing)
    }

    /// What has happened since the last call. A driver calls it after every frame and message.
    pub fn take_notices(&mut self) -> Vec<Notice<G>> {
        std::mem::take(&mut self.notices)
    }

    /// What to draw, from the first snapshot on.
    pub fn state(&self) -> Option<&PredictedState<G>> {
        self.picture.as_ref()
    }

    /// For tests that play a cheat.
    pub fn state_mut(&mut self) -> Option<&mut PredictedState<G>> {
        self.picture.as_mut()
    }

    /// The room's, once it has said.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// The player's seat.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Everyone with a seat.
    pub fn people(&self) -> &[Person] {
        &self.roster.people
    }

    /// Whether the player's go is over.
    pub fn is_finished(&self) -> bool {
        self.roster.is_finished()
    }

    /// The recent round trip.
    pub fn rtt_ms(&self) -> f64 {
        self.clock.rtt_ms()
    }

    /// Drift, warps and desyncs so far.
    pub fn stats(&self) -> &PredictionStats {
        &self.drift.tally
    }

    /// The length of its longest queue, for tests.
    pub fn queued(&self) -> usize {
        self.inputs.queued().max(self.roaming.queued()).max(self.drift.queued()).max(self.effects.queued())
    }

    /// The largest drift since the last call.
    pub fn take_peak_drift(&mut self) -> f32 {
        std::mem::take(&mut self.drift.tally.peak_drift)
    }

    /// Overrides [`Game::WARP_THRESHOLD`].
    pub fn set_warp_threshold(&mut self, threshold: f32) {
        self.drift.threshold = threshold;
    }

    /// Keeps every error in the [`tally`](Self::stats), which then grows without limit.
    pub fn keep_samples(&mut self) {
        self.drift.keeps_samples = true;
    }

    fn send(&mut self, message: &ClientMessage<G>) {
        self.outgoing.push(encode(message));
    }

    /// Forgets all that was tied to the old timeline. The picture stays until a snapshot replaces it.
    fn restart(&mut self, now: f64) {
        (self.replica, self.clock, self.inputs, self.effects) = Default::default();
        self.drift.forget();
        (self.roaming.epoch, self.turning.shown, self.turning.deadline) = (None, None, None);
        self.heard_at = now;
    }
}

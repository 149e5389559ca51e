//! What a view is given to draw in each frame.

use crate::{
    Colour, GhostLap, Lang,
    graphemes::{graphemes, truncate},
    options::Options,
};
use warpback_core::{
    Game, Seat,
    driver::{Person, PredictedState},
    math::Vec3,
};

pub(crate) const MAX_FRAME_SECONDS: f32 = 0.1;
/// A longer wait between frames was a pause, as when the page was hidden. Every effect is over by then.
const MAX_REAL_FRAME_SECONDS: f32 = 3.0;

/// All that a view may read in one frame: the predicted and the confirmed game state, the interpolated positions of
/// bodies, the players, and the frame's time.
pub struct Scene<'a, G: Game> {
    pub(crate) state: &'a PredictedState<G>,
    pub(crate) people: &'a [Person],
    pub(crate) seat: Option<Seat>,
    pub(crate) ghost_lap: Option<&'a GhostLap>,
    pub(crate) bot_name: fn(Seat, Lang) -> String,
    pub(crate) colour: fn(&G, Seat) -> Colour,
    pub(crate) presentation: Presentation,
}

/// The part of a scene that comes from the page, and not from the netcode client.
#[derive(Clone, Copy)]
pub(crate) struct Presentation {
    pub lang: Lang,
    /// Whether the player has asked in the net panel to see authoritative positions.
    pub shows_ghosts: bool,
    /// Whether the player has asked for reduced motion.
    pub reduces_motion: bool,
    pub is_offline: bool,
    pub is_replay: bool,
    pub is_stalled: bool,
    pub seconds: f32,
    pub frame_seconds: f32,
    /// How much longer than `frame_seconds` the frame really was.
    pub seconds_over_cap: f32,
    pub turn_seconds: Option<f32>,
}

impl Presentation {
    pub fn new(options: &Options, is_offline: bool) -> Self {
        Self {
            lang: Lang::from_code(&options.text("lang").unwrap_or_default()),
            shows_ghosts: false,
            reduces_motion: options.flag("calm"),
            is_offline,
            is_replay: false,
            is_stalled: false,
            seconds: 0.0,
            frame_seconds: 0.0,
            seconds_over_cap: 0.0,
            turn_seconds: None,
        }
    }

    /// Starts a frame that comes this long after the last that was drawn.
    pub fn advance(&mut self, seconds: f32) {
        let seconds = seconds.clamp(0.0, MAX_REAL_FRAME_SECONDS);
        self.frame_seconds = seconds.min(MAX_FRAME_SECONDS);
        self.seconds_over_cap = seconds - self.frame_seconds;
        self.seconds += seconds;
    }
}

impl<'a, G: Game> Scene<'a, G> {
    /// Returns the predicted game state, which runs ahead of what the relay has confirmed. It advances a whole tick at
    /// a time and jumps after a rollback, so draw a moving body at its [`position`](Self::position) instead.
    #[doc(alias("predicted", "state"))]
    pub fn game(&self) -> &'a G {
        &self.state.predicted.game
    }

    /// Returns the latest authoritative game state that the page has from the relay. It is behind [`game`](Self::game),
    /// but is never rolled back. Read results from it, as in [`View::game_over`](crate::View::game_over).
    #[doc(alias = "authoritative")]
    pub fn confirmed(&self) -> &'a G {
        &self.state.confirmed.game
    }

    /// Whether the link is lost, or has been silent for a second, so that what the player does now may never reach the
    /// relay. Refuse what they would expect to last, such as building.
    pub fn is_stalled(&self) -> bool {
        self.presentation.is_stalled
    }

    /// In a turn-based game, returns the seconds that are left on the turn timer. It is `None` while no timer is
    /// running, and in a real-time game.
    pub fn turn_seconds(&self) -> Option<f32> {
        self.presentation.turn_seconds
    }

    /// Returns the interpolation factor: how far this frame is from the previous tick (0) to the tick of
    /// [`game`](Self::game) (1). Use it to smooth what moves but is neither a seat's body nor a prop.
    #[doc(alias("alpha", "interpolation"))]
    pub fn fraction(&self) -> f32 {
        self.state.fraction
    }

    /// Returns where to draw a seat's body, in the game's own units. This is its [`place`](Game::place), interpolated
    /// between ticks and with corrections smoothed. It is `None` while the seat has no place. In a 2D game, drop `z`
    /// with `truncate`.
    pub fn position(&self, seat: Seat) -> Option<Vec3> {
        self.state.position(seat)
    }

    /// Returns where to draw the [`prop`](Game::prop) with this `number`, interpolated and smoothed as a
    /// [`position`](Self::position) is. It is `None` if the game has no such prop at present.
    pub fn prop(&self, number: u16) -> Option<Vec3> {
        self.state.prop(number)
    }

    /// Lists the room's seats in order, whether or not a person sits in them.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + DoubleEndedIterator + Clone + use<G> {
        self.state.predicted.seats()
    }

    /// Returns the authoritative position of a seat's body, in the game's own units, for
    /// [`Pen::ghost`](crate::Pen::ghost) to mark. It is `None` unless the net panel is open and set to show ghosts, and
    /// while the seat has no place in the [confirmed](Self::confirmed) state.
    pub fn ghost(&self, seat: Seat) -> Option<Vec3> {
        let confirmed = &self.state.confirmed;
        if !self.presentation.shows_ghosts || seat.index() >= confirmed.inputs.len() {
            return None;
        }
        Some(confirmed.game.place(seat)?.position)
    }

    /// In a game that [ranks times](Game::RANKS_TIMES), returns the earlier time that the player has chosen to race
    /// against. The page offers that choice if the view sets [`GHOST_LAPS`](crate::View::GHOST_LAPS).
    pub fn ghost_lap(&self) -> Option<&'a GhostLap> {
        self.ghost_lap
    }

    /// Whether a replay is being shown. Nobody is playing then, so leave out prompts such as "your turn".
    pub fn is_replay(&self) -> bool {
        self.presentation.is_replay
    }

    /// Returns the local player's seat, or `None` for a spectator. In a replay it is the seat that is being followed,
    /// which may be a bot's.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Whether the person in `seat` has lost their connection, and the seat is being kept for their return.
    #[doc(alias = "disconnected")]
    pub fn is_away(&self, seat: Seat) -> bool {
        self.people.iter().any(|person| person.seat == seat && person.away)
    }

    /// Returns a seat's colour, as [`View::colour_in`](crate::View::colour_in) gives it.
    pub fn colour(&self, seat: Seat) -> Colour {
        (self.colour)(self.game(), seat)
    }

    /// Returns the name of the person in `seat`, or its [`View::bot_name`](crate::View::bot_name) if there is nobody.
    /// A name that the host's site has vouched for starts with a check mark, which no other name can hold.
    pub fn name(&self, seat: Seat) -> String {
        match self.person(seat) {
            Some(person) if person.player.is_verified() => ["✓ ", &person.name].concat(),
            Some(person) => person.name.clone(),
            None => (self.bot_name)(seat, self.presentation.lang),
        }
    }

    /// Returns a seat's [`name`](Self::name), truncated to a width of `columns`. A Latin letter takes one column, and a
    /// kanji or an emoji takes two. No character is split, and no ellipsis is added.
    pub fn label(&self, seat: Seat, columns: usize) -> String {
        truncate(self.name(seat), columns, graphemes)
    }

    /// Whether the room runs inside this page and not on a relay, so that nobody else can join.
    pub fn is_offline(&self) -> bool {
        self.presentation.is_offline
    }

    /// Returns the language that the page is shown in.
    pub fn lang(&self) -> Lang {
        self.presentation.lang
    }

    /// Returns a clock for animation: the sum of [`real_frame_seconds`](Self::real_frame_seconds) since the view
    /// started. It does not keep up with real time while the page is hidden, and differs from page to page.
    #[doc(alias = "time")]
    pub fn seconds(&self) -> f32 {
        self.presentation.seconds
    }

    /// Returns the delta time: the seconds since the previous frame, capped at 0.1 so that a step of motion stays
    /// stable.
    #[doc(alias("dt", "delta time"))]
    pub fn frame_seconds(&self) -> f32 {
        self.presentation.frame_seconds
    }

    /// Returns the seconds since the previous frame without that cap, up to 3. Age effects by this, or on a slow machine
    /// they will outlast their time and pile up.
    pub fn real_frame_seconds(&self) -> f32 {
        self.presentation.frame_seconds + self.presentation.seconds_over_cap
    }

    /// Returns the factor for exponential smoothing in this frame, from 0 to 1.
    ///
    /// With `value += (goal - value) * scene.ease(half_life)` in each frame, the value gets halfway to its goal in
    /// `half_life` seconds, at any frame rate.
    #[doc(alias("damp", "smooth"))]
    pub fn ease(&self, half_life: f32) -> f32 {
        1.0 - warpback_core::math::exp(-std::f32::consts::LN_2 * self.real_frame_seconds() / half_life)
    }

    pub(crate) fn person(&self, seat: Seat) -> Option<&Person> {
        self.people.iter().find(|person| person.seat == seat)
    }
}

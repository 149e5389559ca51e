//! What a view is shown each frame.

use crate::{
    Colour, Lang,
    characters::{characters, fit},
};
use warpback_core::{
    Game, Seat,
    driver::{Person, PredictedState},
    math::Vec3,
};

/// The page's best guess at the game, and who is looking.
pub struct Scene<'a, G: Game> {
    pub(crate) picture: &'a PredictedState<G>,
    pub(crate) people: &'a [Person],
    pub(crate) seat: Option<Seat>,
    pub(crate) bot_name: fn(Seat, Lang) -> String,
    pub(crate) colour: fn(Seat) -> Colour,
    pub(crate) show: Show,
}

/// The page's part of a scene.
#[derive(Clone, Copy)]
pub(crate) struct Show {
    pub lang: Lang,
    pub ghosts: bool,
    /// The player has asked for reduced motion.
    pub is_calm: bool,
    pub is_offline: bool,
    pub seconds: f32,
    pub frame_seconds: f32,
    pub turn_seconds: Option<f32>,
}

impl<'a, G: Game> Scene<'a, G> {
    /// The predicted state. It moves a tick at a time and jumps at a correction, so draw what moves at its
    /// [`position`](Self::position).
    pub fn game(&self) -> &'a G {
        &self.picture.predicted.game
    }

    /// The state as the relay last told it, which [`View::game_over`](crate::View::game_over) is about.
    pub fn confirmed(&self) -> &'a G {
        &self.picture.confirmed.game
    }

    /// In a game of turns: the seconds that the mover has left, once the turn has opened.
    pub fn turn_seconds(&self) -> Option<f32> {
        self.show.turn_seconds
    }

    /// How far this frame is from the tick before [`game`](Self::game) to it, 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.picture.fraction
    }

    /// Where to draw a seat's body: its [`place`](Game::place) between ticks, with corrections blended.
    pub fn position(&self, seat: Seat) -> Option<Vec3> {
        self.picture.position(seat)
    }

    /// The same for a [`prop`](Game::prop).
    pub fn prop(&self, number: u16) -> Option<Vec3> {
        self.picture.prop(number)
    }

    /// The room's seats, in order.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + DoubleEndedIterator + Clone + use<G> {
        self.picture.predicted.seats()
    }

    /// Where the relay last had a seat's body, while the net panel asks for ghosts.
    pub fn ghost(&self, seat: Seat) -> Option<Vec3> {
        let world = &self.picture.confirmed;
        let is_shown = self.show.ghosts && seat.index() < world.inputs.len();
        Some(is_shown.then(|| world.game.place(seat))??.position)
    }

    /// The player's seat; `None` for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Whether a seat is being kept for someone whose connection is lost.
    pub fn is_away(&self, seat: Seat) -> bool {
        self.people.iter().any(|person| person.seat == seat && person.away)
    }

    /// A seat's [`colour`](crate::View::colour).
    pub fn colour(&self, seat: Seat) -> Colour {
        (self.colour)(seat)
    }

    /// The name of the person or bot in a seat.
    pub fn name(&self, seat: Seat) -> String {
        self.person(seat).map_or_else(|| (self.bot_name)(seat, self.show.lang), |person| person.name.clone())
    }

    /// The same, cut between characters to fit a number of half-width columns.
    pub fn label(&self, seat: Seat, columns: usize) -> String {
        fit(self.name(seat), columns, characters)
    }

    /// Whether the room runs in this page, so that nobody else can come.
    pub fn is_offline(&self) -> bool {
        self.show.is_offline
    }

    /// The page's language.
    pub fn lang(&self) -> Lang {
        self.show.lang
    }

    /// Seconds since the view started, for animation.
    pub fn seconds(&self) -> f32 {
        self.show.seconds
    }

    /// Seconds since the last frame, at most 0.1.
    pub fn frame_seconds(&self) -> f32 {
        self.show.frame_seconds
    }

    /// The share of the way to its goal that something should move this frame, to get halfway in
    /// `half_life` seconds on any screen.
    pub fn ease(&self, half_life: f32) -> f32 {
        1.0 - warpback_core::math::exp(-std::f32::consts::LN_2 * self.show.frame_seconds / half_life)
    }

    pub(crate) fn person(&self, seat: Seat) -> Option<&Person> {
        self.people.iter().find(|person| person.seat == seat)
    }
}

//! What a game must offer the page.

use crate::{Card, Colour, Controls, Pen, Scene, Sound};
use serde::Serialize;
use warpback_core::{Game, Level, Seat, Standing, math::Vec2};

/// How a game looks, sounds and is controlled. Its own fields are for show alone, such as a camera.
///
/// It runs in the page alone, so it need not be the same on every machine. Only [`input`](View::input) and
/// [`draw`](View::draw) are needed. A panic stops that page's game, and is written to the browser's console.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a view",
    note = "`export!` takes the type that has `impl View`, not the one that has `impl Game`"
)]
pub trait View: Default + 'static {
    /// The rules.
    type Game: Game;

    /// For each button, its keys as `KeyboardEvent.code` names them. At most 16.
    /// The arrows and WASD are always the stick. A gamepad's buttons go by their numbers, unless some are named
    /// here as `Pad0` to `Pad15`. A view that [looks](Self::LOOKS) also has `Mouse0`, `Mouse2`, `WheelUp` and `WheelDown`.
    /// A touch screen shows the first four, unless [`Text::touch`] labels them. A key named here is taken from the page's
    /// own shortcuts, which are C, F, M, N, O, P, R, T and Enter. A letter goes by its position, and on a keyboard that has
    /// it elsewhere, also by its label.
    const BUTTONS: &'static [&'static [&'static str]] = &[];

    /// The game is seen through the player's eyes: a click locks the mouse, and [`look`](Self::look) is called.
    const LOOKS: bool = false;

    /// The game is played by pointing at the canvas: see [`Controls::tap`] and [`Controls::second_tap`].
    const POINTS: bool = false;

    /// The parts of the page's HUD that show, unless the element's `hud` attribute picks others.
    /// What is left out gives its room to the [play area](Pen::play_area).
    const HUD: &'static [HudPart] = HudPart::ALL;

    /// The words that the page shows round the game.
    fn text(lang: Lang) -> Text {
        let steering =
            lang.pick("Move with the arrows, WASD or your thumb.", "矢印キー、WASD、ドラッグで動く。");
        Text::new(
            Self::Game::NAME,
            if Self::POINTS {
                lang.pick("Click or tap.", "クリック、タップで操作。")
            } else {
                steering
            },
        )
    }

    /// Turns the controls into the input for one tick of `seat`. In a game of turns it is asked in each frame, and
    /// gives a move or the default.
    fn input(&mut self, controls: &Controls, game: &Self::Game, seat: Seat) -> <Self::Game as Game>::Input;

    /// Asked once a frame for a command to send.
    fn command(&mut self) -> Option<<Self::Game as Game>::Command> {
        None
    }

    /// In a game of turns: whether a move is still being shown. The next turn waits for that, for up to 4 seconds,
    /// and so does the card at the end of a go.
    fn is_busy(&self) -> bool {
        false
    }

    /// Turns the view by these radians, rightwards and downwards, before a frame's ticks. They come from the
    /// mouse, a drag on the right half of a touch screen, a gamepad's right stick, or I, J, K and L.
    fn look(&mut self, _turn: Vec2) {}

    /// Paints the whole canvas, once a frame. Nothing is cleared for it, except by [`Pen::field`].
    /// Keep what a player must see or touch inside [`Pen::play_area`].
    fn draw(&mut self, scene: &Scene<Self::Game>, pen: &Pen);

    /// Asked once a frame for results, rules or a menu to show beside the play area.
    fn card(&mut self, _scene: &Scene<Self::Game>) -> Option<Card> {
        None
    }

    /// Called when the player presses one of the [card's choices](Card::choices).
    fn choose(&mut self, _index: usize) {}

    /// Asked once a frame for a sentence that explains a change which the player did not ask for.
    /// The page queues it with its own notices, so give each one once.
    fn notice(&mut self, _scene: &Scene<Self::Game>) -> Option<String> {
        None
    }

    /// Shows or sounds one of the rules' events. It comes once, however often its tick is re-run.
    fn event(&mut self, _event: <Self::Game as Game>::Event, _scene: &Scene<Self::Game>, _sound: &Sound) {}

    /// Moves animations on and makes their sounds, such as a [hum](Sound::hum). It comes once a frame, before drawing.
    fn animate(&mut self, _scene: &Scene<Self::Game>, _sound: &Sound) {}

    /// Paints a small picture of a level, for the panel in which one is chosen.
    fn draw_level(_level: &Level, _pen: &Pen) {}

    /// A seat's colour, on the scoreboard too.
    fn colour(seat: Seat) -> Colour {
        Colour::of_seat(seat)
    }

    /// The name of a seat that has no person in it.
    fn bot_name(seat: Seat, _lang: Lang) -> String {
        format!("Bot {}", u32::from(seat.0) + 1)
    }

    /// Writes a final score for the leaderboard and the personal best. By default it has one decimal, unless that is zero.
    fn format_score(score: f64) -> String {
        crate::format::format_plain(score)
    }

    /// The words on the card at the end of the player's go.
    fn game_over(&mut self, _standing: Standing, scene: &Scene<Self::Game>) -> GameOver {
        GameOver::new(scene.lang().pick("Game over", "ゲームオーバー"), "")
    }
}

/// A part of the page's HUD. Prompts, cards and touch controls are not parts: without them a game cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HudPart {
    /// The badge with the connection's state and the room's name.
    Status,
    /// The buttons that open the panels, and their keys.
    Tools,
    /// The scoreboard.
    Scores,
    /// The chat, and its key.
    Chat,
    /// The line on how to play.
    Help,
    /// The sentences that explain what has happened, and the button that may go with them.
    Notices,
}

impl HudPart {
    /// Every part.
    pub const ALL: &'static [Self] =
        &[Self::Status, Self::Tools, Self::Scores, Self::Chat, Self::Help, Self::Notices];
}

/// The page's language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lang {
    /// Also stands in for any language that a game has no words for.
    English,
    /// 日本語
    Japanese,
}

impl Lang {
    pub(crate) fn from_code(code: &str) -> Self {
        if code == "ja" { Self::Japanese } else { Self::English }
    }

    /// The one of the two that is in this language.
    pub fn pick<T>(self, english: T, japanese: T) -> T {
        if self == Self::Japanese { japanese } else { english }
    }
}

/// A game's words in one language.
#[derive(Clone, Copy, Debug)]
pub struct Text {
    pub(crate) title: &'static str,
    pub(crate) with_keys: &'static str,
    pub(crate) with_touch: &'static str,
    pub(crate) score: &'static str,
    pub(crate) tally: &'static str,
    pub(crate) time: &'static str,
    pub(crate) buttons: Option<&'static [&'static str]>,
}

impl Text {
    /// A title, and one line on how to play.
    pub const fn new(title: &'static str, how_to_play: &'static str) -> Self {
        Self {
            title,
            with_keys: how_to_play,
            with_touch: how_to_play,
            score: "",
            tally: "",
            time: "",
            buttons: None,
        }
    }

    /// How to play on a touch screen, and a label for each of [`View::BUTTONS`].
    pub const fn touch(self, how_to_play: &'static str, buttons: &'static [&'static str]) -> Self {
        Self { with_touch: how_to_play, buttons: Some(buttons), ..self }
    }

    /// The scoreboard's heads for a [`Standing`]'s score and tally. A tally with no head is not shown.
    pub const fn columns(self, score: &'static str, tally: &'static str) -> Self {
        Self { score, tally, ..self }
    }

    /// The name of a [`Standing`]'s time.
    pub const fn time(self, time: &'static str) -> Self {
        Self { time, ..self }
    }
}

/// The words on the game-over card.
#[derive(Clone, Debug)]
pub struct GameOver {
    pub(crate) headline: String,
    pub(crate) summary: String,
    pub(crate) is_won: bool,
}

impl GameOver {
    /// Both are shown as plain text.
    pub fn new(headline: impl Into<String>, summary: impl Into<String>) -> Self {
        Self { headline: headline.into(), summary: summary.into(), is_won: false }
    }

    /// Says whether the go ended well, for the tune.
    pub fn won(self, is_won: bool) -> Self {
        Self { is_won, ..self }
    }
}

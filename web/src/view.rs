//! The trait that a game implements for the page, and the types that its methods return.

use crate::{Card, Colour, Controls, Outbox, Pen, Scene, Sound, handle::log_error};
use serde::Serialize;
use warpback_core::{Game, Level, Seat, Standing, math::Vec2};

/// A game's presentation layer: how it looks, sounds and is controlled. Only [`Game`](View::Game),
/// [`input`](View::input) and [`draw`](View::draw) are required.
///
/// A view runs only in the page, so it need not be deterministic. Its fields are for presentation, such as a camera or
/// particles, and are never sent or rolled back. A panic stops that page's game, and is written to the browser's
/// console.
///
/// In each frame the page calls [`look`](View::look), [`input`](View::input) for each new tick,
/// [`commands`](View::commands), [`animate`](View::animate), [`draw`](View::draw), [`card`](View::card) and
/// [`notice`](View::notice), in that order. The last four wait until the page has a game state. They are called only
/// about ten times a second while the game is behind a prompt, and in a turn-based game once nothing has happened for a
/// second and a half and the view is not [busy](View::is_busy).
///
/// The same view shows the game's replays, in which only [`event`](View::event), `animate` and `draw` are called. Time
/// may jump there, as it does when a hidden tab comes back.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a view",
    note = "`export!` takes the type that has `impl View`, not the one that has `impl Game`"
)]
#[doc(alias("renderer", "presentation"))]
pub trait View: Default + 'static {
    /// The rules of the game that this view shows.
    type Game: Game;

    /// The key bindings: for each of the game's buttons, a list of its keys. There may be at most 16 buttons. Read one
    /// with [`Controls::button`], by its index here.
    ///
    /// - Name a key as `KeyboardEvent.code` does, such as `KeyE`, `Space` or `ShiftLeft`. A letter key is matched by
    ///   its position, and also by its label on a keyboard layout that has the letter elsewhere.
    /// - The arrow keys and WASD are always the [stick](Controls::stick).
    /// - The page has shortcuts of its own on C, F, M, N, O, P, R, T and Enter. A key that is named here goes to the
    ///   game instead.
    /// - A gamepad's button *n* presses button *n*, and its right trigger also presses button 0. To choose otherwise,
    ///   name gamepad buttons here as `Pad0` to `Pad15`. Once any is named, only those that are named press a button.
    /// - A view that sets [`LOOKS`](Self::LOOKS) may also name `Mouse0`, `Mouse2`, `WheelUp` and `WheelDown`.
    /// - A touch screen shows the first four buttons, or one for each label that [`Text::touch`] gives.
    #[doc(alias("key bindings", "keymap"))]
    const BUTTONS: &'static [&'static [&'static str]] = &[];

    /// Whether the game has first-person mouse look. If so, a click on the canvas locks the pointer, and
    /// [`look`](Self::look) is called in each frame. It cannot be set together with [`POINTS`](Self::POINTS).
    #[doc(alias("mouse look", "pointer lock"))]
    const LOOKS: bool = false;

    /// Whether the game is point-and-click. If so, [`Controls::tap`] and [`Controls::second_tap`] say where the canvas
    /// was clicked or tapped. It cannot be set together with [`LOOKS`](Self::LOOKS).
    #[doc(alias = "point and click")]
    const POINTS: bool = false;

    /// Whether the player aims apart from moving, as in a twin-stick shooter. If so, the right half of a touch screen and
    /// the keys I, J, K and L are a [second stick](Controls::second_stick), and the mouse is a crosshair. It cannot be set
    /// together with [`LOOKS`](Self::LOOKS) or [`POINTS`](Self::POINTS).
    #[doc(alias = "twin stick")]
    const AIMS: bool = false;

    /// Whether the view draws [`Scene::ghost_lap`]. If so, and the game [ranks times](Game::RANKS_TIMES), the page offers
    /// ghosts to race against, and a time trial in a room of one seat.
    const GHOST_LAPS: bool = false;

    /// The parts of the page's HUD that are shown, unless the embedding element's `hud` attribute picks others. The
    /// space of a part that is left out goes to the [play area](Pen::play_area).
    const HUD: &'static [HudPart] = HudPart::ALL;

    /// Gives the title, the help line and the labels that the page shows round the game, in the language `lang`. The
    /// default is the game's [`NAME`](Game::NAME) and a general line of help.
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

    /// Turns the state of the controls into the local player's input for one tick. `game` is the predicted state, and
    /// `seat` is the player's seat. It is not called for a spectator.
    ///
    /// In a real-time game it is called once for each new tick, and not again when a rollback repeats that tick. In a
    /// turn-based game it is called in each frame: return a move, or the default input for no move.
    fn input(&mut self, controls: &Controls, game: &Self::Game, seat: Seat) -> <Self::Game as Game>::Input;

    /// Gives a [command](Game::Command) to send to the relay, if there is one. It is called once a frame, and whatever
    /// it returns is sent, so return each command only once. A refusal is written to the browser's console.
    fn command(&mut self) -> Option<<Self::Game as Game>::Command> {
        None
    }

    /// Sends any number of commands, once a frame, and is told at once of each that is refused. Implement this in place
    /// of [`command`](Self::command), which only its default calls.
    fn commands(&mut self, outbox: &mut Outbox<Self::Game>) {
        if let Some(Err(refusal)) = self.command().map(|command| outbox.send(command)) {
            log_error(refusal.message());
        }
    }

    /// In a turn-based game, says whether the view is still animating a move. The next turn waits for that, for up to 4
    /// seconds. The game-over card waits for it too.
    fn is_busy(&self) -> bool {
        false
    }

    /// Turns the first-person camera. `turn.x` is the radians to the right since the last frame, and `turn.y` is the
    /// radians downwards.
    ///
    /// If [`LOOKS`](Self::LOOKS) is set, it is called once a frame, before that frame's ticks. The turn comes from the
    /// mouse, a drag on the right half of a touch screen, a gamepad's right stick, or the keys I, J, K and L.
    fn look(&mut self, _turn: Vec2) {}

    /// Renders one frame. The canvas still holds the previous frame, so paint all of it; [`Pen::field`] does that for
    /// you. Keep what a player must see or touch inside [`Pen::play_area`].
    #[doc(alias = "render")]
    fn draw(&mut self, scene: &Scene<Self::Game>, pen: &Pen);

    /// Gives the dialog to show beside the play area, such as results, rules or a menu. It is called once a frame. The
    /// card stays for as long as it is returned, and `None` removes it.
    fn card(&mut self, _scene: &Scene<Self::Game>) -> Option<Card> {
        None
    }

    /// Called when the player presses one of the card's buttons, with that button's index in [`Card::choices`].
    fn choose(&mut self, _index: usize) {}

    /// Gives a toast: a sentence that explains a change which the player did not ask for. It is called once a frame,
    /// and the page queues each sentence with its own notices, so return each only once.
    #[doc(alias = "toast")]
    fn notice(&mut self, _scene: &Scene<Self::Game>) -> Option<String> {
        None
    }

    /// Reacts to an [event](Game::Event) that the rules have emitted, for example with a sound or particles. It is
    /// called once for each event, however often rollbacks repeat the tick that emitted it.
    fn event(&mut self, _event: <Self::Game as Game>::Event, _scene: &Scene<Self::Game>, _sound: &Sound) {}

    /// Advances the view's animations by [`Scene::frame_seconds`], and plays their sounds, such as a [hum](Sound::hum).
    /// It is called once a frame, before [`draw`](Self::draw).
    #[doc(alias = "update")]
    fn animate(&mut self, _scene: &Scene<Self::Game>, _sound: &Sound) {}

    /// Draws a thumbnail of a level, for the panel in which a player chooses one. The pen belongs to the thumbnail's
    /// own canvas, so fit the drawing to [`Pen::size`].
    #[doc(alias = "thumbnail")]
    fn draw_level(_level: &Level, _pen: &Pen) {}

    /// Gives a seat's colour, if that never changes.
    fn colour(seat: Seat) -> Colour {
        Colour::of_seat(seat)
    }

    /// Gives a seat's colour in this state, which [`Scene::colour`], [`Pen::player`] and the scoreboard use. The default
    /// is its [team's](Self::team_colour) if the game's lobby has teams, and otherwise [`colour`](Self::colour).
    fn colour_in(game: &Self::Game, seat: Seat) -> Colour {
        match game.lobby().filter(|lobby| lobby.teams() > 0) {
            Some(lobby) => Self::team_colour(lobby.team(seat)),
            None => Self::colour(seat),
        }
    }

    /// Gives the colour of one of the [lobby](warpback_core::Lobby)'s teams. The default is red, blue, green or purple.
    fn team_colour(team: u8) -> Colour {
        Colour::of_seat(Seat(team.into()))
    }

    /// Gives the name of one of the lobby's teams. The default is that of its default colour.
    fn team_name(team: u8, lang: Lang) -> String {
        let names =
            lang.pick(["Red", "Blue", "Green", "Purple"], ["赤チーム", "青チーム", "緑チーム", "紫チーム"]);
        names[usize::from(team) % names.len()].into()
    }

    /// Gives the name of a seat that has no person in it. The default is "Bot 1" for the first seat, and so on.
    fn bot_name(seat: Seat, _lang: Lang) -> String {
        format!("Bot {}", u32::from(seat.0) + 1)
    }

    /// Formats a final score for the leaderboard and the personal best. The default shows one decimal, or none if that
    /// decimal is zero.
    fn format_score(score: f64) -> String {
        crate::format::format_plain(score)
    }

    /// Gives the text of the game-over card. It is called once when the relay confirms that the player's run is
    /// [finished](Standing::finished), with their final standing. Read any other results from [`Scene::confirmed`].
    fn game_over(&mut self, _standing: Standing, scene: &Scene<Self::Game>) -> GameOver {
        GameOver::new(scene.lang().pick("Game over", "ゲームオーバー"), "")
    }
}

/// A part of the page's HUD that a game may leave out of [`View::HUD`]. Prompts, cards and touch controls cannot be
/// left out, because a game cannot be played without them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HudPart {
    /// The badge with the connection's state and the room's name.
    Status,
    /// The buttons that open the page's panels, and their keyboard shortcuts.
    Tools,
    /// The scoreboard.
    Scores,
    /// The chat, and its keyboard shortcut.
    Chat,
    /// The line that says how to play.
    Help,
    /// The toasts that explain what has happened, and the button that may go with them.
    Notices,
}

impl HudPart {
    /// Every part, which is the default for [`View::HUD`].
    pub const ALL: &'static [Self] =
        &[Self::Status, Self::Tools, Self::Scores, Self::Chat, Self::Help, Self::Notices];
}

/// The language that the page is shown in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "locale")]
pub enum Lang {
    /// English, which is also the fallback for any language that a game has no text for.
    English,
    /// Japanese (日本語).
    Japanese,
}

impl Lang {
    pub(crate) fn from_code(code: &str) -> Self {
        if code == "ja" { Self::Japanese } else { Self::English }
    }

    /// Returns `japanese` if this language is Japanese, and `english` otherwise.
    pub fn pick<T>(self, english: T, japanese: T) -> T {
        if self == Self::Japanese { japanese } else { english }
    }
}

/// The strings that the page shows round a game, in one language. Return it from [`View::text`].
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
    /// Makes the text from the game's title and one line on how to play. That line is shown on every device, unless
    /// [`touch`](Self::touch) gives another.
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

    /// Sets the line on how to play for touch screens, and the labels of the on-screen buttons. There is one button for
    /// each label, in the order of [`View::BUTTONS`].
    pub const fn touch(self, how_to_play: &'static str, buttons: &'static [&'static str]) -> Self {
        Self { with_touch: how_to_play, buttons: Some(buttons), ..self }
    }

    /// Sets the scoreboard's column headers for [`Standing::score`] and [`Standing::tally`]. If `tally` is empty, that
    /// column is not shown.
    pub const fn columns(self, score: &'static str, tally: &'static str) -> Self {
        Self { score, tally, ..self }
    }

    /// Sets the label for [`Standing::time`], such as "Best lap".
    pub const fn time(self, time: &'static str) -> Self {
        Self { time, ..self }
    }
}

/// The text of the game-over card. Return it from [`View::game_over`].
#[derive(Clone, Debug)]
pub struct GameOver {
    pub(crate) headline: String,
    pub(crate) summary: String,
    pub(crate) is_won: bool,
}

impl GameOver {
    /// Makes the card of a run that was not won. `headline` is its title, and `summary` is the line below, which may be
    /// empty. Both are shown as plain text.
    pub fn new(headline: impl Into<String>, summary: impl Into<String>) -> Self {
        Self { headline: headline.into(), summary: summary.into(), is_won: false }
    }

    /// Sets whether the run was won, which chooses between the victory jingle and the one for defeat.
    pub fn won(self, is_won: bool) -> Self {
        Self { is_won, ..self }
    }
}

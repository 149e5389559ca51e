//! Bomber's view, drawn with Canvas 2D. The game uses the Turns mode, so the view animates each move after it has
//! been played, and reports that it is busy until the animation ends.
//!
//! | File | Holds |
//! |---|---|
//! | `input.rs` | turning controls into moves and commands |
//! | `layout.rs` | where the board and its panels go |
//! | `replay.rs` | the animation of one turn |
//! | `field.rs`, `pieces.rs` | drawing the board, and each kind of piece |
//! | `signs.rs` | the status line, the timer, the players' panels and the buttons |
//! | `cards.rs`, `guide.rs` | the rules and the choice of bot, and the rules' illustrations |
//! | `changes.rs` | notices about players who join or leave |
//! | `words.rs` | the text, in English and Japanese |

mod cards;
mod changes;
mod field;
mod guide;
mod input;
mod layout;
mod pieces;
mod replay;
mod signs;
mod words;

use layout::Layout;
use replay::{Moment, Replay, middle};
use std::collections::VecDeque;
use warpback_core::{Seat, Standing, TurnTaking, math::Vec2};
use warpback_games::bomber::{Bomber, Cells, Click, Command, Event, Objection};
use warpback_web::{
    Card, Colour, Controls, GameOver, Lang, Paint, Particles, Pen, Scene, Shake, Sound, Text, Tone, View,
};

/// The most turns that may be queued for animation. The room does not wait for spectators, so their turns can pile
/// up, and then the oldest are skipped.
const MAX_REPLAYS: usize = 6;
const OBJECTION_SECONDS: f32 = 1.2;

/// Bomber's presentation state. Nothing in it affects the rules.
#[derive(Default)]
pub struct BomberView {
    input: input::InputState,
    changes: changes::Changes,
    /// The canvas's size and the layout as they were last drawn, since that is what a click was aimed at.
    screen: Vec2,
    layout: Layout,
    /// Whether the card that is showing starts with a button for each bot.
    offers_bots: bool,
    has_started_offline: bool,
    /// The turns that are waiting to be animated. The first is playing now.
    replays: VecDeque<Replay>,
    /// The particles, in units of one cell.
    particles: Particles,
    shake: Shake,
    /// The longest time seen on a turn's timer, in seconds, which is the full length of the timer's bar.
    full_time: f32,
    was_own_turn: bool,
    /// Why the last move was refused, and the scene's time when it was.
    objection: Option<(Objection, f32)>,
}

impl View for BomberView {
    type Game = Bomber;

    const BUTTONS: &'static [&'static [&'static str]] = input::BUTTONS;
    const POINTS: bool = true;

    fn text(lang: Lang) -> Text {
        words::text(lang)
    }

    fn bot_name(_: Seat, lang: Lang) -> String {
        lang.pick("Bot", "ボット").into()
    }

    fn input(&mut self, controls: &Controls, game: &Bomber, seat: Seat) -> Click {
        self.input.read(controls, game, seat, &self.layout, self.screen)
    }

    fn command(&mut self) -> Option<Command> {
        self.input.command.take()
    }

    fn card(&mut self, scene: &Scene<Bomber>) -> Option<Card> {
        let (game, seat, lang) = (scene.game(), scene.seat()?, scene.lang());
        if self.input.shows_rules {
            let bot = input::changeable_bot(game, seat);
            self.offers_bots = bot.is_some();
            return Some(cards::rules(bot, lang));
        }
        self.offers_bots = !self.is_busy() && input::is_offered_bot(game, seat);
        match (self.offers_bots, game.is_waiting()) {
            (true, true) if !scene.is_offline() => Some(cards::waiting(self.input.pick, lang)),
            (true, false) => Some(cards::next_opponent(self.input.pick, lang)),
            _ => None,
        }
    }

    fn choose(&mut self, index: usize) {
        self.input.shows_rules = false;
        if self.offers_bots && index < input::STRENGTHS.len() {
            self.input.choose_bot(index);
        }
    }

    fn notice(&mut self, scene: &Scene<Bomber>) -> Option<String> {
        // Nobody can join an offline room, so a game against a bot starts at once.
        if scene.is_offline() && scene.game().is_waiting() && !self.has_started_offline {
            self.has_started_offline = true;
            self.input.choose_bot(self.input.pick);
            return Some(words::offline_start(scene.lang()).into());
        }
        self.changes.explain(scene)
    }

    fn is_busy(&self) -> bool {
        !self.replays.is_empty()
    }

    fn event(&mut self, event: Event, scene: &Scene<Bomber>, sound: &Sound) {
        match event {
            Event::Played { round, before, click } => {
                self.objection = None;
                self.replays.push_back(Replay::new(round, *before, click));
                self.replays.drain(..self.replays.len().saturating_sub(MAX_REPLAYS));
            }
            Event::Refused(objection) => {
                self.objection = Some((objection, scene.seconds()));
                sound.play(Tone::triangle([180.0, 140.0], 0.14).volume(0.5));
            }
        }
    }

    /// Animations advance here and not in `draw`, so that a canvas with no size does not hold up the other player.
    fn animate(&mut self, scene: &Scene<Bomber>, sound: &Sound) {
        self.replays.retain(|replay| replay.round == scene.game().round);
        self.full_time = self.full_time.max(scene.turn_seconds().unwrap_or(1.0));
        let haste = self.replays.len() as f32;
        if let Some(mut replay) = self.replays.pop_front() {
            let from = replay.seconds;
            replay.seconds += (scene.real_frame_seconds() * haste).max(1e-4);
            self.feedback(&replay, from, sound);
            if replay.seconds < replay.length() {
                self.replays.push_front(replay);
            }
        }
        let is_own_turn = !self.is_busy() && player(scene).is_some() && scene.game().mover() == player(scene);
        if !std::mem::replace(&mut self.was_own_turn, is_own_turn) && is_own_turn {
            sound.play(Tone::sine([660.0, 880.0], 0.1).volume(0.25));
        }
    }

    fn game_over(&mut self, _: Standing, scene: &Scene<Bomber>) -> GameOver {
        words::game_over(&scene.confirmed().board, scene.seat().map_or(0, Seat::index), scene.lang())
    }

    fn draw(&mut self, scene: &Scene<Bomber>, pen: &Pen) {
        (self.screen, self.layout) = (pen.size(), Layout::new(pen.play_area()));
        let (game, lang, layout) = (scene.game(), scene.lang(), self.layout);
        let night = [(0.0, Colour::hex(0x332c6b)), (1.0, Colour::INK)];
        pen.rect(
            Vec2::ZERO,
            self.screen,
            Paint::Radial(self.screen / 2.0, self.screen.length() / 2.0, &night),
        );
        if game.is_waiting() && !scene.is_offline() {
            guide::draw(pen, scene.seconds());
            // A player's card already says that they are waiting, but a spectator has no card.
            if scene.seat().is_none() {
                pen.text(
                    words::waiting(lang),
                    pen.play_area().at(0.5, 0.0) + Vec2::Y * 14.0,
                    16.0,
                    Colour::PAPER,
                );
            }
            return;
        }
        let moment = self.replays.front().map_or(Moment::still(game.board), Replay::moment);
        let choices = scene.seat().filter(|_| self.was_own_turn).map(|seat| field::Choices {
            cells: game.board.reach(seat.index() & 1),
            are_bombs: self.input.sets_bombs(),
            hovered: self.input.hovered,
        });
        pen.moved(layout.corner + self.shake.offset(scene), 0.0, Vec2::splat(layout.cell), || {
            field::draw(pen, &moment, choices.unwrap_or_default(), scene.seconds());
            if let Some(seat) = scene.seat().filter(|_| self.was_own_turn) {
                field::point_at(pen, moment.fighters[seat.index() & 1].0, scene.seconds());
            }
            self.particles.draw(pen, scene.frame_seconds());
        });

        let signs = signs::Signs { scene, pen, layout, board: &moment.board };
        signs.status(self.full_time);
        if let Some(furniture) = layout.furniture {
            signs.cards(furniture.cards);
            if player(scene).is_some() && game.mover().is_some() {
                signs.button(furniture.bomb, words::bomb(lang), self.input.sets_bombs());
                signs.button(furniture.help, "?", self.input.shows_rules);
            }
        }
        if let Some((objection, since)) = self.objection {
            let left = OBJECTION_SECONDS - (scene.seconds() - since);
            signs.banner(words::objection(objection, lang), (4.0 * left).clamp(0.0, 1.0));
        }
    }
}

/// The seat of the person at this page. A replay follows a seat too, but nobody is playing it.
fn player(scene: &Scene<Bomber>) -> Option<Seat> {
    scene.seat().filter(|_| !scene.is_replay())
}

impl BomberView {
    /// Plays the sounds and particles for whatever has happened in a turn's animation since its time `from`.
    fn feedback(&mut self, replay: &Replay, from: f32, sound: &Sound) {
        let is_now = |at: f32| (from..replay.seconds).contains(&at);
        match replay.click {
            Click::Step(cell) if is_now(0.0) && replay.before.flames.with(replay.before.spares).has(cell) => {
                self.particles.shock(middle(cell), 1.0, Colour::TEAL);
                sound.cheer();
            }
            Click::Step(_) if is_now(0.0) => sound.play(Tone::sine([300.0, 420.0], 0.07).volume(0.35)),
            Click::Bomb(_) if is_now(0.0) => sound.play(Tone::sine([200.0, 90.0], 0.16).volume(0.8)),
            _ => {}
        }
        let mut dust = |cells: Cells, colour| {
            cells.iter().for_each(|cell| self.particles.burst(middle(cell), 12, 1.1, 0.1, colour))
        };
        for (link, _) in replay.links().filter(|(_, at)| is_now(*at)) {
            dust(link.within(replay.before.crates), pieces::WOOD);
            dust(
                link.within(replay.after.fighters.map(|fighter| fighter.cell).into_iter().collect()),
                Colour::PAPER,
            );
            self.shake.add(7.0);
            sound.play(Tone::noise([2200.0, 90.0], 0.6));
            sound.play(Tone::sine([110.0, 35.0], 0.4));
        }
        if is_now(replay.length()) && !replay.fallen().is_empty() {
            dust(replay.fallen(), pieces::STONE);
            self.shake.add(4.0);
            sound.play(Tone::noise([500.0, 60.0], 0.25).volume(0.8));
        }
    }
}

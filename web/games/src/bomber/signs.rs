//! Draws the HUD round the board: whose turn it is, the timer, the two players' cards, and the buttons.

use super::{
    layout::{Layout, Plate},
    pieces, player, words,
};
use warpback_core::{Seat, math::Vec2};
use warpback_games::bomber::{Board, Bomber, Who, tuning::CLOSING_TURN};
use warpback_web::{Colour, Pen, Scene};

const PANEL: Colour = Colour::hex(0x2b2757);

pub struct Signs<'a> {
    pub scene: &'a Scene<'a, Bomber>,
    pub pen: &'a Pen,
    pub layout: Layout,
    /// The board as the animation shows it, which may be behind the game state.
    pub board: &'a Board,
}

impl Signs<'_> {
    pub fn name(&self, seat: usize) -> String {
        match self.scene.game().sides[seat].who {
            Who::Nobody => "…".into(),
            Who::Person => self.scene.label(Seat(seat as u16), 14),
            Who::Bot(strength) => words::bot(strength, self.scene.lang()),
        }
    }

    /// Draws whose turn it is, the timer, and the countdown to the falling walls. `full_time` is the timer's full
    /// length, in seconds.
    pub fn status(&self, full_time: f32) {
        let (game, lang, board, layout) = (self.scene.game(), self.scene.lang(), self.board, self.layout);
        let is_own = player(self.scene) == Some(Seat(board.mover() as u16));
        let wants_rematch = player(self.scene)
            .and_then(|seat| game.sides.get(seat.index()))
            .is_some_and(|side| side.wants_rematch);
        let eager = game.sides.iter().position(|side| side.wants_rematch);
        let away = (0..2).find(|seat| self.scene.is_away(Seat(*seat as u16)));
        let (line, colour) = match board.winner() {
            _ if wants_rematch => (words::awaiting_rematch(lang).into(), Colour::PAPER),
            _ if let Some(seat) = eager => (words::wants_rematch(&self.name(seat), lang), Colour::TEAL),
            _ if let Some(seat) = away.filter(|_| !is_own || board.is_over()) => {
                (words::away(&self.name(seat), lang), Colour::VERMILION)
            }
            Some(winner) => (words::wins(&self.name(winner), lang), Colour::GOLD),
            None if board.is_over() => (words::draw(lang).into(), Colour::GOLD),
            None if is_own => (words::your_turn(lang).into(), Colour::GOLD),
            None => (words::turn_of(&self.name(board.mover()), lang), Colour::PAPER),
        };
        self.pen.caption(&line, layout.status, (layout.side() / 19.0).clamp(13.0, 20.0), colour);
        if let Some(left) = self
            .scene
            .turn_seconds()
            .filter(|_| game.sides[board.mover()].who == Who::Person && !board.is_over())
        {
            let (middle, half) = (layout.point(Vec2::new(4.5, -0.1)), Vec2::X * layout.side() / 2.0);
            let colour = if left < 4.0 { Colour::VERMILION } else { Colour::TEAL };
            self.pen.line(
                &[middle - half * left / full_time, middle + half * left / full_time],
                0.13 * layout.cell,
                colour,
            );
            if left < 4.0 {
                self.pen.text(&(left as u32 + 1).to_string(), layout.point(Vec2::splat(0.5)), 20.0, colour);
            }
        }
        if let Some(turns @ 1..=10) = CLOSING_TURN.checked_sub(board.turn).filter(|_| !board.is_over()) {
            self.pen.text(
                &words::closing(turns, lang),
                layout.point(Vec2::new(4.5, 9.2)) - Vec2::Y * 7.0,
                13.0,
                Colour::GOLD,
            );
        }
    }

    pub fn cards(&self, cards: [Plate; 2]) {
        for (seat, (fighter, Plate { centre, size })) in self.board.fighters.iter().zip(cards).enumerate() {
            let (pen, colour) = (self.pen, Colour::of_seat(Seat(seat as u16)));
            if self.board.mover() == seat && !self.board.is_over() {
                pen.plate(centre, size, 14.0, colour);
            }
            pen.plate(centre, size - 6.0, 11.0, PANEL);
            let name_height = (size.x / 10.0).min(14.0);
            pen.text(&self.name(seat), centre - Vec2::Y * 12.0, name_height, colour.mix(Colour::PAPER, 0.35));
            pen.moved(centre + Vec2::Y * 10.0, 0.0, Vec2::splat(size.x / 6.0), || {
                pieces::fighter(pen, (Vec2::X * -2.1, 0.0), colour, Vec2::ZERO, fighter.fate);
                pieces::flame(pen, Vec2::X * -0.7, 0.3);
                pen.text(&fighter.fire.to_string(), Vec2::X * -0.1, 0.6, Colour::PAPER);
                pen.disc(Vec2::X * 0.95, 0.4, Colour::PAPER.alpha(0.3));
                pieces::bomb(pen, Vec2::X * 0.95, 0, 0.85, 0.0);
                pen.text(
                    &format!("{}/{}", self.board.bombs_left(seat), fighter.bombs),
                    Vec2::X * 1.95,
                    0.55,
                    Colour::PAPER,
                );
            });
        }
    }

    /// Draws a line of text across the middle of the board.
    pub fn banner(&self, line: &str, opacity: f32) {
        let middle = Vec2::new(self.layout.status.x, self.layout.point(Vec2::splat(4.5)).y);
        let height = (0.42 * self.layout.cell).max(13.0);
        self.pen.faded(opacity, || {
            self.pen.plate(middle, Vec2::new(16.0, 2.1) * height, 0.7 * height, Colour::INK.alpha(0.8));
            self.pen.caption(line, middle, height, Colour::PAPER);
        });
    }

    pub fn button(&self, Plate { centre, size }: Plate, label: &str, is_on: bool) {
        let colour = if is_on { Colour::hex(0xd9861f) } else { Colour::hex(0x554e9c) };
        self.pen.plate(centre + Vec2::Y * 3.0, size, size.y * 0.25, colour.mix(Colour::INK, 0.45));
        self.pen.plate(centre, size, size.y * 0.25, colour);
        self.pen.text(label, centre, size.y * 0.37, Colour::PAPER);
    }
}

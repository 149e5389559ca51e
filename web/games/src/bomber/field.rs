//! Draws the board, with the player's legal moves and warnings of coming blasts and walls.

use super::{
    pieces,
    replay::{Moment, middle},
};
use warpback_core::{
    Seat,
    math::{IVec2, Vec2, sin},
};
use warpback_games::bomber::{
    Board, Cell, Cells,
    tuning::{FUSE, SIDE},
};
use warpback_web::{Colour, Pen};

/// Walls cast a shadow for this many turns before they fall.
const WARNING_TURNS: u16 = 4;

/// The moves to highlight for the player.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    pub cells: Cells,
    pub are_bombs: bool,
    pub hovered: Option<Cell>,
}

/// Draws the board in units of one cell, with the origin at its top left.
pub fn draw(pen: &Pen, moment: &Moment, choices: Choices, seconds: f32) {
    let (board, side) = (&moment.board, f32::from(SIDE));
    pen.plate(Vec2::splat(side / 2.0), Vec2::splat(side + 0.4), 0.25, Colour::hex(0x443e80));
    Cell::all().for_each(|cell| pieces::floor(pen, middle(cell), cell.coordinates().element_sum() % 2 == 0));
    if !board.is_over() {
        warnings(pen, board, seconds);
    }
    for cell in choices.cells.iter() {
        let colour = if choices.are_bombs { Colour::GOLD } else { Colour::TEAL };
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|way| middle(cell) + Vec2::from(way) * 0.4);
        pen.polygon(
            &corners,
            colour.alpha(if choices.hovered == Some(cell) { 0.55 } else { 0.2 + 0.08 * sin(seconds * 5.0) }),
        );
        pen.line(&corners, 0.07, colour);
        if choices.are_bombs {
            pen.faded(0.55, || pieces::bomb(pen, middle(cell), 0, 0.7, 0.0));
        }
    }
    for cell in Cell::all() {
        match middle(cell) {
            at if board.walls.has(cell) => pieces::wall(pen, at, cell.coordinates() % 2 == IVec2::ONE),
            at if board.crates.has(cell) => pieces::wooden_crate(pen, at),
            at if board.flames.with(board.spares).has(cell) => {
                pieces::power_up(pen, at, board.flames.has(cell), seconds)
            }
            _ => {}
        }
    }
    board
        .bombs
        .iter()
        .flatten()
        .for_each(|bomb| pieces::bomb(pen, middle(bomb.cell), bomb.fuse.max(1), 1.0, seconds));
    moment.growing.into_iter().for_each(|(cell, size)| pieces::bomb(pen, middle(cell), FUSE, size, seconds));
    for (seat, (fighter, (at, hop))) in board.fighters.iter().zip(moment.fighters).enumerate() {
        let is_moving = board.mover() == seat && !board.is_over();
        let hop = hop + if is_moving { 0.07 * sin(seconds * 6.0).abs() } else { 0.0 };
        let gaze = (moment.fighters[1 - seat].0 - at).normalize_or_zero();
        if !board.walls.has(fighter.cell) {
            pieces::fighter(pen, (at, hop), Colour::of_seat(Seat(seat as u16)), gaze, fighter.fate);
        }
    }
    for (layer, (cells, age)) in (0..3).flat_map(|layer| moment.fires.iter().map(move |fire| (layer, *fire)))
    {
        for (cell, step) in
            cells.iter().flat_map(|cell| [IVec2::ZERO, IVec2::X, IVec2::Y].map(|step| (cell, step)))
        {
            if let Some(next) = cell.plus(step).filter(|next| cells.has(*next)) {
                pieces::blast(pen, [middle(cell), middle(next)], age, layer);
            }
        }
    }
    let (falling, share) = moment.falling;
    for cell in falling.iter().filter(|_| share > 0.0) {
        pen.faded(3.0 * share, || {
            pieces::wall(pen, middle(cell) - Vec2::Y * 2.5 * (1.0 - share * share), false)
        });
    }
}

/// Draws an arrow over the player's own fighter.
pub fn point_at(pen: &Pen, at: Vec2, seconds: f32) {
    let tip = at - Vec2::Y * (0.5 + 0.1 * sin(seconds * 6.0).abs());
    pen.polygon(&[tip, tip - Vec2::new(0.17, 0.24), tip + Vec2::new(0.17, -0.24)], Colour::GOLD);
}

/// Marks the cells in danger. Coming fire is redder the sooner it comes, and a wall's shadow grows until it falls.
fn warnings(pen: &Pen, board: &Board, seconds: f32) {
    let (soon, ever) = (board.threat(2), board.threat(FUSE));
    for cell in ever.iter() {
        let colour = if soon.has(cell) {
            Colour::VERMILION.alpha(0.8 + 0.15 * sin(seconds * 9.0))
        } else {
            pieces::FLAME.alpha(0.5)
        };
        pen.rect(middle(cell) - 0.47, Vec2::splat(0.94), colour);
        // The stripes carry the warning for players who cannot tell red from green.
        for shift in [-0.4, 0.0, 0.4].into_iter().filter(|shift| soon.has(cell) || *shift == 0.0) {
            let reach = Vec2::new(1.0, -1.0) * (0.4 - f32::abs(shift) / 2.0);
            pen.line(
                &[-reach, reach].map(|end| middle(cell) + end + shift / 2.0),
                0.07,
                Colour::PAPER.alpha(0.35),
            );
        }
    }
    for turns in 0..WARNING_TURNS {
        for cell in Board::falls_after(board.turn.saturating_add(turns)).iter() {
            let size = 0.96 - 0.14 * f32::from(turns);
            pen.rect(
                middle(cell) - size / 2.0,
                Vec2::splat(size),
                Colour::INK.alpha(0.7 - 0.1 * f32::from(turns)),
            );
            pen.text(&(turns + 1).to_string(), middle(cell), 0.36, Colour::GOLD);
        }
    }
}

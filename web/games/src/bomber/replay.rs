//! The animation of one turn: the move, then each link of the chain of blasts, and then the walls that fall.

use warpback_core::math::Vec2;
use warpback_games::bomber::{Board, Cell, Cells, Chain, Click};

/// The length of the move's animation, in seconds.
const ACTION: f32 = 0.2;
/// The delay from one link of a chain to the next, in seconds.
const LINK: f32 = 0.18;
/// How long a blast burns, in seconds.
const FLAME: f32 = 0.55;
/// How long a wall takes to fall, in seconds.
const FALL: f32 = 0.3;

/// One turn's animation, and how many `seconds` of it have played.
pub struct Replay {
    pub round: u16,
    pub before: Board,
    pub after: Board,
    pub click: Click,
    pub chain: Chain,
    pub seconds: f32,
}

/// What to draw at one moment of an animation.
pub struct Moment {
    pub board: Board,
    /// Where each fighter is, in cells, and how high they have hopped.
    pub fighters: [(Vec2, f32); 2],
    /// The cells that each blast has on fire, with its age from 0 to 1.
    pub fires: Vec<(Cells, f32)>,
    /// The walls that are falling, and the share of the fall that is done.
    pub falling: (Cells, f32),
    /// A bomb that is being set, and its size from 0 to 1.
    pub growing: Option<(Cell, f32)>,
}

pub fn middle(cell: Cell) -> Vec2 {
    cell.coordinates().as_vec2() + 0.5
}

impl Moment {
    pub fn still(board: Board) -> Self {
        let fighters = board.fighters.map(|fighter| (middle(fighter.cell), 0.0));
        Self { board, fighters, fires: Vec::new(), falling: Default::default(), growing: None }
    }
}

impl Replay {
    pub fn new(round: u16, before: Board, click: Click) -> Self {
        let mut after = before;
        let chain = after.play(click);
        Self { round, before, after, click, chain, seconds: 0.0 }
    }

    /// The cells of each link of the chain, and the time in seconds at which it explodes.
    pub fn links(&self) -> impl Iterator<Item = (Cells, f32)> {
        self.chain
            .into_iter()
            .filter(|link| !link.is_empty())
            .zip(0..)
            .map(|(link, number)| (link, ACTION + LINK * number as f32))
    }

    pub fn fallen(&self) -> Cells {
        self.after.walls.without(self.before.walls)
    }

    /// The length of the whole animation, in seconds.
    pub fn length(&self) -> f32 {
        self.links().last().map_or(ACTION, |(_, at)| at + FLAME)
            + if self.fallen().is_empty() { 0.0 } else { FALL }
    }

    pub fn moment(&self) -> Moment {
        let (acted, mover) = ((self.seconds / ACTION).min(1.0), self.before.mover());
        let mut moment = Moment::still(self.before);
        let burnt = self
            .links()
            .filter(|(_, at)| self.seconds >= *at)
            .fold(Cells::default(), |burnt, (link, _)| burnt.with(link));
        let board = &mut moment.board;
        board.crates = board.crates.without(burnt);
        board.bombs.iter_mut().for_each(|slot| _ = slot.take_if(|bomb| burnt.has(bomb.cell)));
        if acted == 1.0 {
            (board.flames, board.spares) = (self.after.flames, self.after.spares);
            board.bombs.iter_mut().flatten().for_each(|bomb| bomb.fuse = bomb.fuse.saturating_sub(1));
        }
        for (shown, after) in board.fighters.iter_mut().zip(self.after.fighters) {
            shown.fate = after.fate.filter(|_| burnt.has(after.cell));
        }
        match self.click {
            Click::Step(cell) => {
                let eased = acted * acted * (3.0 - 2.0 * acted);
                moment.fighters[mover] =
                    (moment.fighters[mover].0.lerp(middle(cell), eased), acted * (1.0 - acted));
            }
            Click::Bomb(cell) => moment.growing = Some((cell, acted)).filter(|_| !burnt.has(cell)),
            Click::None => {}
        }
        moment.fires = self
            .links()
            .map(|(link, at)| (link, (self.seconds - at) / FLAME))
            .filter(|(_, age)| (0.0..1.0).contains(age))
            .collect();
        moment.falling = (self.fallen(), 1.0 - (self.length() - self.seconds) / FALL);
        moment
    }
}

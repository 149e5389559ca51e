//! The bot: alpha-beta, one turn deeper at a time, on a stack of its own so that it can stop after any position.

use super::{Board, Cells, Click, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::Dice;

const WON: i32 = 100_000;

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is what it is called")]
pub enum Strength {
    Easy,
    Fair,
    Hard,
}

struct Node {
    board: Board,
    /// Those still to try, last first.
    clicks: Vec<Click>,
    trying: Click,
    best: (i32, Click),
    /// A score of this or more is one that the other would never allow.
    ceiling: i32,
}

pub struct Search {
    root: Board,
    /// Last first.
    order: Vec<Click>,
    stack: Vec<Node>,
    depth: u8,
    deepest: u8,
    positions: u32,
    choice: Click,
}

impl Search {
    pub fn new(mut board: Board, strength: Strength, dice: &mut Dice) -> Self {
        // It does not look under crates.
        (board.flames, board.spares) =
            (board.flames.without(board.crates), board.spares.without(board.crates));
        let mut order: Vec<Click> = Vec::new();
        for click in board.clicks() {
            order.insert(dice.below(order.len() as u32 + 1) as usize, click);
        }
        let deepest =
            if dice.chance(BOT_SLIPS[strength as usize]) { 0 } else { BOT_DEPTH[strength as usize] };
        let choice = order.last().copied().unwrap_or_default();
        Self { root: board, order, stack: Vec::new(), depth: 0, deepest, positions: 0, choice }
    }

    /// Looks at a few more positions. The last slice gives the move.
    pub fn slice(&mut self) -> Option<Click> {
        for _ in 0..SLICE_POSITIONS {
            if self.positions >= BOT_POSITIONS || self.stack.is_empty() && !self.deepen() {
                return Some(self.choice);
            }
            self.advance();
        }
        None
    }

    /// The best of the last depth is tried first.
    fn deepen(&mut self) -> bool {
        self.order.retain(|click| *click != self.choice);
        self.order.push(self.choice);
        self.depth += 1;
        let best = (-2 * WON, self.choice);
        self.stack.push(Node {
            board: self.root,
            clicks: self.order.clone(),
            trying: self.choice,
            best,
            ceiling: 2 * WON,
        });
        self.depth <= self.deepest && self.order.len() > 1
    }

    fn advance(&mut self) {
        let height = self.stack.len();
        let Some(node) = self.stack.last_mut() else { return };
        let score = match node.clicks.pop().filter(|_| node.best.0 < node.ceiling) {
            None => {
                let (score, click) = node.best;
                self.stack.pop();
                if self.stack.is_empty() {
                    self.choice = click;
                }
                -score
            }
            Some(click) => {
                let (mut board, seat) = (node.board, node.board.mover());
                board.play(click);
                (node.trying, self.positions) = (click, self.positions + 1);
                if !board.is_over() && height < usize::from(self.depth) {
                    let mut clicks: Vec<Click> = board.clicks().collect();
                    clicks.reverse();
                    let (best, ceiling) = ((-node.ceiling, Click::None), -node.best.0);
                    return self.stack.push(Node { board, clicks, trying: Click::None, best, ceiling });
                }
                worth(&board, seat, height as i32)
            }
        };
        if let Some(node) = self.stack.last_mut().filter(|node| score > node.best.0) {
            node.best = (score, node.trying);
        }
    }
}

/// To one seat. A near win is worth more than a far one.
fn worth(board: &Board, seat: usize, turns: i32) -> i32 {
    if board.is_over() {
        return board.winner().map_or(0, |winner| if winner == seat { WON - turns } else { turns - WON });
    }
    let (threat, taken) = (board.threat(FUSE), board.taken());
    let merit = |seat: usize| {
        let fighter = board.fighters[seat];
        let room = (0..3).fold(Cells::from(fighter.cell), |room, _| room.grown().without(taken).with(room));
        let (refuge, gifts) =
            (room.without(threat).count(), room.within(board.flames.with(board.spares)).count());
        let from_middle = (fighter.cell.place() - i32::from(SIDE / 2)).abs().element_sum();
        let pull = 3 + i32::from(board.turn.min(CLOSING_TURN)) / 4;
        let own = board.bombs.iter().flatten().filter(|bomb| usize::from(bomb.is_seconds) == seat);
        let digging =
            own.map(|bomb| Cells::from(bomb.cell).grown().within(board.crates).count()).sum::<i32>();
        40 * i32::from(fighter.fire.saturating_add(fighter.bombs))
            + 4 * refuge.min(8)
            + 10 * gifts
            + 14 * digging
            - pull * from_middle
            - if refuge == 0 { 400 } else { 0 }
    };
    merit(seat) - merit(1 - seat)
}

/// The step that is furthest from harm, for a player whose time has run out.
pub fn safest_step(board: &Board) -> Click {
    let steps = board.clicks().filter(|click| matches!(click, Click::Step(_)));
    let after = |click: &Click| {
        let mut after = *board;
        after.play(*click);
        let cell = after.fighters[board.mover()].cell;
        (
            worth(&after, board.mover(), 0) > -WON / 2,
            !after.threat(1).has(cell),
            worth(&after, board.mover(), 0),
        )
    };
    steps.max_by_key(after).unwrap_or_default()
}

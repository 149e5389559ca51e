//! One position, and the turn that leads to the next.

use super::{
    cells::{Cell, Cells, WAYS},
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{Dice, math::IVec2};

const MAX_BOMBS: usize = 2 * BOMBS[1] as usize;

/// One turn's action: a cell, and the left button or the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Click {
    /// No click.
    #[default]
    None,
    /// Steps there.
    Step(Cell),
    /// Sets a bomb there.
    Bomb(Cell),
}

/// Why a click does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is what it is called")]
pub enum Objection {
    NotYourTurn,
    NotNextToYou,
    NotFree,
    NoBombsLeft,
}

/// One of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    /// Where they stand.
    pub cell: Cell,
    /// How far their blasts reach.
    pub fire: u8,
    /// How many bombs they may have on the board.
    pub bombs: u8,
    /// What ended them.
    pub fate: Option<Fate>,
}

/// How a player loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is what it is called")]
pub enum Fate {
    Burnt,
    Suffocated,
    Crushed,
    Forfeited,
}

/// A bomb on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bomb {
    /// Where it is.
    pub cell: Cell,
    /// It goes off at the end of this many more turns.
    pub fuse: u8,
    /// How far it reaches.
    pub fire: u8,
    /// It is the second seat's.
    pub is_seconds: bool,
}

/// A position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    /// Pillars, and the walls that have fallen.
    pub walls: Cells,
    /// A blast breaks one, and stops there.
    pub crates: Cells,
    /// Power-ups for more fire, those under crates too.
    pub flames: Cells,
    /// The same for one more bomb.
    pub spares: Cells,
    /// In no order.
    pub bombs: [Option<Bomb>; MAX_BOMBS],
    /// By seat.
    pub fighters: [Fighter; 2],
    /// Turns played.
    pub turn: u16,
    /// The second seat is to move.
    pub is_seconds_turn: bool,
}

/// A chain of blasts: the cells that each link sets on fire.
pub type Chain = [Cells; MAX_BOMBS];

impl Board {
    /// The same for both players, turned half round.
    pub fn new(dice: &mut Dice, is_seconds_turn: bool) -> Self {
        let start = Cell::at(IVec2::new(0, i32::from(SIDE / 2))).unwrap_or_default();
        let fighters = [start, start.opposite()].map(|cell| Fighter {
            cell,
            fire: FIRE[0],
            bombs: BOMBS[0],
            fate: None,
        });
        let walls: Cells = Cell::all().filter(|cell| cell.place() % 2 == IVec2::ONE).collect();
        let (none, home) = (Cells::default(), Cells::from(start).with(start.opposite()).grown().grown());
        let mut board = Self {
            walls,
            crates: none,
            flames: none,
            spares: none,
            bombs: [None; MAX_BOMBS],
            fighters,
            turn: 0,
            is_seconds_turn,
        };
        for cell in Cell::all().take(usize::from(SIDE * SIDE / 2) + 1) {
            let pair = Cells::from(cell).with(cell.opposite());
            if !walls.with(home).has(cell) && dice.chance(CRATES) {
                board.crates = board.crates.with(pair);
                if dice.chance(POWER_UPS) {
                    let kind = if dice.chance(0.6) { &mut board.flames } else { &mut board.spares };
                    *kind = kind.with(pair);
                }
            }
        }
        board
    }

    /// The index of the seat that is to move.
    pub fn mover(&self) -> usize {
        usize::from(self.is_seconds_turn)
    }

    /// Whether anyone has met their fate.
    pub fn is_over(&self) -> bool {
        self.fighters.iter().any(|fighter| fighter.fate.is_some())
    }

    /// The index of the one who is left. `None` in a draw, and until the end.
    pub fn winner(&self) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.fate.is_none()).filter(|_| self.is_over())
    }

    /// How many more bombs a seat may set now.
    pub fn bombs_left(&self, seat: usize) -> u8 {
        let set = self.bombs.iter().flatten().filter(|bomb| usize::from(bomb.is_seconds) == seat).count();
        self.fighters[seat].bombs.min(BOMBS[1]).saturating_sub(set as u8)
    }

    /// The free cells next to a seat.
    pub fn reach(&self, seat: usize) -> Cells {
        Cells::from(self.fighters[seat].cell).grown().without(self.taken())
    }

    /// Why the mover may not do that.
    pub fn objection(&self, click: Click) -> Option<Objection> {
        let (Click::Step(cell) | Click::Bomb(cell)) = click else { return Some(Objection::NotNextToYou) };
        let own = self.fighters[self.mover()].cell;
        match click {
            _ if cell == own || !Cells::from(own).grown().has(cell) => Some(Objection::NotNextToYou),
            _ if self.taken().has(cell) => Some(Objection::NotFree),
            Click::Bomb(_) if self.bombs_left(self.mover()) == 0 => Some(Objection::NoBombsLeft),
            _ => None,
        }
    }

    /// All that the mover may do, steps first.
    pub fn clicks(&self) -> impl Iterator<Item = Click> + use<> {
        let (own, taken, has_bomb) =
            (self.fighters[self.mover()].cell, self.taken(), self.bombs_left(self.mover()) > 0);
        let free = WAYS.map(|way| own.plus(way).filter(|cell| !taken.has(*cell))).into_iter().flatten();
        free.clone().map(Click::Step).chain(free.filter(move |_| has_bomb).map(Click::Bomb))
    }

    /// Plays an allowed click: the action, the fuses, the closing board, and then the other's air.
    pub fn play(&mut self, click: Click) -> Chain {
        self.bombs.iter_mut().flatten().for_each(|bomb| bomb.fuse = bomb.fuse.saturating_sub(1));
        let (is_seconds, fighter) = (self.is_seconds_turn, &mut self.fighters[self.mover()]);
        match (click, self.bombs.iter_mut().find(|slot| slot.is_none())) {
            (Click::Step(cell), _) => {
                fighter.cell = cell;
                fighter.fire = fighter.fire.saturating_add(self.flames.has(cell).into()).min(FIRE[1]);
                fighter.bombs = fighter.bombs.saturating_add(self.spares.has(cell).into()).min(BOMBS[1]);
                (self.flames, self.spares) = (self.flames.without(cell), self.spares.without(cell));
            }
            (Click::Bomb(cell), Some(slot)) => {
                *slot = Some(Bomb { cell, fuse: FUSE, fire: fighter.fire, is_seconds })
            }
            _ => {}
        }
        let chain = self.explode(0);
        self.end(chain.into_iter().fold(Cells::default(), Cells::with), Fate::Burnt);
        self.close(Self::falls_after(self.turn));
        (self.turn, self.is_seconds_turn) = (self.turn.saturating_add(1), !is_seconds);
        if !self.is_over() && self.reach(self.mover()).is_empty() {
            self.fighters[self.mover()].fate = Some(Fate::Suffocated);
        }
        chain
    }

    /// The cells that will burn within this many turns, if nobody sets another bomb.
    pub fn threat(&self, turns: u8) -> Cells {
        let mut board = *self;
        (1..=turns.min(FUSE)).flat_map(|turn| board.explode(turn)).fold(Cells::default(), Cells::with)
    }

    /// The cells on which walls fall at the end of a turn, counted from 0. Pillars are passed over.
    pub fn falls_after(turn: u16) -> Cells {
        let Some(count) = turn.checked_sub(CLOSING_TURN) else { return Cells::default() };
        let last = i32::from(SIDE) - 1;
        let half_ring = |ring: i32| {
            let top = (ring..last - ring).map(move |x| IVec2::new(x, ring));
            top.chain((ring..last - ring).map(move |y| IVec2::new(last - ring, y)))
        };
        let spiral = (0..last / 2).flat_map(half_ring).chain([IVec2::splat(last / 2)]);
        let cell = spiral.filter(|at| at % 2 != IVec2::ONE).nth(count.into()).and_then(Cell::at);
        cell.into_iter().flat_map(|cell| [cell, cell.opposite()]).collect()
    }

    pub(super) fn taken(&self) -> Cells {
        let bombs = self.bombs.iter().flatten().map(|bomb| bomb.cell);
        bombs.chain(self.fighters.map(|fighter| fighter.cell)).fold(self.walls.with(self.crates), Cells::with)
    }

    /// Sets off the bombs with no more than `fuse` left, and all that their fire reaches.
    fn explode(&mut self, fuse: u8) -> Chain {
        let (mut chain, mut burnt) = (Chain::default(), Cells::default());
        for link in &mut chain {
            let is_due = |bomb: &mut Bomb| bomb.fuse <= fuse || burnt.has(bomb.cell);
            for bomb in self.bombs.iter_mut().filter_map(|slot| slot.take_if(is_due)) {
                *link = link.with(bomb.cell);
                for way in WAYS {
                    let ray = (1..=i32::from(bomb.fire)).map_while(|far| bomb.cell.plus(way * far));
                    for cell in ray.take_while(|cell| !self.walls.has(*cell)) {
                        *link = link.with(cell);
                        if self.crates.has(cell) {
                            break;
                        }
                    }
                }
            }
            if link.is_empty() {
                break;
            }
            burnt = burnt.with(*link);
        }
        // A power-up outlives the blast that uncovers it, and no other.
        let bare = burnt.without(self.crates);
        (self.flames, self.spares, self.crates) =
            (self.flames.without(bare), self.spares.without(bare), self.crates.without(burnt));
        chain
    }

    fn close(&mut self, cells: Cells) {
        if cells.is_empty() || self.is_over() {
            return;
        }
        self.walls = self.walls.with(cells);
        [&mut self.crates, &mut self.flames, &mut self.spares]
            .into_iter()
            .for_each(|set| *set = set.without(cells));
        self.bombs.iter_mut().for_each(|slot| _ = slot.take_if(|bomb| cells.has(bomb.cell)));
        self.end(cells, Fate::Crushed);
    }

    fn end(&mut self, cells: Cells, fate: Fate) {
        self.fighters
            .iter_mut()
            .filter(|fighter| cells.has(fighter.cell))
            .for_each(|fighter| fighter.fate = Some(fate));
    }
}

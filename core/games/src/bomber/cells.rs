//! Cells, and sets of them.

use super::tuning::SIDE;
use serde::{Deserialize, Serialize};
use warpback_core::math::IVec2;

pub const COUNT: u8 = SIDE * SIDE;
/// Up, right, down and left.
pub const WAYS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// Counted in reading order. One from a socket may be off the board, and is then in no set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell(u8);

impl Cell {
    /// `None` off the board.
    pub fn at(IVec2 { x, y }: IVec2) -> Option<Self> {
        let side = i32::from(SIDE);
        ((0..side).contains(&x) && (0..side).contains(&y)).then(|| Self((y * side + x) as u8))
    }

    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COUNT).map(Self)
    }

    /// Its column and row.
    pub fn place(self) -> IVec2 {
        IVec2::new((self.0 % SIDE).into(), (self.0 / SIDE).into())
    }

    /// The one that far away, if it is on the board.
    pub fn plus(self, step: IVec2) -> Option<Self> {
        Self::at(self.place() + step)
    }

    /// The one across the middle.
    pub fn opposite(self) -> Self {
        Self((COUNT - 1).saturating_sub(self.0))
    }
}

/// A set of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells(u128);

impl Cells {
    /// Whether it holds a cell.
    pub fn has(self, cell: Cell) -> bool {
        self.0 & Self::from(cell).0 != 0
    }

    /// Whether it holds none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those that are in either.
    pub fn with(self, other: impl Into<Self>) -> Self {
        Self(self.0 | other.into().0)
    }

    /// Those that are not in the other.
    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    /// Those that are in both.
    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// In reading order.
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        Cell::all().filter(move |cell| self.has(*cell))
    }

    pub(super) fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    /// These and their neighbours.
    pub(super) fn grown(self) -> Self {
        const ALL: u128 = (1 << COUNT) - 1;
        const LEFT_EDGE: u128 = ALL / ((1 << SIDE) - 1);
        let sideways = (self.0 << 1 & !LEFT_EDGE) | (self.0 & !LEFT_EDGE) >> 1;
        Self((self.0 | sideways | self.0 << SIDE | self.0 >> SIDE) & ALL)
    }
}

impl From<Cell> for Cells {
    fn from(cell: Cell) -> Self {
        Self(if cell.0 < COUNT { 1 << cell.0 } else { 0 })
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::default(), Self::with)
    }
}

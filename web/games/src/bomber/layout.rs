//! Where things go, on a wide screen and on an upright one.

use warpback_core::math::Vec2;
use warpback_games::bomber::{Cell, tuning::SIDE};

#[derive(Clone, Copy, Default)]
pub struct Button {
    pub centre: Vec2,
    pub size: Vec2,
}

impl Button {
    pub fn holds(self, point: Vec2) -> bool {
        (point - self.centre).abs().cmple(self.size / 2.0 + 3.0).all()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// The board's top left, and the pixels in a cell.
    pub corner: Vec2,
    pub cell: f32,
    /// The middle of the line that says whose turn it is.
    pub status: Vec2,
    /// The middle of each seat's card.
    pub cards: [Vec2; 2],
    pub bomb: Button,
    pub help: Button,
}

impl Layout {
    pub fn new(screen: Vec2) -> Self {
        let is_wide = screen.x > 1.15 * screen.y;
        let (top, side) = match is_wide {
            true if screen.y < 450.0 => (40.0, screen.y - 84.0),
            true => (62.0, (screen.y - 122.0).min(screen.x - 330.0)),
            false => (152.0, (screen.x - 26.0).min(screen.y - 318.0)),
        };
        let side = side.max(120.0);
        let (corner, middle) = (Vec2::new((screen.x - side) / 2.0, top), screen.x / 2.0);
        let (cards, buttons) = match is_wide {
            true => {
                let (aside, y) = (side / 2.0 + 88.0, (top + side * 0.5).max(146.0));
                ([-aside, aside].map(|x| Vec2::new(middle + x, y)), Vec2::new(middle + aside, y + 70.0))
            }
            false => (
                [-0.25, 0.25].map(|x| Vec2::new(middle + x * screen.x.min(420.0), top + side + 40.0)),
                Vec2::new(middle, top + side + 98.0),
            ),
        };
        Self {
            corner,
            cell: side / f32::from(SIDE),
            status: Vec2::new(middle, top - if is_wide && screen.y >= 450.0 { 36.0 } else { 25.0 }),
            cards,
            bomb: Button { centre: buttons - Vec2::X * 25.0, size: Vec2::new(98.0, 46.0) },
            help: Button { centre: buttons + Vec2::X * 53.0, size: Vec2::splat(46.0) },
        }
    }

    pub fn side(&self) -> f32 {
        self.cell * f32::from(SIDE)
    }

    pub fn cell_at(&self, point: Vec2) -> Option<Cell> {
        Cell::at(((point - self.corner) / self.cell).floor().as_ivec2())
    }

    /// A point of the board, given in cells.
    pub fn point(&self, at: Vec2) -> Vec2 {
        self.corner + at * self.cell
    }

    /// The three bots' buttons: under the guide or, so as not to hide a finished game, in place of the status.
    pub fn bots(&self, is_over: bool) -> [Button; 3] {
        let (y, height) = match is_over {
            true => (self.status.y - 2.0, 32.0),
            false => (self.point(Vec2::splat(8.0)).y, 1.05 * self.cell),
        };
        [1.7, 4.5, 7.3].map(|x| Button {
            centre: Vec2::new(self.point(Vec2::splat(x)).x, y),
            size: Vec2::new(2.5 * self.cell, height),
        })
    }
}

//! Where the board, the players' cards and the buttons go in the play area.

use warpback_core::math::Vec2;
use warpback_games::bomber::{Cell, tuning::SIDE};
use warpback_web::Area;

/// The side of the board with its frame, in cells.
const FRAMED_CELLS: f32 = SIDE as f32 + 0.4;
// The remaining constants are in pixels.
const GAP: f32 = 4.0;
const STATUS_HEIGHT: f32 = 26.0;
const CARD: Vec2 = Vec2::new(152.0, 52.0);
const NARROWEST_CARD: f32 = 108.0;
/// The side of the square help button, which is also the bomb button's height.
const BUTTON_SIDE: f32 = 44.0;
/// Two cards and the buttons do not fit beside a board that is smaller than this.
const SMALLEST_FURNISHED_SIDE: f32 = 164.0;

/// A rectangle on the screen, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plate {
    pub centre: Vec2,
    pub size: Vec2,
}

impl Plate {
    pub fn holds(self, point: Vec2) -> bool {
        (point - self.centre).abs().cmple((self.size + GAP) / 2.0).all()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// The board's top left corner, in pixels.
    pub corner: Vec2,
    /// The side of a cell, in pixels.
    pub cell: f32,
    /// The centre of the line that says whose turn it is.
    pub status: Vec2,
    /// The panels round the board, or `None` if one of the page's cards has left space for the board alone.
    pub furniture: Option<Furniture>,
}

/// The rectangles of the players' cards and the buttons round the board.
#[derive(Clone, Copy)]
pub struct Furniture {
    /// The players' cards, indexed by seat.
    pub cards: [Plate; 2],
    pub bomb: Plate,
    pub help: Plate,
}

/// Where the cards and the buttons go, relative to the board.
#[derive(Clone, Copy)]
enum Arrangement {
    BothSides,
    TwoRowsBelow,
    OneRowBelow,
    RightSide,
    Nowhere,
}

impl Arrangement {
    /// The arrangements that show the cards and buttons. The most spacious come first, and win a tie.
    const ALL: [Self; 4] = [Self::BothSides, Self::TwoRowsBelow, Self::OneRowBelow, Self::RightSide];

    /// The width and the height of the play area that this arrangement takes away from the board.
    fn margin(self) -> Vec2 {
        let beside = match self {
            Self::BothSides => Vec2::X * 2.0 * (CARD.x + 2.0 * GAP),
            Self::TwoRowsBelow => Vec2::Y * (CARD.y + BUTTON_SIDE + 5.0 * GAP),
            Self::OneRowBelow => Vec2::Y * (CARD.y + GAP),
            Self::RightSide => Vec2::X * (NARROWEST_CARD + GAP),
            Self::Nowhere => Vec2::ZERO,
        };
        beside + Vec2::new(2.0 * GAP, STATUS_HEIGHT + GAP)
    }

    /// The side of the framed board in this arrangement, in pixels.
    fn side(self, area: Area) -> f32 {
        (area.size - self.margin()).min_element().max(FRAMED_CELLS)
    }
}

impl Layout {
    /// Lays out the play area with the arrangement that leaves the largest board.
    pub fn new(area: Area) -> Self {
        let larger = |best: Arrangement, next: Arrangement| {
            if next.side(area) > best.side(area) { next } else { best }
        };
        let best = Arrangement::ALL.into_iter().fold(Arrangement::BothSides, larger);
        let arrangement = if best.side(area) < SMALLEST_FURNISHED_SIDE { Arrangement::Nowhere } else { best };
        let side = arrangement.side(area);
        let top_left = area.centre() - (arrangement.margin() + side) / 2.0;
        let board = match arrangement {
            Arrangement::RightSide => Vec2::new(top_left.x + GAP, top_left.y + STATUS_HEIGHT),
            _ => Vec2::new(area.centre().x - side / 2.0, top_left.y + STATUS_HEIGHT),
        };
        let cell = side / FRAMED_CELLS;
        Self {
            corner: board + (side - cell * f32::from(SIDE)) / 2.0,
            cell,
            status: Vec2::new(area.centre().x, board.y - STATUS_HEIGHT / 2.0),
            furniture: furnish(arrangement, Area { corner: board, size: Vec2::splat(side) }, area),
        }
    }

    pub fn side(&self) -> f32 {
        self.cell * f32::from(SIDE)
    }

    pub fn cell_at(&self, point: Vec2) -> Option<Cell> {
        Cell::at(((point - self.corner) / self.cell).floor().as_ivec2())
    }

    /// Converts a point of the board from cells to pixels.
    pub fn point(&self, at: Vec2) -> Vec2 {
        self.corner + at * self.cell
    }
}

fn furnish(arrangement: Arrangement, board: Area, area: Area) -> Option<Furniture> {
    let card = |centre, width| Plate { centre, size: Vec2::new(width, CARD.y) };
    let buttons = |centre, width| Plate { centre, size: Vec2::new(width, BUTTON_SIDE) };
    let below = board.at(0.5, 1.0) + Vec2::Y * (GAP + CARD.y / 2.0);
    let card_to_buttons = Vec2::Y * ((CARD.y + BUTTON_SIDE) / 2.0 + 2.0 * GAP);
    let (cards, buttons) = match arrangement {
        Arrangement::Nowhere => return None,
        Arrangement::BothSides => {
            let aside = Vec2::X * ((board.size.x + CARD.x) / 2.0 + 2.0 * GAP);
            let middle = board.centre() - card_to_buttons / 2.0;
            let cards = [middle - aside, middle + aside].map(|centre| card(centre, CARD.x));
            (cards, buttons(cards[1].centre + card_to_buttons, CARD.x))
        }
        Arrangement::TwoRowsBelow => {
            let width = CARD.x.min(area.size.x / 2.0 - 2.0 * GAP);
            let aside = Vec2::X * (width / 2.0 + GAP);
            let cards = [below - aside, below + aside].map(|centre| card(centre, width));
            (cards, buttons(below + card_to_buttons, CARD.x))
        }
        Arrangement::OneRowBelow => {
            let width = CARD.x.min((area.size.x - NARROWEST_CARD) / 2.0 - 2.0 * GAP);
            let aside = Vec2::X * ((width + NARROWEST_CARD) / 2.0 + GAP);
            let cards = [below - aside, below + aside].map(|centre| card(centre, width));
            (cards, buttons(below, NARROWEST_CARD))
        }
        Arrangement::RightSide => {
            let second = board.at(1.0, 0.5) + Vec2::X * (GAP + NARROWEST_CARD / 2.0);
            let first = second - Vec2::Y * (CARD.y + GAP);
            let cards = [first, second].map(|centre| card(centre, NARROWEST_CARD));
            (cards, buttons(second + card_to_buttons, NARROWEST_CARD))
        }
    };
    let bomb_width = buttons.size.x - BUTTON_SIDE - GAP;
    let button = |shift: f32, width| Plate {
        centre: buttons.centre + Vec2::X * shift,
        size: Vec2::new(width, BUTTON_SIDE),
    };
    let bomb = button(-(BUTTON_SIDE + GAP) / 2.0, bomb_width);
    Some(Furniture { cards, bomb, help: button((bomb_width + GAP) / 2.0, BUTTON_SIDE) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(width: u16, height: u16) -> Area {
        Area { corner: Vec2::new(7.0, 90.0), size: Vec2::new(width.into(), height.into()) }
    }

    #[test]
    fn everything_is_inside_the_play_area_and_nothing_overlaps() {
        for (width, height) in
            (300..1700).step_by(23).flat_map(|x| (200..1100).step_by(17).map(move |y| (x, y)))
        {
            let (area, layout) = (area(width, height), Layout::new(area(width, height)));
            let board = Plate { centre: layout.point(Vec2::splat(4.5)), size: Vec2::splat(layout.side()) };
            let Furniture { cards, bomb, help } = layout.furniture.unwrap();
            let plates = [board, cards[0], cards[1], bomb, help];
            for (index, plate) in plates.iter().enumerate() {
                let reach = (plate.centre - area.centre()).abs() + plate.size / 2.0;
                assert!(reach.cmple(area.size / 2.0 + 0.01).all(), "{plate:?} leaves {area:?}");
                for other in &plates[..index] {
                    let gap = (plate.centre - other.centre).abs() - (plate.size + other.size) / 2.0;
                    assert!(gap.max_element() >= 0.0, "{plate:?} covers {other:?} in {area:?}");
                }
            }
        }
    }
}

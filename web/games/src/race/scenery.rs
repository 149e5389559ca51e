//! Builds the static meshes from the course's tables: barriers, signs, lanterns, the start, woods and hills.

use super::shapes::{Finish::*, block, face, facing, hull, lathe, patch, raised};
use std::f32::consts::{FRAC_PI_2, TAU};
use warpback_core::{
    Dice, Seat,
    math::{IVec2, Vec2, Vec3},
};
use warpback_games::race::{
    Course,
    course::Grid,
    grid_slot,
    tuning::{RUN_OFF, STATION_METRES},
};
use warpback_web::{Colour, Frame, Quads};

const STEEL: Colour = Colour::hex(0x443e80);
const BARK: Colour = Colour::hex(0x6b4632);
const MAX_TREES: u32 = 900;
/// The woods reach this many metres beyond the course's tables.
const OUTSKIRTS: f32 = 70.0;

/// Builds stacks of tyres all along the line at which the rules stop a car.
pub fn barriers(course: &Course) -> Quads {
    let (mut quads, mut is_taken) = (Quads::default(), Grid::filled(course.size(), false));
    let middle = |at: IVec2| at.as_vec2() + 0.5;
    for at in is_taken.places() {
        let stops = |from: IVec2| {
            let inside = course.cell(middle(from)).filter(|cell| cell.off() <= RUN_OFF);
            inside.filter(|cell| course.passage(cell.station.into(), middle(at)).is_none())
        };
        let Some(cell) =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().find_map(|step| stops(at + step))
        else {
            continue;
        };
        if is_taken.get(at) == Some(false) {
            is_taken.paint(middle(at), 1.5, true);
            let is_bend = course.station(cell.station.into()).bend.abs() > 0.012;
            let colours = [if is_bend { Colour::VERMILION } else { Colour::hex(0x6a6cff) }, Colour::PAPER];
            let colour = Matt(colours[usize::from(cell.station / 3 % 2)]);
            lathe(&mut quads, Frame::at(raised(middle(at), 0.0)), 6, &[[0.0, 1.05], [0.95, 0.92]], colour);
        }
    }
    quads
}

pub fn surroundings(course: &Course) -> Quads {
    let (mut quads, mut dice) = (Quads::default(), Dice::new(course.stations().len() as u64));
    gantry(&mut quads, course);
    let mut stands = Vec::new();
    for (number, side) in [-12, -5, 2, 9].into_iter().flat_map(|number| [(number, -1.0), (number, 1.0)]) {
        if let Some(frame) =
            beside(course, number, side, 7.0).filter(|_| beside(course, number, side, 11.0).is_some())
        {
            stand(&mut quads, frame.turned(1, FRAC_PI_2 * side), &mut dice);
            stands.push(frame.origin);
        }
    }
    for number in 14..course.stations().len() as i32 - 16 {
        let bend = course.station(number).bend;
        if bend.abs() > 0.022 && number % 3 == 0 {
            beside(course, number, -bend.signum(), 2.4)
                .inspect(|frame| chevron(&mut quads, *frame, bend.signum()));
        } else if number % 8 == 0 {
            let side = if number % 16 == 0 { 1.0 } else { -1.0 };
            beside(course, number, side, 2.4).inspect(|frame| lantern(&mut quads, *frame, side));
        }
    }
    let size = course.size().as_vec2();
    for count in 0..MAX_TREES {
        // Half of the trees line the road, where they give a sense of speed.
        let at = match count % 2 {
            0 => {
                course.station(dice.below(course.stations().len() as u32) as i32).centre + dice.in_disc(48.0)
            }
            _ => Vec2::new(
                dice.between(-OUTSKIRTS, size.x + OUTSKIRTS),
                dice.between(-OUTSKIRTS, size.y + OUTSKIRTS),
            ),
        };
        if is_clear(course, at, 5.0) && stands.iter().all(|stand| stand.distance(raised(at, 0.0)) > 12.0) {
            tree(&mut quads, at, &mut dice);
        }
    }
    for hill in 0..36 {
        let (radius, height) = (dice.between(70.0, 150.0), dice.between(25.0, 95.0));
        let at = size / 2.0
            + Vec2::from_angle(hill as f32 * TAU / 36.0)
                * (size.length() / 2.0 + radius + dice.between(40.0, 170.0));
        let frame = Frame::at(raised(at, 0.0)).turned(1, dice.between(0.0, TAU));
        let colour = Matt(Colour::hex(0x3f7a5a).mix(Colour::hex(0x6a5a9a), dice.between(0.0, 1.0)));
        lathe(&mut quads, frame, 6, &[[0.0, radius], [height * 0.7, radius * 0.38], [height, 0.0]], colour);
    }
    quads
}

/// Builds the markings that lie on the road: the start line, and the boxes of the starting grid.
pub fn markings(course: &Course, cars: usize) -> Quads {
    let (mut quads, start) = (Quads::default(), course.station(0));
    let (frame, squares) =
        (facing(start.centre, start.heading).moved(0.0, 0.02, 0.0), start.width.min(40.0) as i32 - 1);
    for (square, row) in (0..squares).flat_map(|square| (0..3).map(move |row| (square, row))) {
        let colour = Lit(if (square + row) % 2 == 0 { Colour::PAPER } else { Colour::INK });
        patch(
            &mut quads,
            frame.moved(square as f32 + 0.5 - squares as f32 / 2.0, 0.0, row as f32 - 1.0),
            [1.0; 2],
            colour,
        );
    }
    for (number, across) in (0..cars).map(|slot| grid_slot(course, slot)) {
        let frame =
            facing(course.station(number).centre, course.station(number).heading).moved(across, 0.02, -2.4);
        for (x, z, size) in [(0.0, 0.0, [2.8, 0.2]), (-1.3, 0.7, [0.2, 1.2]), (1.3, 0.7, [0.2, 1.2])] {
            patch(&mut quads, frame.moved(x, 0.0, z), size, Lit(Colour::PAPER.alpha(0.8)));
        }
    }
    quads
}

fn is_clear(course: &Course, at: Vec2, metres: f32) -> bool {
    course.cell(at).is_none_or(|cell| cell.off() > RUN_OFF + metres)
}

/// A frame `metres` behind the barrier that faces down the road, or `None` if another stretch of road is in the way.
fn beside(course: &Course, number: i32, side: f32, metres: f32) -> Option<Frame> {
    let station = course.station(number);
    let at = station.centre + station.heading.perp() * side * (station.width / 2.0 + RUN_OFF + metres);
    is_clear(course, at, metres - 1.5).then(|| facing(at, station.heading))
}

fn gantry(quads: &mut Quads, course: &Course) {
    let start = course.station(0);
    let frame = facing(start.centre, start.heading);
    let reach = |side: f32| {
        let is_barred =
            |metres: &f32| course.passage(0, start.centre + start.heading.perp() * side * *metres).is_none();
        (0..80).map(|step| step as f32).find(is_barred).unwrap_or(80.0) + 0.3
    };
    let (left, right) = (reach(-1.0), reach(1.0));
    for x in [-left, right] {
        block(quads, frame.moved(x, 0.0, 0.0), [0.9, 10.0, 0.9], Matt(Colour::VERMILION));
    }
    let beam = frame.moved((right - left) / 2.0, 0.0, 0.0);
    hull(
        quads,
        beam.moved(0.0, 10.0, 0.0),
        [left + right + 3.0, 1.2],
        (beam.moved(0.0, 10.9, 0.0), [left + right + 5.5, 1.5]),
        Matt(Colour::INK),
    );
    block(quads, beam.moved(0.0, 9.4, 0.0), [left + right + 2.0, 0.6, 1.0], Matt(Colour::VERMILION));
    let squares = (left + right) as i32;
    for (square, row) in (0..squares).flat_map(|square| [(square, 0), (square, 1)]) {
        let colour = Lit(if (square + row) % 2 == 0 { Colour::PAPER } else { Colour::INK });
        block(
            quads,
            beam.moved(square as f32 + 0.5 - squares as f32 / 2.0, 7.2 + row as f32, 0.0),
            [1.0, 1.0, 0.3],
            colour,
        );
    }
}

/// Builds a grandstand with spectators, which faces the same way as its frame.
fn stand(quads: &mut Quads, frame: Frame, dice: &mut Dice) {
    const LENGTH: f32 = 6.5 * STATION_METRES;
    for row in 0..4 {
        let (height, z) = (1.2 + row as f32 * 0.9, row as f32 * 1.4 - 2.5);
        block(quads, frame.moved(0.0, 0.0, z), [LENGTH, height, 1.4], Matt(STEEL));
        for seat in 0..11 {
            let (fan, shirt) = (
                frame.moved(seat as f32 * 1.1 - 5.5, height, z),
                Colour::of_seat(Seat(dice.below(12) as u16)),
            );
            if dice.chance(0.75) {
                block(quads, fan, [0.7, 0.7, 0.45], Matt(shirt));
                block(
                    quads,
                    fan.moved(0.0, 0.72, 0.0),
                    [0.38; 3],
                    Matt(Colour::hex(0xffd2a8).mix(BARK, dice.between(0.0, 0.8))),
                );
            }
        }
    }
    for x in [-0.48, 0.48] {
        block(quads, frame.moved(x * LENGTH, 0.0, 2.4), [0.3, 7.4, 0.3], Matt(Colour::PAPER));
    }
    for strip in 0..8 {
        let colour = Lit(if strip % 2 == 0 { Colour::GOLD } else { Colour::PAPER });
        block(
            quads,
            frame.moved((strip as f32 - 3.5) * LENGTH / 8.0, 7.2, 0.0).turned(0, -0.14),
            [LENGTH / 8.0, 0.2, 6.0],
            colour,
        );
    }
}

/// Builds a chevron sign that points into a bend, turned towards the approaching cars.
fn chevron(quads: &mut Quads, frame: Frame, way: f32) {
    let frame = frame.turned(1, way * 0.9);
    block(quads, frame, [0.25, 1.6, 0.2], Matt(STEEL));
    block(quads, frame.moved(0.0, 1.6, 0.0), [2.4, 2.0, 0.2], Lit(Colour::GOLD));
    for up in [-1.0, 1.0] {
        let corner = |x: f32, y: f32| frame.point(Vec3::new(x * way, 2.6 + y * up, 0.16));
        let mut corners = [corner(0.1, 0.0), corner(0.8, 0.0), corner(0.0, 0.8), corner(-0.7, 0.8)];
        if way * up < 0.0 {
            corners.reverse();
        }
        face(quads, corners, Lit(Colour::INK));
    }
}

fn lantern(quads: &mut Quads, frame: Frame, side: f32) {
    block(quads, frame, [0.25, 6.5, 0.25], Matt(STEEL));
    block(quads, frame.moved(-side * 1.1, 6.3, 0.0), [2.4, 0.18, 0.18], Matt(STEEL));
    let profile = [[0.0, 0.0], [0.0, 0.3], [0.35, 0.6], [0.95, 0.6], [1.3, 0.3]];
    lathe(quads, frame.moved(-side * 2.0, 4.9, 0.0), 6, &profile, Lit(Colour::hex(0xffb35a)));
}

fn tree(quads: &mut Quads, at: Vec2, dice: &mut Dice) {
    let mut frame = Frame::at(raised(at, 0.0)).turned(1, dice.between(0.0, TAU));
    let scale = dice.between(0.8, 1.45);
    frame.axes = frame.axes.map(|axis| axis * scale);
    hull(quads, frame, [0.8; 2], (frame.moved(0.0, 3.0, 0.0), [0.5; 2]), Matt(BARK));
    let shade = dice.between(0.0, 1.0);
    if dice.chance(0.4) {
        let profile = [[2.4, 0.0], [2.7, 2.2], [4.2, 3.3], [5.8, 2.6], [6.7, 1.1]];
        lathe(quads, frame, 6, &profile, Matt(Colour::hex(0xff9ac8).mix(Colour::hex(0xffd0e4), shade)));
    } else {
        let profile = [[1.9, 0.0], [1.9, 2.8], [5.0, 1.2], [4.9, 2.0], [9.5, 0.0]];
        lathe(quads, frame, 6, &profile, Matt(Colour::hex(0x27704f).mix(Colour::hex(0x4a9a52), shade)));
    }
}

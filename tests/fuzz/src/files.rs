//! Courses and stored worlds.

use crate::{SEPARATOR, pieces};
use warpback_core::{
    Game, Part, Rehearsal, Seat,
    driver::{JoinRequest, Lag, Stepper},
    math::IVec3,
};
use warpback_games::{
    race::Race,
    voxel::{Block, Voxel, hash},
};

/// A course as it travels, after a zero; or else a file.
pub fn course(bytes: &[u8]) -> bool {
    let source = match bytes {
        [0, source @ ..] => Some(source.to_vec()),
        file => warpback_course::import(file)
            .inspect_err(|refusal| drop(refusal.to_string()))
            .ok()
            .map(|it| it.source),
    };
    let race = source.and_then(|source| Rehearsal::<Race>::on_level(3, 1, source, bytes.len() % 2 == 1));
    race.map(|mut race| (race.join(Seat(0)), race.run(300))).is_some()
}

pub fn courses() -> Vec<Vec<u8>> {
    // The smallest that can be raced, as a large one takes a tenth of a second.
    let is_road = |x: i32, y: i32| (13 * 13..17 * 17).contains(&((x - 20).pow(2) + (y - 20).pow(2)));
    let ring = |between: &str| {
        let row =
            |y| (0..41).map(|x| if is_road(x, y) { "1" } else { "0" }).collect::<Vec<_>>().join(between);
        (0..41).map(row).collect::<Vec<_>>().join("\n").into_bytes()
    };
    let pictures = [
        &include_bytes!("../../course/files/bean-cropped.png")[..],
        include_bytes!("../../course/files/bean.jpg"),
    ];
    let source = warpback_course::import(&ring("")).map_or(Race::usual_level().1, |imported| imported.source);
    [ring(""), ring(","), [vec![0], source].concat()].into_iter().chain(pictures.map(Vec::from)).collect()
}

/// Parts, each after two bytes for its key. A world that opens must reach a page.
pub fn world(bytes: &[u8]) -> bool {
    let keyed = pieces(bytes).filter_map(<[u8]>::split_first_chunk);
    let parts: Vec<Part> =
        keyed.map(|(key, part)| (u16::from_le_bytes(*key).into(), part.to_vec())).collect();
    let mut stepper = Stepper::<Voxel>::new(2, 1);
    if stepper.room.restore(parts, false).is_err() {
        return false;
    }
    stepper.add(JoinRequest::default(), Lag::default());
    stepper.run(120);
    assert!(stepper.peers[0].client.state().is_some() && stepper.peers[0].client.stats().desyncs == 0);
    true
}

pub fn worlds() -> Vec<Vec<u8>> {
    let mut game = Rehearsal::<Voxel>::new(2, 1);
    game.fill(IVec3::new(-2, 14, -2), IVec3::new(2, 24, 2), |cell| Block::HOTBAR[hash(1, cell) as usize % 9]);
    let keyed = game.save().into_iter().map(|(key, part)| [&(key as u16).to_le_bytes(), &part[..]].concat());
    vec![keyed.collect::<Vec<_>>().join(SEPARATOR)]
}

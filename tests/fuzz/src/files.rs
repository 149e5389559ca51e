//! The fuzz targets for course files and stored worlds.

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

/// Races on a course. After a zero byte the input is a level's source, as a client uploads it. Any other input is a
/// file for the importer.
pub fn course(bytes: &[u8]) -> bool {
    let source = match bytes {
        [0, source @ ..] => Some(source.to_vec()),
        file => warpback_course::import(file)
            .inspect_err(|refusal| drop(refusal.to_string()))
            .ok()
            .map(|it| it.source),
    };
    let race = source.and_then(|source| Rehearsal::<Race>::on_level(3, 1, source, bytes.len() % 2 == 1));
    let Some(mut race) = race else { return false };
    race.join(Seat(0));
    race.run(300);
    true
}

pub fn courses() -> Vec<Vec<u8>> {
    // The ring is the smallest course that can be raced, because a large one takes a tenth of a second to import.
    let is_road = |x: i32, y: i32| (13 * 13..17 * 17).contains(&((x - 20).pow(2) + (y - 20).pow(2)));
    let ring = |between: &str| {
        let row =
            |y| (0..41).map(|x| if is_road(x, y) { "1" } else { "0" }).collect::<Vec<_>>().join(between);
        (0..41).map(row).collect::<Vec<_>>().join("\n").into_bytes()
    };
    let files = [
        &include_bytes!("../../course/files/bean-cropped.png")[..],
        include_bytes!("../../course/files/bean.jpg"),
        include_bytes!("../../course/files/found/plain.webp"),
        include_bytes!("../../course/files/found/centre-line-bare.csv"),
        br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><circle cx="20" cy="20" r="15" fill="none" stroke="red"/></svg>"#,
        b"########\n#S.....#\n#.####.#\n#......#\n########",
    ];
    let source = warpback_course::import(&ring("")).map_or(Race::usual_level().1, |imported| imported.source);
    [ring(""), ring(","), [vec![0], source].concat()].into_iter().chain(files.map(Vec::from)).collect()
}

/// Restores a voxel world. Each piece of the input is a two-byte key and then a stored part. A world that opens must
/// replicate to a client with no desync.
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

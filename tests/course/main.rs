//! Course files as people draw, type and save them.

mod formats;
mod pad;
mod painter;
mod pictures;
mod points;
mod released;
mod styles;
mod texts;

use warpback_core::{
    Level, Setup,
    driver::{GameState, LevelSpec},
    math::Vec2,
};
use warpback_course::{Imported, MAX_FILE_BYTES, import, import_at, save};
use warpback_games::race::{Phase, Race, course::sketch};
use warpback_tests::race::{picture, saved, winding_loop};

/// The lap length, in cells, of the bean-shaped course that most of the sample files hold.
const BEAN_LAP: f32 = 647.0;

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/course/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The rows of a file of tab-separated values, without its header.
fn table(name: &str) -> Vec<Vec<String>> {
    let text = String::from_utf8(file(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(Into::into).collect()).collect()
}

#[track_caller]
fn accepted(file: &[u8], what: &str) -> Imported {
    import(file).unwrap_or_else(|refusal| panic!("{what}: {refusal}"))
}

#[track_caller]
fn refused(file: &[u8]) -> String {
    import(file).map(|course| course.lap_length()).unwrap_err().to_string()
}

#[track_caller]
fn assert_lap(course: &Imported, lap: f32, what: &str) {
    assert!((course.lap_length() / lap - 1.0).abs() <= 0.05, "{what}: {} is not {lap}", course.lap_length());
}

/// Has seven bots race three laps. Returns how many times one had to be put back on the road.
#[track_caller]
fn race(course: Imported, is_reversed: bool, what: &str) -> u32 {
    let level =
        Level::prepare::<Race>(LevelSpec { source: course.source, is_reversed, ..LevelSpec::default() })
            .unwrap();
    let (mut state, mut events) = (GameState::<Race>::new(&Setup::new(7, 1).on(Some(level))), Vec::new());
    state.step(&mut events);
    let lives = |race: &Race| race.cars().fold(0_u32, |sum, car| sum.wrapping_add(car.life));
    let before = lives(&state.game);
    while state.game.phase != Phase::Results {
        state.step(&mut events);
        events.clear();
    }
    assert!(state.game.entries.iter().all(|entry| entry.laps == 3), "{what}");
    lives(&state.game).wrapping_sub(before)
}

#[test]
fn each_sample_has_its_lap_and_bots_finish_or_it_is_refused() {
    let (ours, found) = (table("expected.tsv"), table("found/expected.tsv"));
    assert_eq!([ours.len(), found.len()], [13, 15]);
    for (folder, row) in ours.iter().map(|row| ("", row)).chain(found.iter().map(|row| ("found/", row))) {
        let (name, file) = (&row[0], file(&format!("{folder}{}", row[0])));
        let Ok(lap) = row[1].parse() else {
            let cause = match name.as_str() {
                "edge-lines-eight.png" => "crosses or forks near x=3",
                "drawing.pdf" => "PDF files are not read",
                _ => row[2].split(';').next().unwrap(),
            };
            assert!(refused(&file).contains(cause), "{name}: {}", refused(&file));
            continue;
        };
        let course = accepted(&file, name);
        assert_lap(&course, lap, name);
        assert_eq!(race(course, false, name), 0);
    }
}

#[test]
fn a_refusal_gives_the_position_and_its_preview_marks_it() {
    for (name, positions) in
        [("eight.png", &[[120.0, 80.0]][..]), ("open.png", &[[15.0, 93.0], [65.0, 14.0]])]
    {
        let refusal = import(&file(name)).err().unwrap();
        assert_eq!(refusal.marks().len(), positions.len());
        for position in positions {
            let mark = refusal.marks().iter().find(|mark| mark.distance(Vec2::from(*position)) < 12.0);
            let mark = mark.unwrap_or_else(|| panic!("{refusal}"));
            assert!(refusal.to_string().contains(&format!("x={}, y={}", mark.x as u32, mark.y as u32)));
        }
        let preview = image::load_from_memory(&refusal.preview().unwrap()).unwrap().into_rgb8();
        let red = preview.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 200 && pixel[1] < 80);
        let (sum, count) = red.fold((Vec2::ZERO, 0.0), |(sum, count), (x, y, _)| {
            (sum + Vec2::new(x as f32, y as f32), count + 1.0)
        });
        let middle = refusal.marks().iter().sum::<Vec2>() / positions.len() as f32;
        assert!(((sum / count - 40.0) * 240.0 / 820.0).distance(middle) < 2.0);
    }
}

#[test]
fn bots_finish_three_laps_on_generated_loops() {
    let (mut tows, mut tightest, mut narrowest) = (0, Vec::new(), Vec::new());
    let loops = warpback_tests::effort(40, 200);
    for seed in 0..loops {
        let (grid, what) = (winding_loop(seed), format!("seed {seed}"));
        let side = grid.size().x as u32;
        let imported = accepted(&saved(picture(&grid, side, side), image::ImageFormat::Png), &what);
        tightest.push(
            1.0 / imported.course.stations().iter().map(|station| station.bend.abs()).fold(0.0, f32::max),
        );
        narrowest.push(imported.course.narrowest().width);
        tows += race(imported, seed % 2 == 1, &what);
    }
    let under = |metres: &[f32], limit: f32| metres.iter().filter(|it| **it < limit).count();
    assert!(under(&tightest, 14.0).min(under(&narrowest, 10.0)) as u64 > loops / 2, "the loops are too easy");
    assert!(tows < 10, "bots were towed {tows} times");
}

#[test]
fn no_damage_to_a_file_panics() {
    let mut dice = warpback_core::Dice::new(1);
    for name in [
        "bean.png",
        "bean.jpg",
        "bean-sheet.csv",
        "bean-windows.txt",
        "found/plain.gif",
        "found/plain.webp",
        "found/stroke.svg",
        "found/walls.txt",
        "found/centre-line.csv",
    ]
    .repeat(8)
    {
        let mut bytes = file(name);
        for _ in 0..1 + dice.below(8) {
            let at = dice.below(bytes.len() as u32) as usize;
            bytes[at] = [b'\n', b'"', b',', b'\r', dice.below(256) as u8][dice.below(5) as usize];
        }
        assert!(
            import(&bytes).map_or_else(|refusal| refusal.to_string().len(), |course| course.source.len()) > 0
        );
    }
}

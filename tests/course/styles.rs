//! Tracks as other people draw them: with kerbs, outlines, edge lines and marks, in any colours.

use super::{
    painter::{Line, Style},
    *,
};
use image::{ImageFormat::Png, Rgb, RgbImage};
use warpback_core::Dice;

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const GREY: [u8; 3] = [90; 3];
const GRASS: [u8; 3] = [90, 170, 60];
const CENTRE: Vec2 = Vec2::splat(250.0);

/// Paints a picture from each pixel's position.
fn painted(colour: impl Fn(Vec2) -> [u8; 3]) -> Vec<u8> {
    saved(RgbImage::from_fn(500, 500, |x, y| Rgb(colour(Vec2::new(x as f32, y as f32)))), Png)
}

/// The colour of a point among rings round the centre. Each has its inner and its outer radius.
fn among_rings(at: Vec2, land: [u8; 3], rings: &[(f32, f32, [u8; 3])]) -> [u8; 3] {
    let ring = rings.iter().find(|(inner, outer, _)| (*inner..*outer).contains(&at.distance(CENTRE)));
    ring.map_or(land, |ring| ring.2)
}

/// Checks that a course is the circle with this radius, and about this wide.
#[track_caller]
fn assert_ring(course: &Imported, radius: f32, width: f32, what: &str) {
    assert_lap(course, std::f32::consts::TAU * radius, what);
    assert!((course.narrowest().0 / width - 1.0).abs() < 0.25, "{what}: {:?}", course.narrowest());
}

/// Tries many seeds. None of those that CI tries may go wrong. A few of the many more that the soak tries are known to,
/// as `docs/figures.md` reports, and no more than those may.
fn check_seeds(known_misses: usize, fault: impl Fn(u64, &mut Dice, Style) -> Option<String>) {
    let (seeds, allowed) = warpback_tests::effort((32, 0), (500, known_misses));
    let describe = |seed: u64| {
        let mut dice = Dice::new(seed);
        let style = Style::random(&mut dice);
        let what = format!("seed {seed}, {style:?}");
        fault(seed, &mut dice, style).map(|fault| format!("{fault}: {what}"))
    };
    let faults: Vec<String> = (0..seeds).filter_map(describe).collect();
    println!("{} of {seeds} went wrong", faults.len());
    assert!(faults.len() <= allowed, "{faults:#?}");
}

#[test]
fn a_random_loop_in_a_random_style_has_its_lap() {
    check_seeds(1, |_, dice, style| {
        let line = Line::simple(dice, 1.3 * style.full_width());
        match import(&style.paint(&line, dice)).map(|course| course.lap_length()) {
            Ok(lap) => {
                ((lap / line.length() - 1.0).abs() > 0.05).then(|| format!("{lap} is not {}", line.length()))
            }
            Err(refusal) => Some(refusal.to_string()),
        }
    });
}

#[test]
fn a_loop_that_crosses_itself_is_refused_in_every_style() {
    check_seeds(6, |seed, dice, mut style| {
        let line = Line::crossing(dice);
        if seed % 4 == 0 {
            style.mark_crossing(&line);
        }
        import(&style.paint(&line, dice)).ok().map(|_| "it was accepted".into())
    });
}

#[test]
fn a_line_along_the_road_is_never_taken_for_it() {
    let yellow = [250, 210, 40];
    for (what, land, rings) in [
        ("one edge line", GRASS, &[(170.0, 210.0, GREY), (210.0, 213.0, WHITE)][..]),
        ("a centre line", WHITE, &[(189.0, 191.0, BLACK), (170.0, 210.0, [200; 3])]),
        ("two lanes", GRASS, &[(188.0, 192.0, yellow), (170.0, 210.0, GREY)]),
        ("borders of two colours", WHITE, &[(167.0, 170.0, [220, 0, 0]), (210.0, 213.0, BLACK)]),
        (
            "borders and a centre line",
            WHITE,
            &[(168.0, 170.0, BLACK), (189.0, 191.0, BLACK), (210.0, 212.0, BLACK)],
        ),
        ("outlined kerbs", WHITE, &[(170.0, 210.0, GREY), (160.0, 220.0, WHITE), (157.0, 223.0, BLACK)]),
    ] {
        assert_ring(&accepted(&painted(|at| among_rings(at, land, rings)), what), 190.0, 40.0, what);
    }
}

#[test]
fn borders_are_found_in_a_frame_on_squared_paper_and_with_a_small_gap() {
    let borders = |at: Vec2| among_rings(at, WHITE, &[(147.0, 150.0, BLACK), (190.0, 193.0, BLACK)]);
    let framed = painted(|at| {
        if (235.0..238.0).contains(&(at - CENTRE).abs().max_element()) { BLACK } else { borders(at) }
    });
    let squared = painted(|at| match borders(at) {
        WHITE if at.x % 20.0 == 0.0 || at.y % 20.0 == 0.0 => [170, 200, 240],
        colour => colour,
    });
    let broken = painted(|at| if at.distance(Vec2::new(250.0, 59.0)) < 7.0 { WHITE } else { borders(at) });
    let rectangle = |at: Vec2| [200.0, 230.0].contains(&(at - CENTRE).abs().max_element());
    let hairlines = painted(|at| if rectangle(at) { BLACK } else { WHITE });
    assert_lap(&accepted(&hairlines, "hairlines"), 8.0 * 215.0, "hairlines");
    for (file, what) in [(framed, "framed"), (squared, "squared"), (broken, "broken")] {
        assert_ring(&accepted(&file, what), 170.0, 40.0, what);
    }
}

#[test]
fn a_start_line_is_bridged_but_a_gap_is_not() {
    let with_bar = |length: f32, colour: [u8; 3]| {
        let is_on_bar = move |at: Vec2| at.y < 100.0 && (at.x - 250.0).abs() < length / 2.0;
        painted(
            move |at| if is_on_bar(at) { colour } else { among_rings(at, WHITE, &[(175.0, 205.0, BLACK)]) },
        )
    };
    assert_ring(&accepted(&with_bar(14.0, WHITE), "a white line"), 190.0, 30.0, "a white line");
    assert_ring(&accepted(&with_bar(60.0, [255, 240, 0]), "a yellow box"), 190.0, 30.0, "a yellow box");
    assert!(refused(&with_bar(36.0, WHITE)).contains("does not close"));
}

#[test]
fn two_plausible_roads_are_refused_until_one_is_pointed_at() {
    let file = painted(|at| among_rings(at, GRASS, &[(200.0, 230.0, GREY), (125.0, 160.0, GREY)]));
    let refusal = import(&file).err().unwrap();
    assert!(refusal.to_string().contains("not clear which is the road"), "{refusal}");
    let mut laps: Vec<f32> =
        refusal.choices().iter().map(|at| import_at(&file, Some(*at)).unwrap().lap_length()).collect();
    laps.sort_by(f32::total_cmp);
    assert!(laps.len() == 2 && laps[0] < 950.0 && laps[1] > 1300.0, "{laps:?}");
    // A finger may land a little off the road.
    assert_ring(&import_at(&file, Some(Vec2::new(250.0, 12.0))).unwrap(), 215.0, 30.0, "the outer");
}

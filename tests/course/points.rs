//! Courses as tables of the points of a centre line.

use super::*;
use std::f32::consts::TAU;
use warpback_core::math::{cos, sin};

const LAP: f32 = 1933.0;

/// The sample's points, as x, y and the widths to the right and the left.
fn sample() -> Vec<[f64; 4]> {
    let text = String::from_utf8(file("found/centre-line.csv")).unwrap();
    let numbers = |line: &str| line.split(',').map(|field| field.parse().unwrap()).collect::<Vec<_>>();
    text.lines().skip(1).map(|line| numbers(line).try_into().unwrap()).collect()
}

fn table_of(header: &str, row: impl Fn(usize, [f64; 4]) -> String) -> Vec<u8> {
    let rows: String =
        sample().into_iter().enumerate().map(|(number, point)| row(number, point) + "\n").collect();
    format!("{header}{rows}").into_bytes()
}

fn bare(points: impl IntoIterator<Item = Vec2>) -> Vec<u8> {
    points.into_iter().map(|at| format!("{},{}\n", at.x, at.y)).collect::<String>().into_bytes()
}

#[test]
fn every_spelling_gives_the_very_same_course() {
    let clean = accepted(&file("found/centre-line.csv"), "clean").source;
    let plain = |_, [x, y, right, left]: [f64; 4]| format!("{x},{y},{right},{left}");
    for (what, file) in [
        ("no header", table_of("", plain)),
        ("a title", table_of("Bean circuit, 2024, 12\n\nx,y,w_tr_right_m,w_tr_left_m\n", plain)),
        ("notes", [table_of("", plain), b",,,\nTotal,1933\nSurveyed by Ann".to_vec()].concat()),
        ("spaces", table_of("", |_, [x, y, right, left]| format!("  {x:e}  {y:e} {right} {left}"))),
        (
            "tabs",
            table_of("X (m)\tY (m)\tWidth\r\n", |_, [x, y, right, left]| {
                format!("{x}\t{y}\t{}\r", right + left)
            }),
        ),
        (
            "decimal commas",
            table_of("", |_, [x, y, right, left]| format!("{x};{y};{right};{left}").replace('.', ",")),
        ),
        ("quoted", table_of("", |_, point| point.map(|it| format!("\"{it}\"").replace('.', ",")).join(","))),
        (
            "a count",
            table_of("200 1\nx [m] y [m] w [m]\n", |_, [x, y, right, left]| {
                format!("{x} {y} {}", right + left)
            }),
        ),
        ("brackets", table_of("", |number, point| format!("({})", plain(number, point)))),
        (
            "R",
            table_of("\"PosX\",\"PosY\",\"w1\",\"w2\"\n", |number, point| {
                format!("{number},{}", plain(number, point))
            }),
        ),
        ("numbered", table_of("", |number, point| format!("{number},{}", plain(number, point)))),
        (
            "other columns",
            table_of("# s_m; y_m; x_m; psi_rad; width\n", |number, [x, y, right, left]| {
                format!("{number}; {y}; {x}; 0.5; {}", right + left)
            }),
        ),
    ] {
        assert!(accepted(&file, what).source == clean, "{what}");
    }
}

#[test]
fn any_units_give_the_same_lap_in_those_units() {
    let on_map = |_, [x, y, ..]: [f64; 4]| format!("{},{}", x + 640_000.0, y + 5_300_000.0);
    // At 60 degrees north, a degree of longitude is half as long as one of latitude.
    let in_degrees = |_, [x, y, ..]: [f64; 4]| format!("{},{}", 60.0 + y / 111_195.0, 25.0 + x / 55_597.0);
    for (what, file, lap) in [
        ("a map's grid", table_of("", on_map), LAP),
        ("degrees", table_of("lat,lon\n", in_degrees), LAP),
        ("degrees as X and Y", table_of("Y,X\n", in_degrees), LAP),
        ("a model", table_of("", |_, point| point.map(|it| (it / 100.0).to_string()).join(",")), LAP / 100.0),
        ("heights", table_of("", |_, [x, y, ..]| format!("{x},{y},{}", 420.0 + x / 50.0)), LAP),
        ("y upwards", table_of("x,y,z\n", |_, [x, y, ..]| format!("{x},{},{y}", x / 50.0)), LAP),
        ("four corners", b"0,0\n300,0\n300,100\n0,100".to_vec(), 800.0),
    ] {
        assert_lap(&accepted(&file, what), lap, what);
    }
    assert!(refused(&table_of("", in_degrees)).contains("add a first line lat,lon or lon,lat"));
}

#[test]
fn y_runs_upwards_so_that_a_circuit_is_not_mirrored() {
    let course = accepted(b"0,0\n400,0\n200,300", "a triangle").course;
    let top = course.stations().iter().min_by(|a, b| a.centre.y.total_cmp(&b.centre.y)).unwrap();
    assert!((top.centre.x / course.size().x as f32 - 0.5).abs() < 0.05, "{top:?}");
}

#[test]
fn a_full_size_circuit_keeps_its_hairpins_apart_and_is_raced() {
    // It is 6 km long, and its two hairpins have legs that are only 22 m apart.
    let corners = [
        [0, 0],
        [1500, 0],
        [1500, 22],
        [900, 22],
        [900, 500],
        [1400, 700],
        [1300, 900],
        [500, 800],
        [500, 300],
        [478, 300],
        [478, 850],
        [0, 700],
    ]
    .map(|corner| Vec2::from(corner.map(|it| it as f32)));
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let lap: f32 = sides.map(|(from, to)| from.distance(*to)).sum();
    let text: String = corners.iter().map(|at| format!("{},{},6,6\n", at.x, at.y)).collect();
    let course = accepted(text.as_bytes(), "circuit");
    let raced = course.course.length() / (course.course.size().x as f32 - 70.0) * 1500.0;
    assert!((raced / lap - 1.0).abs() < 0.08, "{raced} is not {lap}");
    race(course, false, "circuit");
}

#[test]
fn a_lap_may_overrun_its_start_but_not_stop_short_or_cross() {
    let circle = |share: f32| {
        bare((0..(200.0 * share) as u32).map(|step| Vec2::from_angle(step as f32 * TAU / 200.0) * 100.0))
    };
    assert_lap(&accepted(&circle(1.1), "overrun"), TAU * 100.0, "overrun");
    assert_lap(&accepted(&circle(2.6), "more laps"), TAU * 100.0, "more laps");
    assert_eq!(
        refused(&circle(0.75)),
        "the road does not close into a loop; it ends near line 1 and line 150"
    );
    let eight = (0..200)
        .map(|step| step as f32 * TAU / 200.0)
        .map(|angle| Vec2::new(cos(angle), sin(2.0 * angle)) * 50.0);
    assert!(refused(&bare(eight)).contains("crosses or forks near line"));
}

#[test]
fn a_typo_is_reported_by_line() {
    let file = table_of(
        "x,y\n",
        |number, [x, y, ..]| if number == 40 { format!("{x},1O") } else { format!("{x},{y}") },
    );
    assert!(refused(&file).starts_with("line 42 holds"), "{}", refused(&file));
    for first_point in ["n/a,154.77", "(92.34),154.77", ",154.77"] {
        let file = table_of(&format!("x,y\n{first_point}\n"), |_, [x, y, ..]| format!("{x},{y}"));
        assert!(refused(&file).starts_with("line 2 holds"), "{}", refused(&file));
    }
    assert!(refused(&b"5,5\n".repeat(9)).contains("too small"));
}

//! Courses as text and CSV. Most are variations on the bean-shaped sample.

use super::*;

fn bean() -> String {
    String::from_utf8(file("bean.txt")).unwrap()
}

/// Returns the bean with these words for land and road, this separator between cells, and this line ending.
fn spelt([land, road]: [&str; 2], separator: &str, end: &str) -> String {
    let row = |line: &str| {
        line.chars().map(|cell| if cell == '1' { road } else { land }).collect::<Vec<_>>().join(separator)
    };
    bean().lines().map(|line| row(line) + end).collect()
}

#[test]
fn every_spelling_gives_the_very_same_course() {
    let (plain, csv) = (["0", "1"], spelt(["0", "1"], ",", "\r\n"));
    let numbered: String =
        csv.lines().enumerate().map(|(number, line)| format!("{number},{line}\n")).collect();
    let header: String = (0..240).map(|column| format!(",{column}")).collect();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", spelt(plain, "\t", "\r\n")).encode_utf16().flat_map(order).collect()
    };
    let texts = [
        spelt(plain, "", "\r"),
        spelt(plain, "", "\r\r\n"),
        spelt(plain, "", "  \n"),
        spelt(plain, " ", "\n"),
        spelt(plain, ", ", ",\n"),
        spelt(plain, ";", "\n"),
        spelt(plain, "|", "\n"),
        spelt(["", "1"], "\t", "\n"),
        spelt(["", "1"], ",", "\n"),
        spelt([" ", "1"], "", "\n"),
        spelt(["０", "１"], "", "\n"),
        spelt(["\"0\"", "\"1\""], ",", "\n"),
        spelt(["0,0", "1,0"], ";", "\n"),
        spelt(["0.0e+00", "1.0e+00"], " ", "\n"),
        spelt(["FALSE", "TRUE"], ",", "\n"),
        spelt(["1", "0"], "", "\n"),
        format!("# Course 1, by Ann\n\n{}\nDrawn 10/11", bean()),
        format!("\"The big one\n{}", bean()),
        format!("sep=,\n\"My course, v1\",1,,\n{csv},,,\nTotal,9120"),
        format!("{header}\n{numbered}"),
    ];
    let shift_jis = [b"\x83R\x81[\x83X\r\n", csv.as_bytes()].concat();
    let files = texts.map(String::into_bytes).into_iter().chain([
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        shift_jis,
    ]);
    let clean = accepted(&file("bean.txt"), "clean").source;
    for (number, file) in
        files.chain(["bean-windows.txt", "bean-ragged.txt", "bean-sheet.csv"].map(file)).enumerate()
    {
        assert!(accepted(&file, &format!("spelling {number}")).source == clean, "spelling {number}");
    }
}

#[test]
fn a_typo_is_reported_by_line_and_column() {
    let mut lines: Vec<String> = bean().lines().map(Into::into).collect();
    lines[59].replace_range(14..15, "l");
    assert!(
        refused(format!("Title\r\n\r\n{}", lines.join("\r\n")).as_bytes())
            .starts_with("line 62, column 15 holds \"l\"")
    );
    assert!(refused(b"1").contains("does not close"));
}

#[test]
fn a_grid_of_hashes_is_the_same_course_whichever_is_the_road() {
    let marked = |text: String, road: &str, marks: &str| {
        let mut lines: Vec<String> = text.lines().map(Into::into).collect();
        lines[80] = lines[80].replacen(&road.repeat(marks.len()), marks, 1);
        lines.join("\n")
    };
    let texts = [
        spelt([".", "#"], "", "\n"),
        spelt([" ", "#"], "", "\r\n").lines().map(|line| format!("{}\r\n", line.trim_end())).collect(),
        spelt(["#", "."], "", "\n"),
        spelt(["#", " "], "", "\n"),
        spelt(["#", "."], " ", "\n"),
        spelt(["", "#"], ",", "\n"),
        spelt(["X", " "], "", "\n"),
        spelt(["□", "■"], "", "\n"),
        format!("160,240\n{}", marked(spelt(["#", "."], "", "\n"), ".", "SSSSSFFFFF")),
        format!("# My track, v2.\n\n{}\nS is the start.", marked(spelt([".", "#"], "", "\n"), "#", "S>1")),
    ];
    let clean = accepted(&file("bean.txt"), "clean").source;
    for (number, text) in texts.iter().enumerate() {
        assert!(
            accepted(text.as_bytes(), &format!("spelling {number}")).source == clean,
            "spelling {number}"
        );
    }
}

#[test]
fn thin_walls_and_a_wall_behind_the_start_line_leave_the_road_between_them() {
    let walled = "\
####################
#                  #
#                  #
#                  #
#   ############   #
#   #          #   #
#SSS#          #   #
#   #          #   #
#   ############   #
#                  #
#                  #
#                  #
####################";
    let barred =
        walled.replace(' ', ".").replace("#..........#", "############").replacen("#...#", "#####", 1);
    for text in [walled, &walled.replace(' ', ".").replace("#..........#", "#          #"), &barred] {
        let course = accepted(text.as_bytes(), text);
        assert!((41.0..47.0).contains(&course.lap_length()), "{}\n{text}", course.lap_length());
    }
}

#[test]
fn a_grid_that_crosses_itself_is_refused_whichever_symbol_is_the_road() {
    let eight = image::load_from_memory(&file("eight.png")).unwrap().into_luma8();
    let is_road = |x: u32, y: u32| eight.get_pixel_checked(3 * x, 3 * y).is_some_and(|pixel| pixel[0] < 128);
    let is_wall = |x: u32, y: u32| (0..9).any(|at| is_road((x + at % 3).max(1) - 1, (y + at / 3).max(1) - 1));
    for [land, wall, road] in [['#', '#', '.'], ['.', '.', '#'], ['.', '#', ' '], [' ', '#', ' ']] {
        let cell = |x, y| {
            if is_road(x, y) {
                road
            } else if is_wall(x, y) {
                wall
            } else {
                land
            }
        };
        let text: String = (0..54).flat_map(|y| (0..80).map(move |x| cell(x, y)).chain(['\n'])).collect();
        assert!(refused(text.as_bytes()).contains("crosses or forks"), "{text}");
    }
}

#[test]
fn a_small_typed_loop_is_scaled_up_and_raced() {
    for text in [
        "111111\n100001\n100001\n111111",
        "0111100\n1000010\n1000001\n0111110",
        "1111111111\n1111111111\n1100000011\n1100000011\n1111111111\n1111111111",
        "1111100\n1000100\n1000111\n1000001\n1111111",
    ] {
        assert_eq!(race(accepted(text.as_bytes(), text), false, text), 0);
    }
}

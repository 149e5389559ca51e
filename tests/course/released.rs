//! Leaderboards are stored under a course's id, so a file that a release read rightly must keep the id that it gave.

use super::*;

#[test]
fn every_file_that_the_first_release_read_keeps_its_id() {
    let rows = table("released/ids.tsv");
    assert!(rows.len() >= 16);
    for row in rows {
        assert_eq!(accepted(&file(&row[0]), &row[0]).id(), row[1], "{}", row[0]);
    }
}

#[test]
fn the_kinds_that_it_refused_keep_their_ids_too() {
    let rows = table("found/ids.tsv");
    assert_eq!(rows.len(), 13);
    for row in rows {
        assert_eq!(accepted(&file(&format!("found/{}", row[0])), &row[0]).id(), row[1], "{}", row[0]);
    }
}

#[test]
fn a_saved_course_comes_back_with_its_id_and_an_edited_one_is_read_afresh() {
    let built_in = warpback_games::race::course::OWN_COURSES.map(|(_, corners)| sketch(corners).to_source());
    let brought = ["bean.png", "found/borders.png"].map(|name| accepted(&file(name), name).source);
    for source in built_in.iter().chain(&brought) {
        assert!(accepted(&save(source).unwrap(), "saved").source == *source);
    }
    assert!(save(b"no course").is_none());

    // The file is in the format of its first day, and must open in every later release.
    let first = file("released/saved-1.png");
    assert_eq!(accepted(&first, "format 1").id(), accepted(&file("bean.png"), "bean").id());
    let turned = saved(image::load_from_memory(&first).unwrap().rotate90(), image::ImageFormat::Png);
    assert_lap(&accepted(&turned, "turned"), accepted(&first, "format 1").lap_length(), "turned");
}

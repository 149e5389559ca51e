//! Holds the docs and the record of the public API to the code.
#![cfg(test)]

mod api;
mod layers;
mod links;
mod released_api;
mod released_games;

// A step may bring in something that only the next one uses.
#[allow(dead_code)]
mod blocks {
    include!(concat!(env!("OUT_DIR"), "/modules.rs"));
}

#[test]
fn the_tutorial_ends_in_the_example() {
    let tutorial = include_str!(concat!(env!("OUT_DIR"), "/tutorial.txt"));
    assert!(tutorial.contains("impl Game for Tag"));
    assert_eq!(tutorial, include_str!(concat!(env!("OUT_DIR"), "/tag.txt")));
}

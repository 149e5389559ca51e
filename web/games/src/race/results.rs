//! The table of ranks and times, which the page shows beside the track once the player's race is over.

use super::words;
use warpback_core::Seat;
use warpback_games::race::{Phase, Race};
use warpback_web::{Card, Scene};

/// Whether the results are showing instead of the dashboard.
pub fn are_shown(scene: &Scene<Race>) -> bool {
    let race = scene.game();
    let own = scene.seat().filter(|_| !scene.is_replay()).and_then(|seat| race.entries.get(seat.index()));
    own.is_some_and(|own| own.is_done() || race.phase == Phase::Results)
}

pub fn card(scene: &Scene<Race>) -> Card {
    let race = scene.game();
    let mut order: Vec<(u32, Seat)> = Vec::new();
    for (rank, seat) in scene.seats().filter_map(|seat| Some((race.position(seat)?, seat))) {
        order.insert(order.partition_point(|(other, _)| *other < rank), (rank, seat));
    }
    let mut card = Card::new("").heads(&words::result_heads(scene.lang()));
    for (rank, seat) in order {
        let entry = &race.entries[seat.index()];
        let [time, best] = [entry.time, entry.best_lap].map(|ticks| ticks.map_or("–".into(), words::time));
        card = card.row(&[&rank.to_string(), &scene.name(seat), &time, &best], Some(seat) == scene.seat());
    }
    card
}

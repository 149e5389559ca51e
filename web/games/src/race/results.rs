//! The table of ranks and times, which the page shows beside the track once the player's race is over.

use super::words;
use warpback_core::{Game, Seat};
use warpback_games::race::{Driver, Phase, Race};
use warpback_web::{Card, Scene};

/// Whether the results are showing instead of the dashboard.
pub fn are_shown(scene: &Scene<Race>) -> bool {
    let race = scene.game();
    let own = scene.seat().filter(|_| !scene.is_replay()).and_then(|seat| race.entries.get(seat.index()));
    own.is_some_and(|own| own.is_done() || race.phase == Phase::Results)
}

/// Whether someone who has finished must wait for other people before they get their game-over card.
pub fn are_provisional(race: &Race) -> bool {
    race.lobby().is_some()
        && race.entries.iter().any(|entry| entry.driver == Driver::Person && !entry.is_done())
}

pub fn card(scene: &Scene<Race>) -> Card {
    let race = scene.game();
    let mut order: Vec<(u32, Seat)> = Vec::new();
    for (rank, seat) in scene.seats().filter_map(|seat| Some((race.position(seat)?, seat))) {
        order.insert(order.partition_point(|(other, _)| *other < rank), (rank, seat));
    }
    let title = if are_provisional(race) { words::others_racing(scene.lang()) } else { "" };
    let mut card = Card::new(title).heads(&words::result_heads(scene.lang()));
    for (rank, seat) in order {
        let entry = &race.entries[seat.index()];
        let [time, best] = [entry.time, entry.best_lap].map(|ticks| ticks.map_or("–".into(), words::time));
        card = card.row(&[&rank.to_string(), &scene.name(seat), &time, &best], Some(seat) == scene.seat());
    }
    card
}

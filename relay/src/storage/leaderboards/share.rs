//! Limits how much of a leaderboard the guests at one address may fill, because a guest's id costs nothing.

use super::entry::Entry;
use std::collections::BTreeMap;

/// One address may fill one in this many places, and more only if nobody else wants them.
const SHARES: usize = 5;

/// Chooses the entries that get one of `places`, from a list that has the best first. Returns a flag for each entry.
pub fn choose(entries: &[Entry], places: usize) -> Vec<bool> {
    let mut counts = BTreeMap::new();
    let mut is_within_share = |network| {
        let count = counts.entry(network).or_insert(0);
        *count += 1;
        *count <= places / SHARES
    };
    let (within, over): (Vec<_>, Vec<_>) =
        (0..entries.len()).partition(|index| entries[*index].network.is_none_or(&mut is_within_share));
    let mut is_chosen = vec![false; entries.len()];
    for index in within.into_iter().chain(over).take(places) {
        is_chosen[index] = true;
    }
    is_chosen
}

//! What each fuzz target does with its bytes, and the real inputs that it starts from.

mod files;
mod messages;
mod replays;

use messages::{Down, Snapshot, Up, feed, seeds};

/// Splits a fuzz input into messages. Unlike a length prefix, it survives the fuzzer inserting or removing bytes.
const SEPARATOR: &[u8] = b"\xfe~|\xfd";

/// A fuzz target, which exercises one parser.
pub struct Target {
    /// The name that `tests/fuzz/run` takes.
    pub name: &'static str,
    /// Feeds the parser one input, and returns whether that was accepted. It must not panic.
    pub feed: fn(&[u8]) -> bool,
    /// Returns valid inputs, with which the corpus starts.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every fuzz target.
pub static TARGETS: [Target; 6] = [
    Target { name: "up", feed: feed::<Up>, seeds: seeds::<Up> },
    Target { name: "down", feed: feed::<Down>, seeds: seeds::<Down> },
    Target { name: "snapshot", feed: feed::<Snapshot>, seeds: seeds::<Snapshot> },
    Target { name: "course", feed: files::course, seeds: files::courses },
    Target { name: "world", feed: files::world, seeds: files::worlds },
    Target { name: "replay", feed: replays::replay, seeds: replays::replays },
];

/// Splits an input at each [`SEPARATOR`].
fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memmem::find_iter(bytes, SEPARATOR).chain([bytes.len()]);
    ends.map(move |end| &bytes[std::mem::replace(&mut start, end + SEPARATOR.len())..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_seed_is_good_and_junk_is_not() {
        for Target { name, feed, seeds } in &TARGETS {
            let seeds = seeds();
            assert!(!seeds.is_empty() && seeds.iter().all(|seed| feed(seed)), "{name}");
            assert!(!feed(b"\0\x7fjunk"), "{name}");
        }
    }
}

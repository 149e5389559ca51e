//! The two records in which relays exchange a leaderboard.
//!
//! A relay of the first release knows only names, keeps 30 of them, and writes a record back without any field that it
//! does not know. So the entries that are only a name travel in the record that it uses, and players' entries travel in
//! one that it ignores. While a cluster is upgraded, neither kind of relay can then lose the other's scores.

use super::{
    board::{Leaderboard, Removals, SHOWN},
    entry::{Entry, NAME_PREFIX},
};
use serde::{Deserialize, Serialize};

const NAMES_KEY: &str = "top ";
const PLAYERS_KEY: &str = "players ";

#[derive(Serialize, Deserialize)]
struct Record<E> {
    game: String,
    scoring: u32,
    level: String,
    entries: Vec<E>,
    removals: Removals,
}

#[derive(Serialize, Deserialize)]
struct NamedEntry {
    name: String,
    score: f64,
    tally: u32,
    at: i64,
}

/// One of a board's two records, as it was read from the registry.
pub struct SharedHalf {
    is_of_players: bool,
    record: Record<Entry>,
}

impl SharedHalf {
    /// Returns `None` for a record that is not a leaderboard's, or that this release cannot read.
    pub fn decode(key: &str, bytes: &[u8]) -> Option<Self> {
        if key.starts_with(PLAYERS_KEY) {
            return Some(Self { is_of_players: true, record: serde_json::from_slice(bytes).ok()? });
        }
        key.strip_prefix(NAMES_KEY)?;
        let Record::<NamedEntry> { game, scoring, level, entries, removals } =
            serde_json::from_slice(bytes).ok()?;
        let entries =
            entries.into_iter().map(|it| Entry::of_name(it.name, it.score, it.tally, it.at)).collect();
        let removals = removals.into_iter().map(|(name, at)| (format!("{NAME_PREFIX}{name}"), at)).collect();
        Some(Self { is_of_players: false, record: Record { game, scoring, level, entries, removals } })
    }

    /// Returns an empty board with this record's key, if `game` is its game at its scoring version.
    pub fn board_of(&self, game: &Leaderboard) -> Option<Leaderboard> {
        let Record { game: name, scoring, level, .. } = &self.record;
        (game.game == name && game.scoring == *scoring).then(|| game.for_level(level.clone()))
    }
}

impl Leaderboard {
    /// Adds what a record has, and notes whether this board has anything that the record lacks.
    pub fn merge(&mut self, SharedHalf { is_of_players, record }: SharedHalf) {
        for (holder, at) in &record.removals {
            self.remove(holder, *at);
        }
        for entry in &record.entries {
            self.enter(entry.clone());
        }
        let own = self.half(is_of_players);
        self.is_shared[usize::from(is_of_players)] =
            own.entries.iter().all(|entry| record.entries.contains(entry))
                && own.removals.iter().all(|(holder, at)| record.removals.get(holder) == Some(at));
    }

    /// Returns the key and the value of each record in which this board has something that the registry may lack.
    pub fn unshared_records(&self) -> Vec<(String, Vec<u8>)> {
        let key = |prefix| format!("{prefix}{} {} {}", self.game, self.scoring, self.level);
        let mut records = Vec::new();
        if !self.is_shared[0] {
            let Record { game, scoring, level, entries, removals } = self.half(false);
            let entries = entries
                .into_iter()
                .map(|Entry { name, score, tally, at, .. }| NamedEntry { name, score, tally, at })
                .collect();
            let removals =
                removals.into_iter().map(|(holder, at)| (holder[NAME_PREFIX.len()..].into(), at)).collect();
            records.push((key(NAMES_KEY), encode(&Record { game, scoring, level, entries, removals })));
        }
        if !self.is_shared[1] {
            records.push((key(PLAYERS_KEY), encode(&self.half(true))));
        }
        records
    }

    /// Has the board shared again, because the registry may have lost it.
    pub fn mark_unshared(&mut self) {
        self.is_shared = [false, true].map(|is_of_players| {
            let half = self.half(is_of_players);
            half.entries.is_empty() && half.removals.is_empty()
        });
    }

    fn half(&self, is_of_players: bool) -> Record<Entry> {
        let belongs = |holder: &str| holder.starts_with(NAME_PREFIX) != is_of_players;
        let limit = if is_of_players { usize::MAX } else { SHOWN };
        Record {
            game: self.game.into(),
            scoring: self.scoring,
            level: self.level.clone(),
            entries: self
                .entries
                .iter()
                .filter(|entry| belongs(&entry.holder))
                .take(limit)
                .cloned()
                .collect(),
            removals: self.removals.clone().into_iter().filter(|(holder, _)| belongs(holder)).collect(),
        }
    }
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("a record has only text and numbers")
}

#[cfg(test)]
mod tests {
    use super::{
        super::board::tests::{board, entry},
        *,
    };
    use warpback_core::Dice;

    fn send(from: &Leaderboard, to: &mut Leaderboard) {
        let mut from = from.clone();
        from.mark_unshared();
        for (key, bytes) in from.unshared_records() {
            to.merge(SharedHalf::decode(&key, &bytes).unwrap());
        }
    }

    #[test]
    fn boards_that_are_merged_in_any_order_become_the_one_that_saw_every_run() {
        for seed in 0..30 {
            let mut dice = Dice::new(seed);
            let (mut whole, mut parts) = (board(1), [(); 3].map(|()| board(1)));
            for _ in 0..100 {
                let (score, at) = (dice.below(9), dice.below(2).into());
                let run = if dice.chance(0.3) {
                    Entry::of_name(dice.below(20).to_string(), score.into(), 0, at)
                } else {
                    let (name, network) = (dice.below(3).to_string(), Some(dice.below(3)));
                    Entry {
                        name,
                        named_at: dice.below(3).into(),
                        at,
                        network,
                        ..entry(dice.below(40), score)
                    }
                };
                whole.enter(run.clone());
                parts[dice.below(3) as usize].enter(run);
                send(&parts[dice.below(3) as usize].clone(), &mut parts[dice.below(3) as usize]);
            }
            for turn in 0..5 {
                send(&parts[turn % 3].clone(), &mut parts[(turn + 1) % 3]);
            }
            assert!(parts.iter().all(|part| part.entries == whole.entries), "seed {seed}");
            assert_eq!(parts[2].is_shared, [true; 2], "seed {seed}");
        }
    }

    #[test]
    fn a_first_releases_record_is_merged_and_is_written_back_in_its_own_form() {
        let record = r#"{"game":"tag","scoring":1,"level":"","entries":[{"name":"Bo","score":8.5,"tally":7,"at":3}],"removals":{"Cy":4}}"#;
        let mut board = board(1);
        board.enter(entry("Ann", 9));
        board.merge(SharedHalf::decode("top tag 1 ", record.as_bytes()).unwrap());
        assert_eq!((board.entries.len(), board.is_shared), (2, [true, false]));
        board.mark_unshared();
        assert_eq!(board.unshared_records()[0], ("top tag 1 ".into(), record.into()));
    }
}

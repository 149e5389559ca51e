//! A world's history, from which it can be put back as it was. This is the SQL for `world_versions` and `world_undo`.
//!
//! The history is an undo log. A *version* covers a stretch of changes, and holds each part that they touched as it was
//! before them. So a world that nobody changes costs nothing. To stay within the limits, neighbouring versions are merged
//! rather than the oldest dropped: a flood of changes then costs precision, but not the week that came before it.
//!
//! Times are milliseconds since 1970.

use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::Serialize;
use std::collections::BTreeMap;
use warpback_core::Part;

const KEPT_MS: i64 = 7 * 24 * 3600 * 1000;
/// A change starts a new version after a pause of this length, or once the last version has lasted that long.
const PAUSE_MS: i64 = 3000;
const LONGEST_MS: i64 = 10_000;
const MAX_VERSIONS: usize = 100;
/// People look for the moment when someone came in, so such a version is kept this many times as readily.
const LANDMARK_WEIGHT: f64 = 10.0;

/// Why a version begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cause {
    #[default]
    Edits,
    /// These are the first changes since a player of this name came in.
    Joined(String),
    /// The world was restored or replaced.
    Restored,
}

/// The world as it was just before `at`, as the admin API and the page list it.
#[derive(Serialize)]
pub struct Version {
    /// In seconds since 1970.
    pub at: f64,
    pub cause: String,
    pub name: Option<String>,
}

/// Lists a world's versions, the newest first.
pub fn list(file: &Connection, world: i64) -> Result<Vec<Version>> {
    let mut query =
        file.prepare("SELECT at / 1000.0, cause, name FROM world_versions WHERE world = ? ORDER BY id DESC")?;
    query
        .query_map([world], |row| Ok(Version { at: row.get(0)?, cause: row.get(1)?, name: row.get(2)? }))?
        .collect()
}

/// Remembers what these parts hold now. Call it before they are changed.
pub fn record(
    file: &Connection,
    world: i64,
    keys: impl Iterator<Item = u32>,
    cause: &Cause,
    now: i64,
) -> Result<()> {
    let last = file
        .prepare_cached(
            "SELECT id, at, until, cause FROM world_versions WHERE world = ? ORDER BY id DESC LIMIT 1",
        )?
        .query_row([world], |row| <(i64, i64, i64, String)>::try_from(row))
        .optional()?;
    // Versions must be in order of time even if the clock is set back.
    let now = last.as_ref().map_or(now, |(_, _, until, _)| now.max(until + 1));
    let going_on = last.filter(|(_, at, until, last_cause)| {
        *cause == Cause::Edits && last_cause != "restored" && now - until < PAUSE_MS && now - at < LONGEST_MS
    });
    let version = match going_on {
        Some((id, ..)) => id,
        None => begin(file, world, cause, now)?,
    };
    let mut remember = file.prepare_cached(
        "INSERT OR IGNORE INTO world_undo VALUES (?1, ?2, (SELECT bytes FROM world_parts WHERE world = ?3 AND part = ?2))",
    )?;
    for key in keys {
        remember.execute(params![version, key, world])?;
    }
    extend(file, version, now)
}

/// Returns the `parts` of a world as they were at a time, and the time of that version, which may be a little earlier.
/// Returns `None` if nothing has changed since.
pub fn rewind(file: &Connection, world: i64, parts: Vec<Part>, to: i64) -> Result<Option<(Vec<Part>, i64)>> {
    let mut query = file.prepare(
        "SELECT at, part, world_undo.bytes FROM world_versions JOIN world_undo ON version = id
         WHERE world = ? AND until >= ? ORDER BY id DESC",
    )?;
    let (mut parts, mut reached) = (BTreeMap::from_iter(parts), None);
    for row in query.query_map([world, to], |row| <(i64, u32, Option<Vec<u8>>)>::try_from(row))? {
        let (at, key, before) = row?;
        match before {
            Some(bytes) => parts.insert(key, bytes),
            None => parts.remove(&key),
        };
        reached = Some(at);
    }
    Ok(reached.map(|at| (Vec::from_iter(parts), at)))
}

/// Drops what is over a week old. Then, while all the histories are over `max_bytes`, it thins the largest.
pub fn trim(file: &Connection, max_bytes: i64, now: i64) -> Result<()> {
    drop_where(file, "until < ?", now - KEPT_MS)?;
    let mut largest = file.prepare_cached(
        "SELECT world, sum(sum(bytes)) OVER () FROM world_versions GROUP BY world ORDER BY sum(bytes) DESC LIMIT 1",
    )?;
    while let Some((world, all_bytes)) =
        largest.query_row([], |row| <(i64, i64)>::try_from(row)).optional()?
        && all_bytes > max_bytes
    {
        if !merge_closest(file, world, 1, now)? {
            delete(file, world)?;
        }
    }
    Ok(())
}

pub fn delete(file: &Connection, world: i64) -> Result<()> {
    drop_where(file, "world = ?", world)
}

fn begin(file: &Connection, world: i64, cause: &Cause, now: i64) -> Result<i64> {
    merge_closest(file, world, MAX_VERSIONS - 1, now)?;
    let (cause, name) = match cause {
        Cause::Edits => ("edits", None),
        Cause::Joined(name) => ("joined", Some(name)),
        Cause::Restored => ("restored", None),
    };
    file.execute(
        "INSERT INTO world_versions VALUES (NULL, ?1, ?2, ?2, ?3, ?4, 0)",
        params![world, now, cause, name],
    )?;
    Ok(file.last_insert_rowid())
}

/// Makes a version last until a time, and counts its size again. A row costs about 32 bytes beyond its contents.
fn extend(file: &Connection, version: i64, until: i64) -> Result<()> {
    let mut update = file.prepare_cached(
        "UPDATE world_versions SET until = ?2,
         bytes = (SELECT coalesce(sum(32 + coalesce(length(bytes), 0)), 0) FROM world_undo WHERE version = ?1) WHERE id = ?1",
    )?;
    update.execute([version, until]).map(drop)
}

/// If a world has more than `most` versions, this merges one into the version before it, and returns true. It takes the
/// one that is closest to that for its age, so the history grows coarser towards the past.
fn merge_closest(file: &Connection, world: i64, most: usize, now: i64) -> Result<bool> {
    let mut query = file.prepare_cached(
        "SELECT id, at, until, cause != 'edits' FROM world_versions WHERE world = ? ORDER BY id",
    )?;
    let versions: Vec<(i64, i64, i64, bool)> =
        query.query_map([world], |row| row.try_into())?.collect::<Result<_>>()?;
    let pairs =
        versions.array_windows().map(|[(earlier, earlier_at, ..), (later, at, until, is_landmark)]| {
            let weight = if *is_landmark { LANDMARK_WEIGHT } else { 1.0 };
            (weight * (at - earlier_at) as f64 / (now - at).max(1) as f64, *earlier, *later, *until)
        });
    let closest = pairs.min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, earlier, later, until)) = closest.filter(|_| versions.len() > most) else {
        return Ok(false);
    };
    file.execute("UPDATE OR IGNORE world_undo SET version = ? WHERE version = ?", [earlier, later])?;
    drop_where(file, "id = ?", later)?;
    extend(file, earlier, until)?;
    Ok(true)
}

fn drop_where(file: &Connection, condition: &str, value: i64) -> Result<()> {
    let versions = format!("FROM world_versions WHERE {condition}");
    file.execute(&format!("DELETE FROM world_undo WHERE version IN (SELECT id {versions})"), [value])?;
    file.execute(&format!("DELETE {versions}"), [value]).map(drop)
}

#[cfg(test)]
mod tests {
    use super::{super::table, *};
    use crate::storage::database::Database;
    use warpback_core::Dice;

    const HOUR_MS: i64 = 3600 * 1000;

    /// One world's parts in memory and in a file, with what it was before each change.
    struct Scene {
        database: Database,
        parts: BTreeMap<u32, Vec<u8>>,
        before: BTreeMap<i64, Vec<Part>>,
        _folder: tempfile::TempDir,
    }

    impl Scene {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let database = Database::open(folder.path()).unwrap();
            database.file().execute_batch("BEGIN").unwrap();
            Self { database, parts: BTreeMap::new(), before: BTreeMap::new(), _folder: folder }
        }

        fn change(&mut self, at: i64, cause: &Cause, part: Part) {
            self.before.insert(at, Vec::from_iter(self.parts.clone()));
            record(&self.database.file(), 1, [part.0].into_iter(), cause, at).unwrap();
            table::put_parts(&self.database.file(), 1, std::slice::from_ref(&part)).unwrap();
            self.parts.extend([part]);
        }

        /// Checks that every listed version gives just what the world was then, and returns their times.
        fn check(&self) -> Vec<i64> {
            let file = self.database.file();
            let times: Vec<_> =
                list(&file, 1).unwrap().iter().map(|it| (it.at * 1000.0).round() as i64).collect();
            for at in &times {
                let rewound = rewind(&file, 1, Vec::from_iter(self.parts.clone()), *at).unwrap();
                assert_eq!(rewound, Some((self.before[at].clone(), *at)));
            }
            times
        }

        fn bytes(&self) -> f64 {
            self.database
                .file()
                .query_row("SELECT total(length(bytes)) FROM world_undo", [], |row| row.get(0))
                .unwrap()
        }
    }

    #[test]
    fn every_version_is_exact_however_the_history_has_been_thinned() {
        for seed in 0..4 {
            let (mut dice, mut scene, mut now) = (Dice::new(seed), Scene::new(), 0);
            for number in 0..600_u32 {
                now += 1 + i64::from(if dice.chance(0.1) { dice.below(3_600_000) } else { dice.below(8000) });
                let cause = if dice.chance(0.1) { Cause::Joined("Ann".into()) } else { Cause::Edits };
                scene.change(now, &cause, (dice.below(12), number.to_le_bytes().repeat(25)));
            }
            assert_eq!(scene.check().len(), MAX_VERSIONS, "seed {seed}");
            trim(&scene.database.file(), 8000, now).unwrap();
            assert!(scene.bytes() <= 8000.0 && scene.check().len() > 2, "seed {seed}");
        }
    }

    #[test]
    fn a_flood_of_changes_does_not_push_out_the_moment_before_it() {
        let mut scene = Scene::new();
        scene.change(0, &Cause::Edits, (0, vec![1; 1000]));
        for number in 0..1000 {
            scene.change(
                HOUR_MS + number * 300,
                &Cause::Joined("Rude".into()),
                (0, vec![number as u8; 1000]),
            );
            trim(&scene.database.file(), 10_000, HOUR_MS + number * 300).unwrap();
        }
        assert!(scene.check().contains(&HOUR_MS) && scene.bytes() <= 10_000.0);
    }

    #[test]
    fn a_version_is_kept_for_a_week() {
        let mut scene = Scene::new();
        scene.change(0, &Cause::Edits, (0, vec![1]));
        scene.change(2 * HOUR_MS, &Cause::Edits, (0, vec![2]));
        trim(&scene.database.file(), i64::MAX, KEPT_MS + HOUR_MS).unwrap();
        assert_eq!(scene.check(), [2 * HOUR_MS]);
        assert_eq!(rewind(&scene.database.file(), 1, Vec::new(), 3 * HOUR_MS).unwrap(), None);
    }
}

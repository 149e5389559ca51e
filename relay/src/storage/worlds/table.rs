//! The SQL for the two tables that hold the worlds: `worlds` and `world_parts`.

use super::world::{KeyHash, MAX_WORLDS, Provenance};
use crate::system::{unix_ms, unix_seconds};
use rusqlite::{Connection, OptionalExtension, Result, params};
use warpback_core::{Part, driver::WorldFile};

/// One line of `warpback worlds list`.
#[derive(serde::Serialize)]
pub struct WorldEntry {
    pub game: String,
    pub name: String,
    pub read_only: bool,
    pub bytes: u64,
    /// When it was last changed, in UTC, or `None` if it never was.
    pub changed: Option<String>,
}

/// Returns the id of a world's row.
pub fn find(file: &Connection, game: &str, name: &str) -> Result<Option<i64>> {
    file.query_row("SELECT id FROM worlds WHERE game = ? AND name = ?", [game, name], |row| row.get(0))
        .optional()
}

pub fn exists(file: &Connection, id: i64) -> Result<bool> {
    file.prepare_cached("SELECT 1 FROM worlds WHERE id = ?")?.exists([id])
}

/// Fails if there is no such world.
pub fn owner(file: &Connection, id: i64) -> Result<Option<KeyHash>> {
    file.query_row("SELECT owner FROM worlds WHERE id = ?", [id], |row| row.get(0))
}

pub fn read(file: &Connection, id: i64) -> Result<WorldFile> {
    let mut query = file.prepare("SELECT part, bytes FROM world_parts WHERE world = ? ORDER BY part")?;
    let parts = query.query_map([id], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_>>()?;
    file.query_row("SELECT game, name, owner, locked FROM worlds WHERE id = ?", [id], |row| {
        Ok(WorldFile {
            game: row.get(0)?,
            name: row.get(1)?,
            owner: row.get(2)?,
            is_locked: row.get(3)?,
            parts,
        })
    })
}

pub fn list(file: &Connection) -> Result<Vec<WorldEntry>> {
    let mut query = file.prepare(
        "SELECT game, name, locked, (SELECT total(length(bytes)) FROM world_parts WHERE world = id),
         datetime(changed_at, 'unixepoch') FROM worlds ORDER BY game, name",
    )?;
    let entries = query.query_map([], |row| {
        let (bytes, changed) = (row.get::<_, f64>(3)? as u64, row.get(4)?);
        Ok(WorldEntry { game: row.get(0)?, name: row.get(1)?, read_only: row.get(2)?, bytes, changed })
    })?;
    entries.collect()
}

pub fn insert(file: &Connection, world: &WorldFile, provenance: Provenance) -> Result<i64> {
    file.execute(
        "INSERT INTO worlds (game, name, owner, locked, claim) VALUES (?, ?, ?, ?, ?)",
        params![world.game, world.name, world.owner, world.is_locked, provenance as i64 * unix_ms()],
    )?;
    let id = file.last_insert_rowid();
    put_parts(file, id, &world.parts).map(|()| id)
}

/// Replaces these parts, sets the lock if one is given, and dates the change.
pub fn change(file: &Connection, id: i64, parts: &[Part], lock: Option<bool>) -> Result<()> {
    file.execute(
        "UPDATE worlds SET changed_at = ?, locked = coalesce(?, locked) WHERE id = ?",
        params![unix_seconds(), lock, id],
    )?;
    put_parts(file, id, parts)
}

/// Deletes a world, and the checkpoint of its room, which holds its contents too.
pub fn delete(file: &Connection, id: i64) -> Result<()> {
    file.execute("DELETE FROM rooms WHERE world = ?", [id])?;
    file.execute("DELETE FROM world_parts WHERE world = ?", [id])?;
    file.execute("DELETE FROM worlds WHERE id = ?", [id]).map(drop)
}

/// Returns whether one more named world fits. At the limit, it deletes the oldest world that was never changed and is
/// not open, if there is one.
pub fn make_space(file: &Connection, is_open: impl Fn(i64) -> bool) -> Result<bool> {
    let count: u32 = file.query_row("SELECT count(owner) FROM worlds", [], |row| row.get(0))?;
    if count < MAX_WORLDS {
        return Ok(true);
    }
    let mut query =
        file.prepare("SELECT id FROM worlds WHERE owner NOT NULL AND changed_at IS NULL ORDER BY id")?;
    let untouched: Vec<i64> = query.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    let Some(oldest) = untouched.into_iter().find(|id| !is_open(*id)) else { return Ok(false) };
    delete(file, oldest)?;
    Ok(true)
}

fn put_parts(file: &Connection, id: i64, parts: &[Part]) -> Result<()> {
    let mut put = file.prepare_cached("INSERT OR REPLACE INTO world_parts VALUES (?, ?, ?)")?;
    for (part, bytes) in parts {
        put.execute(params![id, part, bytes])?;
    }
    Ok(())
}

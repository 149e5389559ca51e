//! The SQL for the two tables that hold the worlds: `worlds` and `world_parts`.

use super::{
    history::{self, Cause},
    world::{KeyHash, Provenance},
};
use crate::{
    limits::Network,
    system::{unix_ms, unix_seconds},
};
use rusqlite::{Connection, OptionalExtension, Result, params};
use std::collections::BTreeMap;
use warpback_core::{
    Part,
    driver::{PlayerId, WorldFile},
};

/// One line of `warpback worlds list`.
#[derive(serde::Serialize)]
pub struct WorldEntry {
    pub game: String,
    pub name: String,
    pub read_only: bool,
    pub bytes: u64,
    /// When it was last changed, in UTC, or `None` if it never was.
    pub changed: Option<String>,
    /// The same time in seconds since 1970.
    #[serde(skip)]
    pub changed_at: Option<i64>,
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
         datetime(changed_at, 'unixepoch'), changed_at FROM worlds ORDER BY game, name",
    )?;
    let entries = query.query_map([], |row| {
        let (bytes, changed) = (row.get::<_, f64>(3)? as u64, row.get(4)?);
        Ok(WorldEntry {
            game: row.get(0)?,
            name: row.get(1)?,
            read_only: row.get(2)?,
            bytes,
            changed,
            changed_at: row.get(5)?,
        })
    })?;
    entries.collect()
}

/// Returns the only players who may enter the world, if a site has listed them.
pub fn guests(file: &Connection, id: i64) -> Result<Option<Vec<PlayerId>>> {
    let listed: Option<String> =
        file.query_row("SELECT guests FROM worlds WHERE id = ?", [id], |row| row.get(0))?;
    Ok(listed.map(|ids| ids.split(' ').filter_map(PlayerId::parse).collect()))
}

pub fn insert(
    file: &Connection,
    world: &WorldFile,
    provenance: Provenance,
    creator: Option<Network>,
) -> Result<i64> {
    file.execute(
        "INSERT INTO worlds (game, name, owner, locked, claim, creator) VALUES (?, ?, ?, ?, ?, ?)",
        params![
            world.game,
            world.name,
            world.owner,
            world.is_locked,
            provenance.claim(),
            creator.map(|it| it.0)
        ],
    )?;
    let id = file.last_insert_rowid();
    put_parts(file, id, &world.parts).map(|()| id)
}

/// Gives a world that the host has made its guest list, and dates it, so that it never gives way to another.
pub fn keep_for_good(file: &Connection, id: i64, guests: Option<&[PlayerId]>) -> Result<()> {
    let guests = guests.map(|ids| Vec::from_iter(ids.iter().map(|id| id.text())).join(" "));
    file.execute(
        "UPDATE worlds SET changed_at = ?, guests = ? WHERE id = ?",
        params![unix_seconds(), guests, id],
    )
    .map(drop)
}

pub fn set_lock(file: &Connection, id: i64, is_locked: bool) -> Result<()> {
    file.execute("UPDATE worlds SET locked = ? WHERE id = ?", params![is_locked, id]).map(drop)
}

/// Returns a world's options, as a canonical query.
pub fn options(file: &Connection, id: i64) -> Result<String> {
    file.query_row("SELECT options FROM worlds WHERE id = ?", [id], |row| row.get(0))
}

pub fn set_options(file: &Connection, id: i64, options: &str) -> Result<()> {
    file.execute("UPDATE worlds SET options = ? WHERE id = ?", params![options, id]).map(drop)
}

/// Gives a world the owner, the lock and the claim of one that is imported over it.
pub fn adopt(file: &Connection, id: i64, world: &WorldFile) -> Result<()> {
    let values = params![world.owner, world.is_locked, Provenance::Imported.claim(), id];
    file.execute("UPDATE worlds SET owner = ?, locked = ?, claim = ? WHERE id = ?", values).map(drop)
}

/// Writes these parts over the stored ones, which go into the history, and dates the change.
pub fn change(file: &Connection, id: i64, parts: &[Part], cause: &Cause) -> Result<()> {
    history::record(file, id, parts.iter().map(|(key, _)| *key), cause, unix_ms())?;
    file.execute("UPDATE worlds SET changed_at = ? WHERE id = ?", params![unix_seconds(), id])?;
    put_parts(file, id, parts)
}

/// Replaces all of a world's contents, which go into the history, and returns the world's new id. A room that has the
/// world open knows only the old id, so it cannot write over the new contents, and it soon notices.
pub fn replace(file: &Connection, id: i64, parts: &[Part]) -> Result<i64> {
    let (old, new) = (BTreeMap::from_iter(read(file, id)?.parts), BTreeMap::from_iter(parts.to_vec()));
    let differing = old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key));
    history::record(file, id, differing.copied(), &Cause::Restored, unix_ms())?;
    let new_id: i64 = file.query_row(
        "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'worlds' RETURNING seq",
        [],
        |row| row.get(0),
    )?;
    file.execute("UPDATE worlds SET id = ?, changed_at = ? WHERE id = ?", [new_id, unix_seconds(), id])?;
    file.execute("UPDATE world_versions SET world = ? WHERE world = ?", [new_id, id])?;
    delete(file, id)?;
    put_parts(file, new_id, parts).map(|()| new_id)
}

/// Deletes a world, its history, and the checkpoint of its room, which holds its contents too.
pub fn delete(file: &Connection, id: i64) -> Result<()> {
    history::delete(file, id)?;
    file.execute("DELETE FROM rooms WHERE world = ?", [id])?;
    file.execute("DELETE FROM world_parts WHERE world = ?", [id])?;
    file.execute("DELETE FROM worlds WHERE id = ?", [id]).map(drop)
}

pub fn put_parts(file: &Connection, id: i64, parts: &[Part]) -> Result<()> {
    let mut put = file.prepare_cached("INSERT OR REPLACE INTO world_parts VALUES (?, ?, ?)")?;
    for (part, bytes) in parts {
        put.execute(params![id, part, bytes])?;
    }
    Ok(())
}

//! Which data folder, and so which relay, holds each world of a cluster. Every relay stores the others' lists, so it
//! knows of a world whose relay is down even if Redis is lost meanwhile.

use super::world::MAX_WORLDS;
use crate::{room_names::is_public, storage::database::Database, system::unix_ms};
use rusqlite::{Connection, Result, TransactionBehavior::Immediate, params};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// A world's game and name.
pub type WorldId = (String, String);

/// A world's game, name and [claim](super::world::Provenance).
type ClaimedWorld = (String, String, i64);

/// The list of the worlds in one data folder, in the form that relays exchange.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FolderWorlds {
    /// The list's version, which rises with each change.
    edition: i64,
    worlds: BTreeSet<ClaimedWorld>,
}

impl FolderWorlds {
    /// Lists the worlds here that `other` lacks.
    pub fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = WorldId> {
        self.worlds.difference(&other.worlds).map(|(game, name, _)| (game.clone(), name.clone()))
    }
}

pub struct Reconciled {
    /// The lists of which the registry has no copy or an older one, by folder id.
    pub to_post: BTreeMap<String, FolderWorlds>,
    /// The worlds here that must not be used, because another relay has one of that name with a greater claim.
    pub superseded: BTreeSet<WorldId>,
}

/// The stored lists of worlds. `find` and `reconcile` block on the disk.
#[derive(Clone)]
pub struct WorldLocations {
    database: Database,
    folder_id: String,
    /// A relay that has left a cluster ignores the lists that it stored there.
    is_in_cluster: bool,
    is_full: Arc<AtomicBool>,
}

impl WorldLocations {
    pub fn open(database: Database, is_in_cluster: bool) -> Result<Self> {
        let folder_id = database.file().query_row("SELECT id FROM folder", [], |row| row.get(0))?;
        Ok(Self { database, folder_id, is_in_cluster, is_full: Arc::default() })
    }

    /// Returns the random id of this relay's data folder.
    pub fn folder_id(&self) -> &str {
        &self.folder_id
    }

    /// Whether the folder was at its limit of named worlds when it was last reconciled.
    pub fn is_full(&self) -> bool {
        self.is_full.load(Ordering::Relaxed)
    }

    /// Finds the world of this name and every public world of the game. Returns each one's folder id, by its name.
    pub fn find(&self, game: &str, name: &str) -> Result<BTreeMap<String, String>> {
        let file = self.database.file();
        let mut query = file.prepare_cached(
            "SELECT name, folder FROM (
                 SELECT game, name, claim, ?3 AS folder FROM worlds
                 UNION ALL SELECT game, name, claim, folder FROM other_worlds WHERE ?4
             ) WHERE game = ?1 AND (name = ?2 OR name GLOB 'public-*') ORDER BY claim, folder",
        )?;
        let rows = query.query_map(params![game, name, self.folder_id, self.is_in_cluster], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        // The greatest claim comes last, and so is the one that stays.
        let mut folders = BTreeMap::new();
        for row in rows {
            let (name, folder) = row?;
            folders.insert(name, folder);
        }
        Ok(folders)
    }

    /// Compares the file with the registry's lists, which are given by folder id. Each list that is newer than the
    /// file's copy is stored.
    pub fn reconcile(&self, in_registry: &BTreeMap<String, FolderWorlds>) -> anyhow::Result<Reconciled> {
        let mut file = self.database.file();
        let mut others = if self.is_in_cluster { read_others(&file)? } else { BTreeMap::new() };
        for (id, list) in in_registry.iter().filter(|(id, _)| **id != self.folder_id) {
            if others.get(id).is_none_or(|stored| stored.edition < list.edition) {
                write_other(&mut file, id, list)?;
                others.insert(id.clone(), list.clone());
            }
        }

        let mut query = file.prepare_cached("SELECT game, name, claim FROM worlds")?;
        let worlds: BTreeSet<ClaimedWorld> =
            query.query_map([], |row| row.try_into())?.collect::<Result<_>>()?;
        let named = worlds.iter().filter(|(_, name, _)| !is_public(name));
        self.is_full.store(named.count() >= MAX_WORLDS, Ordering::Relaxed);
        let superseded = worlds
            .iter()
            .filter(|world| self.is_superseded(world, &others))
            .map(|(game, name, _)| (game.clone(), name.clone()))
            .collect();

        let mut to_post = others;
        to_post.retain(|id, stored| in_registry.get(id).is_none_or(|list| list.edition < stored.edition));
        let posted = in_registry.get(&self.folder_id).cloned().unwrap_or_default();
        if worlds != posted.worlds {
            let edition = unix_ms().max(posted.edition.saturating_add(1));
            to_post.insert(self.folder_id.clone(), FolderWorlds { edition, worlds });
        }
        Ok(Reconciled { to_post, superseded })
    }

    /// Whether another folder has a world of the same name with a greater claim. The folders' ids break a tie.
    fn is_superseded(
        &self,
        (game, name, claim): &ClaimedWorld,
        others: &BTreeMap<String, FolderWorlds>,
    ) -> bool {
        let same_name = (game.clone(), name.clone(), i64::MIN)..=(game.clone(), name.clone(), i64::MAX);
        others.iter().any(|(other_id, other)| {
            let mut rivals = other.worlds.range(same_name.clone());
            rivals.any(|(_, _, other_claim)| (other_claim, other_id) > (claim, &self.folder_id))
        })
    }
}

fn read_others(file: &Connection) -> Result<BTreeMap<String, FolderWorlds>> {
    let mut folders = file.prepare_cached("SELECT id, edition FROM other_folders")?;
    let mut worlds = file.prepare_cached("SELECT game, name, claim FROM other_worlds WHERE folder = ?")?;
    let all = folders.query_map([], |row| {
        let id: String = row.get(0)?;
        let worlds = worlds.query_map([&id], |row| row.try_into())?.collect::<Result<_>>()?;
        Ok((id, FolderWorlds { edition: row.get(1)?, worlds }))
    })?;
    all.collect()
}

fn write_other(
    file: &mut Connection,
    id: &str,
    FolderWorlds { edition, worlds }: &FolderWorlds,
) -> Result<()> {
    let file = file.transaction_with_behavior(Immediate)?;
    file.execute("INSERT OR REPLACE INTO other_folders VALUES (?, ?)", params![id, edition])?;
    file.execute("DELETE FROM other_worlds WHERE folder = ?", [id])?;
    for (game, name, claim) in worlds {
        file.execute(
            "INSERT OR REPLACE INTO other_worlds VALUES (?, ?, ?, ?)",
            params![id, game, name, claim],
        )?;
    }
    file.commit()
}

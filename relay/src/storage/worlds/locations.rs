//! Which relay holds each world. Every relay stores what the others hold, so a world whose relay is down is known
//! of even if Redis is lost meanwhile.

use super::MAX_WORLDS;
use crate::{
    rooms::table::is_public,
    storage::database::{Database, unix_ms},
};
use rusqlite::{Connection, Result, TransactionBehavior::Immediate, params};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// The worlds in one data folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FolderWorlds {
    /// Rises with each change.
    edition: i64,
    /// Each one's game, name and [claim](super::Claim).
    worlds: BTreeSet<(String, String, i64)>,
}

impl FolderWorlds {
    /// The game and name of each world that `other` lacks.
    pub fn less<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (String, String)> {
        self.worlds.difference(&other.worlds).map(|(game, name, _)| (game.clone(), name.clone()))
    }
}

/// The holdings to post, by folder; and the game and name of each world here that another relay's outranks.
type Reconciled = (Vec<(String, FolderWorlds)>, BTreeSet<(String, String)>);

/// `find` and `reconcile` wait for the disk.
#[derive(Clone)]
pub struct WorldLocations {
    database: Database,
    /// This data folder's.
    id: String,
    /// A relay that has left an arcade goes by its own worlds alone.
    heeds_others: bool,
    is_full: Arc<AtomicBool>,
}

impl WorldLocations {
    pub fn open(database: Database, heeds_others: bool) -> Result<Self> {
        let id = database.file().query_row("SELECT id FROM folder", [], |row| row.get(0))?;
        Ok(Self { database, id, heeds_others, is_full: Arc::default() })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// It had all the named worlds that it may, when it was last reconciled.
    pub fn is_full(&self) -> bool {
        self.is_full.load(Ordering::Relaxed)
    }

    /// By name, the folder of that world and of each public one.
    pub fn find(&self, game: &str, name: &str) -> Result<BTreeMap<String, String>> {
        let file = self.database.file();
        let mut query = file.prepare_cached(
            "SELECT name, folder FROM (
                 SELECT game, name, claim, ?3 AS folder FROM worlds
                 UNION ALL SELECT game, name, claim, folder FROM other_worlds WHERE ?4
             ) WHERE game = ?1 AND (name = ?2 OR name GLOB 'public-*') ORDER BY claim, folder",
        )?;
        let rows = query.query_map(params![game, name, self.id, self.heeds_others], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        let mut homes = BTreeMap::new();
        for row in rows {
            let (name, folder) = row?;
            homes.insert(name, folder);
        }
        Ok(homes)
    }

    /// Stores each of the `shared` holdings that is newer than the file's.
    pub fn reconcile(&self, shared: &BTreeMap<String, FolderWorlds>) -> anyhow::Result<Reconciled> {
        let mut file = self.database.file();
        let mut others = if self.heeds_others { read_others(&file)? } else { BTreeMap::new() };
        for (id, holdings) in shared.iter().filter(|(id, _)| **id != self.id) {
            if others.get(id).is_none_or(|kept| kept.edition < holdings.edition) {
                write_other(&mut file, id, holdings)?;
                others.insert(id.clone(), holdings.clone());
            }
        }
        let mut query = file.prepare_cached("SELECT game, name, claim FROM worlds")?;
        let worlds: BTreeSet<_> = query.query_map([], |row| row.try_into())?.collect::<Result<_>>()?;
        let named = worlds.iter().filter(|(_, name, _): &&(String, String, i64)| !is_public(name));
        self.is_full.store(named.count() >= MAX_WORLDS as usize, Ordering::Relaxed);
        let is_outranked = |(game, name, claim): &&(String, String, i64)| {
            let rivals = (game.clone(), name.clone(), i64::MIN)..=(game.clone(), name.clone(), i64::MAX);
            others.iter().any(|(id, other)| {
                other.worlds.range(rivals.clone()).any(|it| (it.2, id) > (*claim, &self.id))
            })
        };
        let outranked =
            worlds.iter().filter(is_outranked).map(|(game, name, _)| (game.clone(), name.clone())).collect();

        let posted = shared.get(&self.id).cloned().unwrap_or_default();
        let own = FolderWorlds { edition: unix_ms().max(posted.edition.saturating_add(1)), worlds };
        others.retain(|id, kept| shared.get(id).is_none_or(|holdings| holdings.edition < kept.edition));
        others.extend((own.worlds != posted.worlds).then(|| (self.id.clone(), own)));
        Ok((others.into_iter().collect(), outranked))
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

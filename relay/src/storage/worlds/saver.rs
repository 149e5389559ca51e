//! Opens worlds for rooms, and writes what they change five times a second.

use super::{
    table,
    world::{KeyHash, Provenance, StoredWorld, hash_key},
};
use crate::{
    room_names::{for_log, is_public},
    storage::database::Database,
    system::lock,
};
use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior::Immediate};
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};
use warpback_core::{
    Game, Part,
    driver::{CloseCode, Fault, Room},
};

const SAVE_EVERY: Duration = Duration::from_millis(200);
/// How long to wait after the disk has refused. Changes wait in memory meanwhile.
const RETRY: Duration = Duration::from_secs(5);

const TOO_MANY_WORLDS: Fault =
    Fault(CloseCode::NoMoreWorlds, "the relay has all the worlds that it can keep");
pub const UNUSABLE: Fault = Fault(CloseCode::BadWorld, "the relay cannot open this world; its log says why");

/// One world's changes that are not on disk yet. A part replaces its older version, so this never outgrows the world.
#[derive(Default)]
struct Unsaved {
    parts: BTreeMap<u32, Vec<u8>>,
    /// Whether the world is read-only, if that has changed.
    is_locked: Option<bool>,
    is_deleted: bool,
}

/// A room's handle to its stored world.
pub struct OpenWorld {
    unsaved: Arc<Mutex<Unsaved>>,
    owner: Option<KeyHash>,
}

impl OpenWorld {
    /// Queues the room's changes for the next write.
    pub fn queue_changes(&self, parts: Vec<Part>, is_locked: Option<bool>) {
        let mut unsaved = lock(&self.unsaved);
        unsaved.parts.extend(parts);
        unsaved.is_locked = is_locked.or(unsaved.is_locked);
    }

    pub fn is_owned_by(&self, key: Option<&str>) -> bool {
        key.is_some_and(|key| self.owner == Some(hash_key(key)))
    }

    /// Whether the host has deleted the world while its room was open.
    pub fn is_deleted(&self) -> bool {
        lock(&self.unsaved).is_deleted
    }
}

/// Reads and writes the worlds of open rooms. Every method but `keep_saving` and `is_stuck` blocks on the disk.
#[derive(Clone)]
pub struct WorldSaver {
    state: Arc<Mutex<State>>,
    is_stuck: Arc<AtomicBool>,
}

struct State {
    database: Database,
    /// The worlds that have an open room, or unsaved changes from a closed one, by their ids.
    open: BTreeMap<i64, Arc<Mutex<Unsaved>>>,
}

impl WorldSaver {
    pub fn new(database: Database) -> Self {
        Self {
            state: Arc::new(Mutex::new(State { database, open: BTreeMap::new() })),
            is_stuck: Arc::default(),
        }
    }

    /// Whether the disk refused the last write, so that changes are waiting in memory.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Relaxed)
    }

    /// Loads the world of this name into a new room. If there is no such world, it stores the room's state as a new one,
    /// whose owner's key is `key`.
    pub fn open<G: Game>(&self, name: &str, key: &str, room: &mut Room<G>) -> Result<OpenWorld, Fault> {
        match lock(&self.state).open(name, key, room) {
            Ok(world) => world.ok_or(TOO_MANY_WORLDS),
            Err(error) => {
                tracing::error!(game = G::NAME, world = for_log(name), "cannot open the world: {error:#}");
                Err(UNUSABLE)
            }
        }
    }

    /// Writes every queued change, and returns false if the disk refused.
    pub fn save(&self) -> bool {
        let saved = lock(&self.state).save();
        match (&saved, self.is_stuck.swap(saved.is_err(), Ordering::Relaxed)) {
            (Err(error), _) => tracing::error!("cannot save the worlds: {error}"),
            (Ok(()), true) => tracing::info!("the worlds are being saved again"),
            (Ok(()), false) => {}
        }
        saved.is_ok()
    }

    /// Saves at intervals, for ever.
    pub async fn keep_saving(self) {
        loop {
            let saver = self.clone();
            let is_saved = tokio::task::spawn_blocking(move || saver.save()).await.unwrap_or(false);
            tokio::time::sleep(if is_saved { SAVE_EVERY } else { RETRY }).await;
        }
    }
}

impl State {
    /// Returns `None` if the world is new and there is no space for it.
    fn open<G: Game>(&mut self, name: &str, key: &str, room: &mut Room<G>) -> Result<Option<OpenWorld>> {
        // Saving forgets the worlds whose rooms have closed. If it fails, the next regular save reports that.
        self.save().ok();
        let mut file = self.database.file();
        let file = file.transaction_with_behavior(Immediate)?;
        let (id, owner) = match table::find(&file, G::NAME, name)? {
            Some(id) => {
                let mut world = table::read(&file, id)?;
                // Changes that the disk has refused are still part of the world.
                if let Some(unsaved) = self.open.get(&id).map(|unsaved| lock(unsaved)) {
                    world.parts = Vec::from_iter(BTreeMap::from_iter(
                        world.parts.into_iter().chain(unsaved.parts.clone()),
                    ));
                    world.is_locked = unsaved.is_locked.unwrap_or(world.is_locked);
                }
                room.restore(world.parts, world.is_locked).map_err(anyhow::Error::msg)?;
                (id, world.owner)
            }
            None if !is_public(name) && !table::make_space(&file, |id| self.open.contains_key(&id))? => {
                return Ok(None);
            }
            None => {
                let (game, owner) = (G::NAME.into(), (!is_public(name)).then(|| hash_key(key)));
                let world =
                    StoredWorld { game, name: name.into(), owner, is_locked: false, parts: room.save() };
                (table::insert(&file, &world, Provenance::Created)?, owner)
            }
        };
        file.commit()?;
        Ok(Some(OpenWorld { unsaved: self.open.entry(id).or_default().clone(), owner }))
    }

    fn save(&mut self) -> rusqlite::Result<()> {
        let mut saved = Ok(());
        self.open.retain(|&id, unsaved| {
            // This is checked before the write, because a room that is still open could queue more changes during it.
            let has_room = Arc::strong_count(unsaved) > 1;
            let Err(error) = write(&mut self.database.file(), id, unsaved) else { return has_room };
            saved = Err(error);
            true
        });
        saved
    }
}

/// Writes one world's changes. They are taken out first, so that the disk does not hold up the room, and are put back
/// if they cannot be written.
fn write(file: &mut Connection, id: i64, unsaved: &Mutex<Unsaved>) -> rusqlite::Result<()> {
    let Unsaved { parts, is_locked, .. } = std::mem::take(&mut *lock(unsaved));
    let parts: Vec<Part> = parts.into_iter().collect();
    let exists = if parts.is_empty() && is_locked.is_none() {
        table::exists(file, id)
    } else {
        file.transaction_with_behavior(Immediate).and_then(|file| {
            let exists = table::exists(&file, id)?;
            if exists {
                table::change(&file, id, &parts, is_locked)?;
            }
            file.commit().map(|()| exists)
        })
    };
    let mut unsaved = lock(unsaved);
    unsaved.is_deleted = exists == Ok(false);
    if exists.is_err() {
        unsaved.parts = parts.into_iter().chain(std::mem::take(&mut unsaved.parts)).collect();
        unsaved.is_locked = unsaved.is_locked.or(is_locked);
    }
    exists.map(drop)
}

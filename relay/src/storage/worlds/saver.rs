//! Opens worlds for rooms, and writes what they change.

use super::{Claim, KeyHash, StoredWorld, hash, table};
use crate::{lock, room_names::for_log, rooms::table::is_public, secret, storage::database::Database};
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
/// Changes wait in memory while the disk refuses them.
const RETRY: Duration = Duration::from_secs(5);

const NO_MORE: Fault = Fault(CloseCode::NoMoreWorlds, "the relay has all the worlds that it can keep");
pub const UNUSABLE: Fault = Fault(CloseCode::BadWorld, "the relay cannot open this world; its log says why");

/// A part replaces its older self, so this never outgrows its world.
#[derive(Default)]
struct Unsaved {
    parts: BTreeMap<u32, Vec<u8>>,
    lock: Option<bool>,
    is_deleted: bool,
}

/// A room's hold on its stored world.
pub struct OpenWorld {
    unsaved: Arc<Mutex<Unsaved>>,
    owner: Option<KeyHash>,
    /// Of a world that has just been made, until its maker is handed it.
    pub new_key: Option<String>,
}

impl OpenWorld {
    pub fn keep(&self, parts: Vec<Part>, is_locked: Option<bool>) {
        let mut unsaved = lock(&self.unsaved);
        unsaved.parts.extend(parts);
        unsaved.lock = is_locked.or(unsaved.lock);
    }

    pub fn is_owned_by(&self, key: Option<&str>) -> bool {
        key.is_some_and(|key| self.owner == Some(hash(key)))
    }

    /// By the host, while it was open.
    pub fn is_deleted(&self) -> bool {
        lock(&self.unsaved).is_deleted
    }
}

/// Every method but `keep_saving` and `is_stuck` waits for the disk.
#[derive(Clone)]
pub struct WorldSaver {
    state: Arc<Mutex<State>>,
    is_stuck: Arc<AtomicBool>,
}

struct State {
    database: Database,
    /// By id: the worlds that have a room, or changes left from one.
    open: BTreeMap<i64, Arc<Mutex<Unsaved>>>,
}

impl WorldSaver {
    pub fn new(database: Database) -> Self {
        Self {
            state: Arc::new(Mutex::new(State { database, open: BTreeMap::new() })),
            is_stuck: Arc::default(),
        }
    }

    /// The disk refused the last write, so changes wait in memory.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Relaxed)
    }

    /// Turns a new room into the stored world of its name, or else stores it.
    pub fn open<G: Game>(&self, name: &str, room: &mut Room<G>) -> Result<OpenWorld, Fault> {
        match lock(&self.state).open(name, room) {
            Ok(kept) => kept.ok_or(NO_MORE),
            Err(error) => {
                tracing::error!(game = G::NAME, world = for_log(name), "cannot open the world: {error:#}");
                Err(UNUSABLE)
            }
        }
    }

    /// Returns false if the disk refused.
    pub fn save(&self) -> bool {
        let saved = lock(&self.state).save();
        match (&saved, self.is_stuck.swap(saved.is_err(), Ordering::Relaxed)) {
            (Err(error), _) => tracing::error!("cannot save the worlds: {error}"),
            (Ok(()), true) => tracing::info!("the worlds are being saved again"),
            (Ok(()), false) => {}
        }
        saved.is_ok()
    }

    /// Never returns.
    pub async fn keep_saving(self) {
        loop {
            let keeper = self.clone();
            let is_saved = tokio::task::spawn_blocking(move || keeper.save()).await.unwrap_or(false);
            tokio::time::sleep(if is_saved { SAVE_EVERY } else { RETRY }).await;
        }
    }
}

impl State {
    fn open<G: Game>(&mut self, name: &str, room: &mut Room<G>) -> Result<Option<OpenWorld>> {
        // Lets go of the worlds whose rooms have closed. The next save tells of any fault.
        self.save().ok();
        let mut file = self.database.file();
        let file = file.transaction_with_behavior(Immediate)?;
        let (id, owner, new_key) = match table::find(&file, G::NAME, name)? {
            Some(id) => {
                let mut world = table::read(&file, id)?;
                // What the disk has refused is still part of it.
                if let Some(unsaved) = self.open.get(&id).map(|unsaved| lock(unsaved)) {
                    world.parts = Vec::from_iter(BTreeMap::from_iter(
                        world.parts.into_iter().chain(unsaved.parts.clone()),
                    ));
                    world.is_locked = unsaved.lock.unwrap_or(world.is_locked);
                }
                room.restore(world.parts, world.is_locked).map_err(anyhow::Error::msg)?;
                (id, world.owner, None)
            }
            None if !is_public(name) && !table::make_room(&file, |id| self.open.contains_key(&id))? => {
                return Ok(None);
            }
            None => {
                let new_key = (!is_public(name)).then(secret);
                let (game, owner) = (G::NAME.into(), new_key.as_deref().map(hash));
                let world =
                    StoredWorld { game, name: name.into(), owner, is_locked: false, parts: room.save() };
                (table::insert(&file, &world, Claim::Made)?, owner, new_key)
            }
        };
        file.commit()?;
        Ok(Some(OpenWorld { unsaved: self.open.entry(id).or_default().clone(), owner, new_key }))
    }

    fn save(&mut self) -> rusqlite::Result<()> {
        let mut saved = Ok(());
        self.open.retain(|&id, unsaved| {
            // Asked first: a room that has gone by now can add nothing while this writes.
            let has_room = Arc::strong_count(unsaved) > 1;
            let Err(error) = write(&mut self.database.file(), id, unsaved) else { return has_room };
            saved = Err(error);
            true
        });
        saved
    }
}

/// The room is not held up by the disk: its changes are taken first, and put back if they cannot be written.
fn write(file: &mut Connection, id: i64, unsaved: &Mutex<Unsaved>) -> rusqlite::Result<()> {
    let Unsaved { parts, lock: is_locked, .. } = std::mem::take(&mut *lock(unsaved));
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
        unsaved.lock = unsaved.lock.or(is_locked);
    }
    exists.map(drop)
}

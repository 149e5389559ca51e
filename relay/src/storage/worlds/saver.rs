//! Opens worlds for rooms, and holds what they change until it is written.

use super::{
    table,
    world::{KeyHash, Provenance, hash_key},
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
    sync::{Arc, Mutex},
};
use warpback_core::{
    Game, Part,
    driver::{CloseCode, Fault, Room, WorldFile},
};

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

impl Unsaved {
    fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.is_locked.is_none()
    }
}

/// A room's handle to its stored world.
pub struct OpenWorld {
    /// The id of the world's row, which no other world has had.
    pub id: i64,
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

/// The changes that one write has taken, each with its world's id.
pub struct WorldChanges(Vec<(i64, Vec<Part>, Option<bool>)>);

impl WorldChanges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn write(&self, file: &Connection) -> rusqlite::Result<()> {
        for (id, parts, is_locked) in &self.0 {
            if table::exists(file, *id)? {
                table::change(file, *id, parts, *is_locked)?;
            }
        }
        Ok(())
    }
}

/// Reads and writes the worlds of open rooms.
#[derive(Clone)]
pub struct WorldSaver {
    database: Database,
    /// The worlds that have an open room, or unsaved changes from a closed one, by their ids.
    open: Arc<Mutex<BTreeMap<i64, Arc<Mutex<Unsaved>>>>>,
}

impl WorldSaver {
    pub fn new(database: Database) -> Self {
        Self { database, open: Arc::default() }
    }

    /// Loads the world of this name into a new room. If there is no such world, it stores the room's state as a new one,
    /// whose owner's key is `key`. It blocks on the disk.
    pub fn open<G: Game>(&self, name: &str, key: &str, room: &mut Room<G>) -> Result<OpenWorld, Fault> {
        match self.load_or_create(name, key, room) {
            Ok(world) => world.ok_or(TOO_MANY_WORLDS),
            Err(error) => {
                tracing::error!(game = G::NAME, world = for_log(name), "cannot open the world: {error:#}");
                Err(UNUSABLE)
            }
        }
    }

    /// Opens the world that has this id for a room that is being resumed, which has its contents already. Returns
    /// `None` if it has been deleted. It blocks on the disk.
    pub fn reopen(&self, id: i64) -> Option<OpenWorld> {
        let owner = table::owner(&self.database.file(), id).ok()?;
        Some(self.handle(id, owner))
    }

    /// Takes every world's changes out, so that the disk does not hold up their rooms.
    pub(in crate::storage) fn take_changes(&self) -> WorldChanges {
        let mut changes = Vec::new();
        for (&id, unsaved) in lock(&self.open).iter() {
            let mut unsaved = lock(unsaved);
            if !unsaved.is_empty() {
                changes.push((
                    id,
                    Vec::from_iter(std::mem::take(&mut unsaved.parts)),
                    unsaved.is_locked.take(),
                ));
            }
        }
        WorldChanges(changes)
    }

    /// Takes back changes that could not be written. Those that have been made since are newer.
    pub(in crate::storage) fn put_back(&self, changes: WorldChanges) {
        for (id, parts, is_locked) in changes.0 {
            let unsaved = lock(&self.open).entry(id).or_default().clone();
            let mut unsaved = lock(&unsaved);
            unsaved.parts = parts.into_iter().chain(std::mem::take(&mut unsaved.parts)).collect();
            unsaved.is_locked = unsaved.is_locked.or(is_locked);
        }
    }

    /// Tells each room whose world the host has deleted, and forgets the worlds that are closed and saved.
    pub(in crate::storage) fn notice_deletions(&self, file: &Connection) -> rusqlite::Result<()> {
        let mut open = lock(&self.open);
        open.retain(|_, unsaved| is_in_use(unsaved));
        for (&id, unsaved) in open.iter() {
            let exists = table::exists(file, id)?;
            lock(unsaved).is_deleted = !exists;
        }
        Ok(())
    }

    /// Returns `None` if the world is new and there is no space for it.
    fn load_or_create<G: Game>(
        &self,
        name: &str,
        key: &str,
        room: &mut Room<G>,
    ) -> Result<Option<OpenWorld>> {
        let mut file = self.database.file();
        let file = file.transaction_with_behavior(Immediate)?;
        let is_open = |id| lock(&self.open).get(&id).is_some_and(is_in_use);
        let (id, owner) = match table::find(&file, G::NAME, name)? {
            Some(id) => {
                let mut world = table::read(&file, id)?;
                // Changes that have yet to be written are part of the world.
                if let Some(unsaved) = lock(&self.open).get(&id).map(|unsaved| lock(unsaved)) {
                    world.parts = Vec::from_iter(BTreeMap::from_iter(
                        world.parts.into_iter().chain(unsaved.parts.clone()),
                    ));
                    world.is_locked = unsaved.is_locked.unwrap_or(world.is_locked);
                }
                room.restore(world.parts, world.is_locked).map_err(anyhow::Error::msg)?;
                (id, world.owner)
            }
            None if !is_public(name) && !table::make_space(&file, is_open)? => return Ok(None),
            None => {
                let (game, owner) = (G::NAME.into(), (!is_public(name)).then(|| hash_key(key)));
                let world =
                    WorldFile { game, name: name.into(), owner, is_locked: false, parts: room.save() };
                (table::insert(&file, &world, Provenance::Created)?, owner)
            }
        };
        file.commit()?;
        Ok(Some(self.handle(id, owner)))
    }

    fn handle(&self, id: i64, owner: Option<KeyHash>) -> OpenWorld {
        OpenWorld { id, unsaved: lock(&self.open).entry(id).or_default().clone(), owner }
    }
}

/// Whether a world has a room, or changes that have yet to be written.
fn is_in_use(unsaved: &Arc<Mutex<Unsaved>>) -> bool {
    Arc::strong_count(unsaved) > 1 || !lock(unsaved).is_empty()
}

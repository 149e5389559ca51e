//! Opens worlds for rooms, collects what they change for the writer, and puts a world back as it was.

use super::{
    history::{self, Cause, Version},
    open_world::{OpenWorld, OutsideChange, Unsaved, WorldChange, WorldChanges, WorldSettings},
    space::{Creator, Space, make_space},
    table::{self, WorldEntry},
    world::{KeyHash, Provenance, hash_key},
};
use crate::{
    limits::{Network, Policy},
    room_names::{for_log, is_public},
    storage::database::Database,
    system::{Live, lock, unix_ms},
};
use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior::Immediate};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use warpback_core::{
    Game,
    driver::{CloseCode, Fault, PlayerId, Room, WorldFile},
};

const TOO_MANY_WORLDS: Fault =
    Fault(CloseCode::NoMoreWorlds, "the relay has all the worlds that it can keep");
const OVER_SHARE: Fault = Fault(CloseCode::NoMoreWorlds, "this address has made all the worlds that it may");
pub const UNUSABLE: Fault = Fault(CloseCode::BadWorld, "the relay cannot open this world; its log says why");

/// What a world is made with, if it is not stored yet.
#[derive(Clone)]
pub struct NewWorld {
    pub owners_key: String,
    /// The network whose share it is part of.
    pub creator: Option<Network>,
    /// Whether the host's site is making it, and perhaps with a guest list.
    pub is_made_by_site: bool,
    pub guests: Option<Vec<PlayerId>>,
}

/// What came of putting a world back.
pub enum Rewound {
    /// It is as it was just before this time, in seconds since 1970.
    To(f64),
    NothingToUndo,
    NoSuchWorld,
}

impl Unsaved {
    fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.settings == WorldSettings::default()
    }
}

/// Reads and writes the worlds of open rooms.
#[derive(Clone)]
pub struct WorldSaver {
    database: Database,
    policy: Live<Policy>,
    /// The worlds that have an open room, or unsaved changes from a closed one, by their ids.
    open: Arc<Mutex<BTreeMap<i64, Arc<Mutex<Unsaved>>>>>,
}

impl WorldSaver {
    pub fn new(database: Database, policy: Live<Policy>) -> Self {
        Self { database, policy, open: Arc::default() }
    }

    /// Loads the world of this name into a new room. If there is no such world, it stores the room's state as a new one.
    /// It blocks on the disk.
    pub fn open<G: Game>(&self, name: &str, new: NewWorld, room: &mut Room<G>) -> Result<OpenWorld, Fault> {
        match self.load_or_create(name, new, room) {
            Ok(world) => world,
            Err(error) => {
                tracing::error!(game = G::NAME, world = for_log(name), "cannot open the world: {error:#}");
                Err(UNUSABLE)
            }
        }
    }

    /// Opens the world that has this id for a room that is being resumed, which has its contents already. Returns
    /// `None` if it has been deleted. It blocks on the disk.
    pub fn reopen(&self, id: i64, game: &str, name: &str) -> Option<OpenWorld> {
        let owner = table::owner(&self.database.file(), id).ok()?;
        Some(self.handle(id, owner, game, name))
    }

    /// Returns a world's options, or `None` if it is not stored here. It blocks on the disk.
    pub fn options(&self, game: &str, name: &str) -> Option<String> {
        let file = self.database.file();
        let id = table::find(&file, game, name).ok()??;
        let unsaved = lock(&self.open).get(&id).and_then(|unsaved| lock(unsaved).settings.options.clone());
        unsaved.or_else(|| table::options(&file, id).ok())
    }

    /// Lists the stored worlds. It blocks on the disk.
    pub fn list(&self) -> Result<Vec<WorldEntry>> {
        Ok(table::list(&self.database.file())?)
    }

    /// Lists a world's versions, or returns `None` if it is not stored here. It blocks on the disk.
    pub fn versions(&self, game: &str, name: &str) -> Result<Option<Vec<Version>>> {
        let file = self.database.file();
        Ok(table::find(&file, game, name)?.map(|id| history::list(&file, id)).transpose()?)
    }

    /// Puts a world back as it was at a time, in seconds since 1970. It blocks on the disk.
    pub fn rewind(&self, game: &str, name: &str, to: f64) -> Result<Rewound> {
        let mut file = self.database.file();
        let transaction = file.transaction_with_behavior(Immediate)?;
        let Some(id) = table::find(&transaction, game, name)? else { return Ok(Rewound::NoSuchWorld) };
        let now = table::read(&transaction, id)?.parts;
        let Some((parts, at)) = history::rewind(&transaction, id, now, (to * 1000.0).round() as i64)? else {
            return Ok(Rewound::NothingToUndo);
        };
        table::replace(&transaction, id, &parts)?;
        transaction.commit()?;
        self.notice_outside_changes(&file)?;
        Ok(Rewound::To(at as f64 / 1000.0))
    }

    pub(in crate::storage) fn trim_history(&self, file: &Connection) -> rusqlite::Result<()> {
        history::trim(file, self.policy.get().max_history_bytes, unix_ms())
    }

    /// Takes every world's changes out, so that the disk does not hold up their rooms.
    pub(in crate::storage) fn take_changes(&self) -> WorldChanges {
        let mut changes = Vec::new();
        for (&id, unsaved) in lock(&self.open).iter() {
            let mut unsaved = lock(unsaved);
            if !unsaved.is_empty() {
                let parts = Vec::from_iter(std::mem::take(&mut unsaved.parts));
                let cause = if parts.is_empty() { Cause::Edits } else { std::mem::take(&mut unsaved.cause) };
                changes.push(WorldChange {
                    id,
                    parts,
                    settings: std::mem::take(&mut unsaved.settings),
                    cause,
                });
            }
        }
        WorldChanges(changes)
    }

    /// Takes back changes that could not be written. Those that have been made since are newer.
    pub(in crate::storage) fn put_back(&self, changes: WorldChanges) {
        for WorldChange { id, parts, settings, cause } in changes.0 {
            let unsaved = lock(&self.open).entry(id).or_default().clone();
            let mut unsaved = lock(&unsaved);
            unsaved.parts = parts.into_iter().chain(std::mem::take(&mut unsaved.parts)).collect();
            unsaved.settings = std::mem::take(&mut unsaved.settings).over(settings);
            if cause != Cause::Edits {
                unsaved.cause = cause;
            }
        }
    }

    /// Tells each room whose world has been deleted or replaced, and forgets the worlds that are closed and saved.
    pub(in crate::storage) fn notice_outside_changes(&self, file: &Connection) -> rusqlite::Result<()> {
        let mut open = lock(&self.open);
        open.retain(|_, unsaved| is_in_use(unsaved));
        for (&id, unsaved) in open.iter() {
            let (game, name) = lock(unsaved).key.clone();
            let outside_change = match table::find(file, &game, &name)? {
                Some(stored) if stored == id => OutsideChange::None,
                Some(_) => OutsideChange::Replaced,
                None => OutsideChange::Deleted,
            };
            lock(unsaved).outside_change = outside_change;
        }
        Ok(())
    }

    /// Returns a fault if the world is new and there is no space for it.
    fn load_or_create<G: Game>(
        &self,
        name: &str,
        new: NewWorld,
        room: &mut Room<G>,
    ) -> Result<Result<OpenWorld, Fault>> {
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
                    world.is_locked = unsaved.settings.is_locked.unwrap_or(world.is_locked);
                }
                room.restore(world.parts, world.is_locked).map_err(anyhow::Error::msg)?;
                if let Some(guests) = table::guests(&file, id)? {
                    room.mark_made_by_site(Some(guests));
                }
                (id, world.owner)
            }
            None => {
                let share = self.policy.get().max_worlds_per_address;
                let creator = new.creator.map(|network| Creator { network, share });
                match if is_public(name) { Space::Found } else { make_space(&file, creator, is_open)? } {
                    Space::Found => {}
                    Space::OverShare => return Ok(Err(OVER_SHARE)),
                    Space::Full => return Ok(Err(TOO_MANY_WORLDS)),
                }
                let (game, owner) = (G::NAME.into(), (!is_public(name)).then(|| hash_key(&new.owners_key)));
                let world =
                    WorldFile { game, name: name.into(), owner, is_locked: false, parts: room.save() };
                let id = table::insert(&file, &world, Provenance::Created, new.creator)?;
                table::set_options(&file, id, room.options())?;
                if new.is_made_by_site {
                    table::keep_for_good(&file, id, new.guests.as_deref())?;
                }
                (id, owner)
            }
        };
        file.commit()?;
        Ok(Ok(self.handle(id, owner, G::NAME, name)))
    }

    fn handle(&self, id: i64, owner: Option<KeyHash>, game: &str, name: &str) -> OpenWorld {
        let unsaved = lock(&self.open).entry(id).or_default().clone();
        lock(&unsaved).key = (game.into(), name.into());
        OpenWorld { id, unsaved, owner }
    }
}

/// Whether a world has a room, or changes that have yet to be written.
fn is_in_use(unsaved: &Arc<Mutex<Unsaved>>) -> bool {
    Arc::strong_count(unsaved) > 1 || !lock(unsaved).is_empty()
}

//! A world that a room has open: what the room has changed in it, and what has been done to it from outside.

use super::{
    history::Cause,
    table,
    world::{KeyHash, hash_key},
};
use crate::system::lock;
use rusqlite::Connection;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use warpback_core::Part;

/// One world's changes that are not on disk yet. A part replaces its older version, so this never outgrows the world.
#[derive(Default)]
pub(super) struct Unsaved {
    pub parts: BTreeMap<u32, Vec<u8>>,
    pub settings: WorldSettings,
    /// Why the next change begins a version of its own, if it does.
    pub cause: Cause,
    pub outside_change: OutsideChange,
    /// The world's game and name.
    pub key: (String, String),
}

/// What a world's owner has set. Each is there only if it has changed.
#[derive(Default, PartialEq)]
pub struct WorldSettings {
    /// Whether the world is read-only.
    pub is_locked: Option<bool>,
    /// Its options, as a canonical query.
    pub options: Option<String>,
}

impl WorldSettings {
    /// Returns these, with whatever else had changed before.
    pub(super) fn over(self, older: Self) -> Self {
        Self { is_locked: self.is_locked.or(older.is_locked), options: self.options.or(older.options) }
    }
}

/// What has been done to a world from outside its room.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OutsideChange {
    #[default]
    None,
    Deleted,
    /// It has been restored, or another has been imported over it.
    Replaced,
}

/// A room's handle to its stored world.
pub struct OpenWorld {
    /// The id of the world's row, which no other world has had.
    pub id: i64,
    pub(super) unsaved: Arc<Mutex<Unsaved>>,
    pub(super) owner: Option<KeyHash>,
}

impl OpenWorld {
    /// Queues the room's changes for the next write.
    pub fn queue_changes(&self, parts: Vec<Part>, settings: WorldSettings) {
        let mut unsaved = lock(&self.unsaved);
        unsaved.parts.extend(parts);
        unsaved.settings = settings.over(std::mem::take(&mut unsaved.settings));
    }

    pub fn is_owned_by(&self, key: Option<&str>) -> bool {
        key.is_some_and(|key| self.owner == Some(hash_key(key)))
    }

    /// Has the next change begin a version in the history, so that all which this player does can be undone.
    pub fn note_arrival(&self, name: &str) {
        lock(&self.unsaved).cause = Cause::Joined(name.into());
    }

    pub fn outside_change(&self) -> OutsideChange {
        lock(&self.unsaved).outside_change
    }
}

/// The changes that one write has taken.
pub struct WorldChanges(pub(super) Vec<WorldChange>);

pub(super) struct WorldChange {
    pub id: i64,
    pub parts: Vec<Part>,
    pub settings: WorldSettings,
    pub cause: Cause,
}

impl WorldChanges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn write(&self, file: &Connection) -> rusqlite::Result<()> {
        for WorldChange { id, parts, settings, cause } in &self.0 {
            // To lock a world is no change to it, so a world that is only locked can still give way to another.
            if let Some(is_locked) = settings.is_locked {
                table::set_lock(file, *id, is_locked)?;
            }
            if let Some(options) = &settings.options {
                table::set_options(file, *id, options)?;
            }
            if !parts.is_empty() && table::exists(file, *id)? {
                table::change(file, *id, parts, cause)?;
            }
        }
        Ok(())
    }
}

//! The rooms' records that are not on disk yet. A checkpoint replaces all that came before it, so a disk that refuses them
//! leaves at most one checkpoint and its segments waiting for each room.

use super::{Label, Lineage, table};
use rusqlite::{Connection, Result};
use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};
use warpback_core::driver::{Checkpoint, StoredRoom};

/// The changes of every room, by the id of its lineage.
#[derive(Default)]
pub struct RoomChanges(BTreeMap<i64, Change>);

#[derive(Default)]
struct Change {
    row: Row,
    segments: Vec<Vec<u8>>,
}

/// What becomes of the row that a room has on disk.
#[derive(Default)]
enum Row {
    #[default]
    Kept,
    Replaced(Label, Records),
    Deleted,
}

/// A checkpoint, which the writer's thread encodes if the room's task has not.
pub enum Records {
    Copied(Box<Checkpoint>),
    Encoded(StoredRoom),
}

impl RoomChanges {
    pub fn put(&mut self, label: Label, records: Records) {
        self.0.insert(label.lineage.id, Change { row: Row::Replaced(label, records), segments: Vec::new() });
    }

    pub fn append(&mut self, lineage: Lineage, segment: Vec<u8>) {
        self.0.entry(lineage.id).or_default().segments.push(segment);
    }

    pub fn delete(&mut self, lineage: Lineage) {
        self.0.insert(lineage.id, Change { row: Row::Deleted, segments: Vec::new() });
    }

    pub(in crate::storage) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds changes that were made after these.
    pub(in crate::storage) fn extend(&mut self, later: Self) {
        for (id, change) in later.0 {
            match change.row {
                Row::Kept => self.0.entry(id).or_default().segments.extend(change.segments),
                _ => _ = self.0.insert(id, change),
            }
        }
    }

    pub(in crate::storage) fn write(&mut self, file: &Connection) -> Result<()> {
        for (&id, Change { row, segments }) in &mut self.0 {
            *row = std::mem::take(row).encoded();
            match row {
                Row::Replaced(label, Records::Encoded(records)) => table::put(file, label, records)?,
                Row::Deleted => table::delete(file, id)?,
                _ => {}
            }
            table::append(file, id, segments)?;
        }
        Ok(())
    }
}

impl Row {
    /// A game whose state panics when it is encoded has no stored room. The panic has been printed.
    fn encoded(self) -> Self {
        let Self::Replaced(label, Records::Copied(checkpoint)) = self else { return self };
        match catch_unwind(AssertUnwindSafe(|| checkpoint.encode())) {
            Ok(records) => Self::Replaced(label, Records::Encoded(records)),
            Err(_) => Self::Deleted,
        }
    }
}

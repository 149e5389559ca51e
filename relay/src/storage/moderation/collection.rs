//! A small set of records that is kept in memory, and stored as JSON in the table `moderation`.

use crate::system::lock;
use rusqlite::{Connection, Result, params, types::Type};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Mutex,
};

pub struct Collection<T> {
    /// Tells this collection's rows from the others'.
    kind: &'static str,
    state: Mutex<State<T>>,
}

struct State<T> {
    /// Ids sort by time, so the oldest record is first.
    by_id: BTreeMap<String, T>,
    unsaved: BTreeSet<String>,
}

/// The ids that have changed, each with its record's JSON unless that has been removed.
pub struct Changes {
    kind: &'static str,
    rows: Vec<(String, Option<String>)>,
}

impl<T: Clone + Serialize + DeserializeOwned> Collection<T> {
    pub fn read(file: &Connection, kind: &'static str) -> Result<Self> {
        let mut query = file.prepare("SELECT id, body FROM moderation WHERE kind = ?")?;
        let rows = query.query_map([kind], |row| {
            let record = serde_json::from_str(&row.get::<_, String>(1)?);
            let record = record
                .map_err(|error| rusqlite::Error::FromSqlConversionFailure(1, Type::Text, error.into()));
            Ok((row.get(0)?, record?))
        })?;
        let state = State { by_id: rows.collect::<Result<_>>()?, unsaved: BTreeSet::new() };
        Ok(Self { kind, state: Mutex::new(state) })
    }

    pub fn get(&self, id: &str) -> Option<T> {
        lock(&self.state).by_id.get(id).cloned()
    }

    pub fn len(&self) -> usize {
        lock(&self.state).by_id.len()
    }

    /// Returns copies of the records that are `wanted`, the oldest first.
    pub fn filter(&self, wanted: impl Fn(&T) -> bool) -> Vec<T> {
        lock(&self.state).by_id.values().filter(|record| wanted(record)).cloned().collect()
    }

    pub fn put(&self, id: &str, record: T) {
        let mut state = lock(&self.state);
        state.by_id.insert(id.into(), record);
        state.unsaved.insert(id.into());
    }

    pub fn remove(&self, id: &str) -> Option<T> {
        let mut state = lock(&self.state);
        let record = state.by_id.remove(id)?;
        state.unsaved.insert(id.into());
        Some(record)
    }

    /// Returns how many records it has removed.
    pub fn retain(&self, is_kept: impl Fn(&T) -> bool) -> usize {
        let State { by_id, unsaved } = &mut *lock(&self.state);
        let before = by_id.len();
        unsaved.extend(by_id.extract_if(.., |_, record| !is_kept(record)).map(|(id, _)| id));
        before - by_id.len()
    }

    /// Removes all but the newest `count` of the records that are `meant`.
    pub fn keep_newest(&self, count: usize, meant: impl Fn(&T) -> bool) {
        let State { by_id, unsaved } = &mut *lock(&self.state);
        let excess = by_id.values().filter(|record| meant(record)).count().saturating_sub(count);
        unsaved.extend(by_id.extract_if(.., |_, record| meant(record)).take(excess).map(|(id, _)| id));
    }

    pub fn take_changes(&self) -> Changes {
        let State { by_id, unsaved } = &mut *lock(&self.state);
        let row = |id: String| {
            let body =
                by_id.get(&id).map(|record| serde_json::to_string(record).expect("a record is plain data"));
            (id, body)
        };
        Changes { kind: self.kind, rows: std::mem::take(unsaved).into_iter().map(row).collect() }
    }

    pub fn put_back(&self, changes: Changes) {
        lock(&self.state).unsaved.extend(changes.rows.into_iter().map(|(id, _)| id));
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn write(&self, file: &Connection) -> Result<()> {
        for (id, body) in &self.rows {
            match body {
                Some(body) => file.execute(
                    "INSERT OR REPLACE INTO moderation VALUES (?, ?, ?)",
                    params![self.kind, id, body],
                ),
                None => {
                    file.execute("DELETE FROM moderation WHERE kind = ? AND id = ?", params![self.kind, id])
                }
            }?;
        }
        Ok(())
    }
}

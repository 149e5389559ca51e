//! The rooms that this relay is running although it could not ask Redis whether another relay has a newer copy.

use crate::{
    storage::rooms::{Label, Lineage},
    system::lock,
};
use std::sync::Mutex;

/// There is at most one entry for each open room.
#[derive(Default)]
pub struct Doubts(Mutex<Vec<Doubt>>);

struct Doubt {
    label: Label,
    is_superseded: bool,
}

impl Doubts {
    pub fn add(&self, label: Label) {
        self.remove(label.lineage);
        lock(&self.0).push(Doubt { label, is_superseded: false });
    }

    /// Lists the rooms that Redis has yet to be asked about.
    pub fn open(&self) -> Vec<Label> {
        lock(&self.0).iter().filter(|doubt| !doubt.is_superseded).map(|doubt| doubt.label.clone()).collect()
    }

    pub fn remove(&self, lineage: Lineage) {
        lock(&self.0).retain(|doubt| doubt.label.lineage != lineage);
    }

    pub fn mark_superseded(&self, lineage: Lineage) {
        for doubt in lock(&self.0).iter_mut() {
            doubt.is_superseded |= doubt.label.lineage == lineage;
        }
    }

    pub fn contains(&self, lineage: Lineage) -> bool {
        lock(&self.0).iter().any(|doubt| doubt.label.lineage == lineage)
    }

    pub fn is_superseded(&self, lineage: Lineage) -> bool {
        lock(&self.0).iter().any(|doubt| doubt.is_superseded && doubt.label.lineage == lineage)
    }
}

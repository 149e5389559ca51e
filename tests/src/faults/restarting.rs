//! Restarts a crowd's room, and keeps the journal of a room that had the same inputs and never stopped.

use crate::restarts::{Disk, RULES};
use std::sync::{Arc, Mutex};
use warpback_core::{
    Game,
    driver::{Entry, GameState, Stepper, encode, rebuild},
};

/// How a room leaves its relay.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    /// The relay stops, or moves the room to another, with a new checkpoint.
    Clean,
    /// The relay dies just after it has written the journal.
    KilledAfterWrite,
    /// The relay dies with its last moments unwritten.
    Killed,
}

/// Changes a room's state in a way that a checkpoint which left a field out would.
pub type Omission<G> = fn(&mut G);

pub struct Restarter<G: Game> {
    disk: Disk,
    /// Every entry from the first tick on, through all the restarts.
    journal: Arc<Mutex<Vec<Vec<u8>>>>,
    /// How many of those the disk has.
    written: usize,
    omission: Option<Omission<G>>,
}

impl<G: Game> Restarter<G> {
    pub fn new(stepper: &mut Stepper<G>, omission: Option<Omission<G>>) -> Self {
        let journal = Arc::default();
        stepper.room.record_journal(recorder(&journal));
        Self { disk: Disk::new(stepper), journal, written: 1, omission }
    }

    pub fn save(&mut self, stepper: &mut Stepper<G>, takes_checkpoint: bool) {
        if takes_checkpoint {
            self.disk.checkpoint(stepper);
        } else {
            self.disk.append(stepper);
        }
        self.written = self.journal.lock().unwrap().len();
    }

    pub fn restart(&mut self, stepper: &mut Stepper<G>, stop: Stop) {
        if stop != Stop::Killed {
            self.save(stepper, stop == Stop::Clean);
        }
        self.journal.lock().unwrap().truncate(self.written);
        self.disk.restart(stepper, RULES);
        if let Some(omit) = self.omission {
            omit(&mut stepper.room.state_mut().game);
        }
        stepper.room.observe_journal(recorder(&self.journal));
    }

    /// Returns the state of a room that has never stopped.
    pub fn unbroken_state(&self) -> GameState<G> {
        let journal = self.journal.lock().unwrap();
        rebuild(journal.iter().map(|bytes| postcard::from_bytes(bytes).unwrap())).unwrap()
    }
}

type Observer<G> = Box<dyn FnMut(&Entry<G>) + Send>;

fn recorder<G: Game>(journal: &Arc<Mutex<Vec<Vec<u8>>>>) -> Observer<G> {
    let journal = journal.clone();
    Box::new(move |entry| journal.lock().unwrap().push(encode(entry)))
}

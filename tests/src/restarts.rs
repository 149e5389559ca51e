//! Stores a stepper's room as a relay does, and restarts it from what was stored.

use warpback_core::{
    Game, Level, Setup,
    driver::{Room, RulesId, Saver, Stepper, StoredRoom, TextCleaner},
};

/// The rules that a room is stored under.
pub const RULES: RulesId = RulesId { version: 1, fingerprint: Some(1) };

/// What a relay would have on its disk.
pub struct Disk {
    /// The last checkpoint, and the segments since.
    pub stored: StoredRoom,
    saver: Saver,
}

impl Disk {
    /// Stores the room as it is now, and follows it from here on.
    pub fn new<G: Game>(stepper: &mut Stepper<G>) -> Self {
        let mut saver = stepper.room.start_saving(RULES);
        Self { stored: stepper.room.checkpoint(&mut saver, stepper.now).encode(), saver }
    }

    /// Stores the whole room, in place of every earlier record.
    pub fn checkpoint<G: Game>(&mut self, stepper: &mut Stepper<G>) {
        self.stored = stepper.room.checkpoint(&mut self.saver, stepper.now).encode();
    }

    /// Stores what has happened since the last record.
    pub fn append<G: Game>(&mut self, stepper: &mut Stepper<G>) {
        if stepper.room.needs_checkpoint() {
            self.checkpoint(stepper);
        } else {
            self.stored.segments.extend(stepper.room.segment(&mut self.saver, stepper.now));
        }
    }

    /// Replaces the stepper's room with the stored one, as a relay with these rules would. Every page is disconnected.
    pub fn restart<G: Game>(&mut self, stepper: &mut Stepper<G>, rules: RulesId) {
        let stored = self.stored.reopen().expect("the session can be read");
        // Preparing a course is slow, so the room's own is used if it is the same.
        let prepared = stepper.room.level().filter(|level| Some(level.spec()) == stored.level()).cloned();
        let level = prepared.or_else(|| Level::prepare::<G>(stored.level()?.clone()));
        let (now, setup) = (stored.now(), Setup::new(stored.seats(), 99).on(level.clone()));
        let room = Room::resume(&stored, rules, level, TextCleaner::NATIVE).unwrap_or_else(|cause| {
            let mut room = Room::new("stepper", &setup, TextCleaner::NATIVE, now);
            room.adopt_session(stored, cause);
            room
        });
        stepper.replace_room(room, now);
        *self = Self::new(stepper);
    }
}

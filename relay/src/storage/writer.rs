//! Writes all that the rooms have changed, on a thread of its own. The [`Timetable`] says when.
//!
//! It is one transaction: journals, worlds, leaderboards and results. So after a crash they are all from one moment, and
//! no room is resumed from before a result that has been ranked or delivered.

use super::{
    database::Database,
    group_commit::Timetable,
    leaderboards::Leaderboards,
    moderation::Moderation,
    outbox::{Delivery, Outbox},
    replays::Replays,
    rooms::{self, KeptRoom, ParkedRooms, Records, RoomChanges},
    worlds::WorldSaver,
};
use crate::system::{lock, unix_ms};
use anyhow::Result;
use rusqlite::{Connection, ErrorCode, TransactionBehavior::Immediate};
use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use tokio::sync::oneshot;

/// How long to wait after the disk has refused. Changes wait in memory meanwhile.
const RETRY: Duration = Duration::from_secs(5);
/// How often all that has expired is removed, with the segments that no checkpoint needs.
const SWEEP_EVERY: Duration = Duration::from_secs(10);
/// The most results that wait in memory, as they do while the disk refuses them.
const MAX_RESULTS: usize = 4096;

pub struct Writer {
    pub timetable: Timetable,
    database: Database,
    leaderboards: Leaderboards,
    replays: Arc<Replays>,
    worlds: WorldSaver,
    moderation: Arc<Moderation>,
    outbox: Outbox,
    pending: Mutex<Pending>,
    woken: Condvar,
    is_stuck: AtomicBool,
}

/// What is waiting to be written. While a room holds it, no write begins, so all that the room changes meanwhile, in the
/// leaderboards and its world too, is committed together.
#[derive(Default)]
pub struct Pending {
    pub rooms: RoomChanges,
    pub parked: ParkedRooms,
    results: Vec<PendingResult>,
    /// Those who are waiting for the next write to end.
    waiters: Vec<oneshot::Sender<()>>,
    /// Whether any of it should be written before the end of the round.
    is_urgent: bool,
    is_closing: bool,
}

/// A match's result, which nobody is told of until it has been committed.
pub struct PendingResult {
    /// What to put in the outbox, if there is a webhook.
    pub delivery: Option<Delivery>,
    pub on_committed: Box<dyn FnOnce() + Send>,
}

impl Pending {
    /// Returns false if too many results are waiting already.
    pub fn add_result(&mut self, result: PendingResult) -> bool {
        let has_space = self.results.len() < MAX_RESULTS;
        self.results.extend(has_space.then_some(result));
        self.hurry();
        has_space
    }

    /// Has the writer commit at its next check, and not at the end of the round.
    pub fn hurry(&mut self) {
        self.is_urgent = true;
    }

    /// Keeps an empty private room.
    pub fn park(&mut self, room: KeptRoom) {
        self.rooms.put(room.label.clone(), Records::Encoded(room.records.clone()));
        self.keep_parked(room);
    }

    /// Keeps an empty private room that is on disk already.
    pub(super) fn keep_parked(&mut self, room: KeptRoom) {
        for lineage in self.parked.add(room) {
            self.rooms.delete(lineage);
        }
    }
}

impl Writer {
    pub(super) fn new(
        database: Database,
        leaderboards: Leaderboards,
        replays: Arc<Replays>,
        worlds: WorldSaver,
        moderation: Arc<Moderation>,
        outbox: Outbox,
    ) -> Arc<Self> {
        let (pending, woken, is_stuck) = Default::default();
        let timetable = Timetable::begin();
        Arc::new(Self {
            timetable,
            database,
            leaderboards,
            replays,
            worlds,
            moderation,
            outbox,
            pending,
            woken,
            is_stuck,
        })
    }

    pub fn pending(&self) -> MutexGuard<'_, Pending> {
        lock(&self.pending)
    }

    /// Whether the disk refused the last write, so that changes are waiting in memory.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Relaxed)
    }

    /// Has what is pending written now, and waits until the disk has taken it or refused it.
    pub async fn flush(&self) {
        let (waiter, written) = oneshot::channel();
        self.pending().waiters.push(waiter);
        self.woken.notify_one();
        written.await.ok();
    }

    /// Ends [`run`](Self::run).
    pub(super) fn close(&self) {
        self.pending().is_closing = true;
        self.woken.notify_one();
    }

    /// Runs the writer's thread.
    pub(super) fn run(&self) {
        let (mut swept_at, mut written_in) = (Instant::now(), self.timetable.round());
        loop {
            let pause = if self.is_stuck() {
                RETRY
            } else if self.timetable.round() > written_in {
                // The round has ended during the last write.
                Duration::ZERO
            } else {
                self.timetable.until_check()
            };
            let is_unhurried = |pending: &mut Pending| !pending.is_closing && pending.waiters.is_empty();
            let waited = self.woken.wait_timeout_while(self.pending(), pause, is_unhurried);
            let (pending, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if pending.is_closing {
                return;
            }
            let round = self.timetable.round();
            let is_due = pending.is_urgent || !pending.waiters.is_empty() || round > written_in;
            drop(pending);
            if !is_due {
                continue;
            }
            written_in = round;
            let sweeps = swept_at.elapsed() >= SWEEP_EVERY;
            if sweeps {
                swept_at = Instant::now();
            }
            let written =
                self.write(sweeps).and_then(|()| self.leaderboards.reload_if_changed(&self.database));
            match (&written, self.is_stuck.swap(written.is_err(), Ordering::Relaxed)) {
                (Err(error), _) => tracing::error!("cannot save the rooms, rankings and worlds: {error:#}"),
                (Ok(()), true) => tracing::info!("saving works again"),
                (Ok(()), false) => {}
            }
        }
    }

    /// Commits everything that is pending. If the disk refuses, it all stays pending.
    pub(super) fn write(&self, sweeps: bool) -> Result<()> {
        // The file is held from first to last, so that nobody opens a world whose changes are neither pending nor in it.
        let mut file = self.database.file();
        let mut pending = self.pending();
        if sweeps {
            for lineage in pending.parked.remove_expired() {
                pending.rooms.delete(lineage);
            }
            self.moderation.remove_expired();
        }
        let (mut rooms, mut results) =
            (std::mem::take(&mut pending.rooms), std::mem::take(&mut pending.results));
        let (boards, worlds) = (self.leaderboards.changed_boards(), self.worlds.take_changes());
        let moderation = self.moderation.take_changes();
        let _waiters = std::mem::take(&mut pending.waiters);
        pending.is_urgent = false;
        drop(pending);
        // These come first, so that no entry on disk names a replay which is not.
        self.replays.write_waiting();

        let has_changes = !(rooms.is_empty()
            && results.is_empty()
            && boards.is_empty()
            && worlds.is_empty()
            && moderation.is_empty());
        let mut commit = |file: &mut Connection| {
            let file = file.transaction_with_behavior(Immediate)?;
            rooms.write(&file)?;
            worlds.write(&file)?;
            boards.write(&file)?;
            moderation.write(&file)?;
            self.outbox.add(
                &file,
                results.iter().filter_map(|result| result.delivery.as_ref()),
                unix_ms(),
            )?;
            if sweeps {
                rooms::table::sweep(&file)?;
                self.worlds.trim_history(&file)?;
            }
            file.commit()
        };
        let mut committed = if has_changes || sweeps { commit(&mut file) } else { Ok(()) };
        let is_disk_full = |error: &rusqlite::Error| error.sqlite_error_code() == Some(ErrorCode::DiskFull);
        // Scores and worlds matter more than replays do.
        while committed.as_ref().is_err_and(is_disk_full) && self.replays.free_disk(true) {
            committed = commit(&mut file);
        }
        if let Err(error) = committed {
            let mut pending = self.pending();
            rooms.extend(std::mem::take(&mut pending.rooms));
            results.append(&mut pending.results);
            (pending.rooms, pending.results) = (rooms, results);
            self.worlds.put_back(worlds);
            self.moderation.put_back(moderation);
            return Err(error.into());
        }
        self.leaderboards.mark_saved(boards);
        for result in results {
            (result.on_committed)();
        }
        Ok(self.worlds.notice_outside_changes(&file)?)
    }
}

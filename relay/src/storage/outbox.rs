//! The results that are waiting to be posted to the host's webhook, and when each is next tried. Every method blocks on
//! the disk. Times are milliseconds since 1970.

use super::database::Database;
use anyhow::Result;
use rusqlite::{Connection, params};
use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

/// Past this many deliveries, the oldest is dropped.
const MAX_WAITING: u32 = 10_000;
/// The wait after a failure starts at this, and doubles each time up to [`MAX_RETRY_MS`].
const FIRST_RETRY_MS: i64 = 1000;
const MAX_RETRY_MS: i64 = 10 * 60 * 1000;
/// A delivery that fails when it is older than this is dropped.
const GIVE_UP_MS: i64 = 3 * 24 * 60 * 60 * 1000;

#[derive(Clone)]
pub struct Delivery {
    pub id: String,
    pub body: String,
}

#[derive(Clone)]
pub struct Outbox {
    database: Database,
    is_stuck: Arc<AtomicBool>,
    dropped: Arc<AtomicUsize>,
}

impl Outbox {
    pub fn new(database: Database) -> Self {
        Self { database, is_stuck: Arc::default(), dropped: Arc::default() }
    }

    /// Whether the disk refused the last write.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Relaxed)
    }

    /// Adds deliveries that are due at once, within the caller's transaction.
    pub(super) fn add<'a>(
        &self,
        file: &Connection,
        deliveries: impl Iterator<Item = &'a Delivery>,
        now: i64,
    ) -> rusqlite::Result<()> {
        let mut insert = file.prepare_cached(
            "INSERT OR IGNORE INTO deliveries (id, body, created_at, failures, due_at) VALUES (?1, ?2, ?3, 0, ?3)",
        )?;
        let mut added = 0;
        for Delivery { id, body } in deliveries {
            added += insert.execute(params![id, body, now])?;
        }
        if added > 0 {
            let dropped = file.execute(
                "DELETE FROM deliveries WHERE number <= (SELECT number FROM deliveries ORDER BY number DESC LIMIT 1 OFFSET ?)",
                [MAX_WAITING],
            )?;
            self.dropped.fetch_add(dropped, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Returns how many old deliveries have been dropped to make space, since the last call.
    pub fn take_dropped(&self) -> usize {
        self.dropped.swap(0, Ordering::Relaxed)
    }

    /// Ends every wait. A relay does this when it starts, since its host may just have mended the settings.
    pub fn make_all_due(&self) -> Result<()> {
        self.write(|file| file.execute("UPDATE deliveries SET due_at = 0, failures = 0", []).map(drop))
    }

    /// Returns up to `limit` deliveries that are due, the longest overdue first.
    pub fn due(&self, now: i64, limit: u32) -> Result<Vec<Delivery>> {
        let file = self.database.file();
        let mut query = file.prepare_cached(
            "SELECT id, body FROM deliveries WHERE due_at <= ? ORDER BY due_at, number LIMIT ?",
        )?;
        let rows = query
            .query_map(params![now, limit], |row| Ok(Delivery { id: row.get(0)?, body: row.get(1)? }))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn count(&self) -> Result<u32> {
        Ok(self.database.file().query_row("SELECT count(*) FROM deliveries", [], |row| row.get(0))?)
    }

    /// Takes each attempt's id, and whether it succeeded. Returns how many deliveries have now been given up.
    pub fn record_attempts(&self, attempts: &[(String, bool)], now: i64) -> Result<usize> {
        self.write(|file| {
            let mut abandoned = 0;
            for (id, is_delivered) in attempts {
                if *is_delivered {
                    file.execute("DELETE FROM deliveries WHERE id = ?", [id])?;
                    continue;
                }
                abandoned += file.execute("DELETE FROM deliveries WHERE id = ? AND created_at < ?", params![id, now - GIVE_UP_MS])?;
                file.execute(
                    "UPDATE deliveries SET failures = failures + 1, due_at = ? + min(? << min(failures, 20), ?) WHERE id = ?",
                    params![now, FIRST_RETRY_MS, MAX_RETRY_MS, id],
                )?;
            }
            Ok(abandoned)
        })
    }

    fn write<T>(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let written = self.database.file().transaction().and_then(|transaction| {
            let outcome = change(&transaction)?;
            transaction.commit().map(|()| outcome)
        });
        let was_stuck = self.is_stuck.swap(written.is_err(), Ordering::Relaxed);
        if !was_stuck && let Err(error) = &written {
            tracing::error!("cannot save the results that wait for webhook_url: {error}");
        }
        Ok(written?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns how many were dropped.
    fn add(outbox: &Outbox, numbers: std::ops::Range<u32>) -> usize {
        let deliveries: Vec<_> =
            numbers.map(|number| Delivery { id: number.to_string(), body: "{}".into() }).collect();
        outbox.write(|file| outbox.add(file, deliveries.iter(), 0)).unwrap();
        outbox.take_dropped()
    }

    #[test]
    fn a_failing_delivery_waits_ever_longer_and_is_given_up_after_three_days() {
        let folder = tempfile::tempdir().unwrap();
        let outbox = Outbox::new(Database::open(folder.path()).unwrap());
        add(&outbox, 0..1);
        let failure = [("0".to_owned(), false)];
        let mut now = 0;
        for seconds in [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600] {
            assert_eq!(outbox.record_attempts(&failure, now).unwrap(), 0);
            now += seconds * 1000;
            assert_eq!([now - 1, now].map(|time| outbox.due(time, 9).unwrap().len()), [0, 1]);
        }
        assert_eq!(outbox.record_attempts(&failure, GIVE_UP_MS + 1).unwrap(), 1);
        assert_eq!(outbox.count().unwrap(), 0);
    }

    #[test]
    fn past_the_limit_the_oldest_deliveries_are_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let outbox = Outbox::new(Database::open(folder.path()).unwrap());
        assert_eq!(add(&outbox, 0..MAX_WAITING), 0);
        assert_eq!(add(&outbox, MAX_WAITING..MAX_WAITING + 3), 3);
        assert_eq!((outbox.count().unwrap(), outbox.due(0, 1).unwrap()[0].id.as_str()), (MAX_WAITING, "3"));
    }
}

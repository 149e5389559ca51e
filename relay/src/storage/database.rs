//! The relay's SQLite file. A file that cannot be used as it is gets an error, and is left untouched.

use super::migrations::MIGRATIONS;
use crate::system::lock;
use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, TransactionBehavior, config::DbConfig};
use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
};

pub const FILE: &str = "warpback.sqlite";
const DAMAGED: &str = "it is damaged: restore a backup, or move it away to start afresh";
/// The bytes "WARP", which mark the file as ours in the header field that SQLite keeps for this.
const APPLICATION_ID: i32 = 0x5741_5250;

#[derive(Clone)]
pub struct Database(Arc<Mutex<Connection>>);

impl Database {
    /// Opens the file in `folder`, and migrates it. Both are made if they are missing. A file that needs no migration is
    /// not written to, so a command can open it on a full disk.
    pub fn open(folder: &Path) -> Result<Self> {
        let (database, ()) = Self::open_with(folder, false, |_| Ok(()))?;
        Ok(database)
    }

    /// Opens the file as [`open`](Self::open) does, and calls `read` before the migration is committed. So a file whose
    /// contents cannot be read is left as it was. It also proves that the file can be written, before anyone has a score
    /// to lose.
    pub fn open_and_read<T>(
        folder: &Path,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<(Self, T)> {
        Self::open_with(folder, true, read)
    }

    fn open_with<T>(
        folder: &Path,
        must_be_writable: bool,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<(Self, T)> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot use {} as the data folder", folder.display()))?;
        let path = folder.join(FILE);
        connect(&path).and_then(|file| Self::migrate_and_read(file, must_be_writable, read)).map_err(
            |error| {
                let advice = match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
                    Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => DAMAGED,
                    Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
                        "it or its folder cannot be written to"
                    }
                    _ => "",
                };
                let cause = if advice.is_empty() { error.to_string() } else { format!("{advice} ({error})") };
                anyhow::anyhow!("cannot use {}: {cause}; it was left as it is", path.display())
            },
        )
    }

    /// Fails unless the folder has a data file, so that a mistyped folder is not taken for an empty one.
    pub fn expect_in(folder: &Path) -> Result<()> {
        ensure!(folder.join(FILE).exists(), "there is no relay's data in {}", folder.display());
        Ok(())
    }

    pub fn file(&self) -> MutexGuard<'_, Connection> {
        lock(&self.0)
    }

    /// Runs a transaction that deletes, even on a full disk. SQLite's journal needs space, so if that fails, it is tried
    /// again with the journal in memory. That is not safe against a crash, and so is never done while there is space.
    pub fn delete_with<T>(&self, delete: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let attempt = |file: &mut Connection| {
            let file = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let outcome = delete(&file)?;
            file.commit()?;
            anyhow::Ok(outcome)
        };
        let is_disk_full = |error: &anyhow::Error| {
            let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
            matches!(code, Some(ErrorCode::DiskFull | ErrorCode::CannotOpen))
        };
        let mut file = self.file();
        match attempt(&mut file) {
            Err(error) if is_disk_full(&error) => {
                file.pragma_update(None, "journal_mode", "memory")?;
                attempt(&mut file)
            }
            outcome => outcome,
        }
    }

    /// Returns a number that changes whenever another process writes to the file.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.file().query_row("PRAGMA data_version", [], |row| row.get(0))?)
    }

    fn migrate_and_read<T>(
        mut file: Connection,
        must_be_writable: bool,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<(Self, T)> {
        let number = |query: &str| file.query_row(query, [], |row| row.get::<_, i32>(0));
        let (application, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
        let is_blank = (application, version, number("SELECT count(*) FROM sqlite_schema")?) == (0, 0, 0);
        ensure!(is_blank || application == APPLICATION_ID, "it is another program's database");
        let Some(pending) = usize::try_from(version).ok().and_then(|version| MIGRATIONS.get(version..))
        else {
            bail!(
                "it is from a newer release (format {version}, and this one reads {}); run that",
                MIGRATIONS.len()
            )
        };
        ensure!(
            file.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))? == "ok",
            DAMAGED
        );

        let transaction = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for migration in pending {
            transaction.execute_batch(migration)?;
        }
        transaction
            .prepare("SELECT 1 FROM worlds, world_parts, folder, other_folders, other_worlds, deliveries, rooms, room_segments")
            .and(transaction.prepare("SELECT 1 FROM world_versions, world_undo, moderation"))
            .context(DAMAGED)?;
        let contents = read(&transaction).context(DAMAGED)?;
        if must_be_writable || !pending.is_empty() {
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        }
        if pending.is_empty() { transaction.rollback() } else { transaction.commit() }?;
        Ok((Self(Arc::new(Mutex::new(file))), contents))
    }
}

fn connect(path: &Path) -> Result<Connection> {
    // SQLite takes a file of one byte for an empty one, and would write over it.
    match path.metadata().map(|file| file.len()) {
        Ok(0) => tracing::warn!("{} is empty, so the relay starts with no data", path.display()),
        Ok(1) => bail!(DAMAGED),
        _ => {}
    }
    let file = Connection::open(path)?;
    // Closing would fold a write-ahead log into a file that we may be about to refuse.
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(file)
}

//! Puts a backup in the place of a data folder's file.
//!
//! Copying the file by hand is not safe. A relay that was killed leaves a journal beside its file, and SQLite would roll
//! that journal's old pages into the copy.

use super::{
    backup::copy_into,
    database::{Database, FILE},
    folder_lock::FolderLock,
};
use crate::system::unix_ms;
use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// SQLite names the files that belong to a database by adding these.
const SUFFIXES: [&str; 4] = ["-journal", "-wal", "-shm", ""];
/// While this file is in a data folder, the database may be missing or parted from its journal.
const UNFINISHED: &str = "restore.unfinished";

/// Fails if a restore into this folder was cut short, as by a power cut.
pub fn expect_finished(folder: &Path) -> Result<()> {
    ensure!(
        !folder.join(UNFINISHED).exists(),
        "a restore into {} was cut short; run it again",
        folder.display()
    );
    Ok(())
}

/// Restores the file in the folder `backup` to `folder`. Nothing is replaced unless the backup can be opened. Returns the
/// folder into which the old data has been moved, if there was any.
pub fn restore(backup: &Path, folder: &Path) -> Result<Option<PathBuf>> {
    Database::expect_in(backup)?;
    ensure!(
        fs::canonicalize(backup).ok() != fs::canonicalize(folder).ok(),
        "{} is the data folder itself; name the backup, and give the data folder with --data",
        backup.display()
    );
    let _lock = FolderLock::take(folder).context("cannot restore while the relay runs")?;
    let staging = folder.join("restore.partial");
    let replaced = stage(backup, &staging)
        .with_context(|| format!("cannot restore {}, so nothing was changed", backup.display()))
        .and_then(|()| swap_in(&staging, folder));
    fs::remove_dir_all(&staging).ok();
    replaced
}

fn stage(backup: &Path, staging: &Path) -> Result<()> {
    fs::remove_dir_all(staging).ok();
    fs::create_dir(staging)?;
    let source = Connection::open(backup.join(FILE))?;
    let tables: u32 = source.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    ensure!(tables > 0, "its file is empty");
    copy_into(&source, &staging.join(FILE))?;
    Database::open(staging)?;
    Ok(fs::File::options().write(true).open(staging.join(FILE))?.sync_all()?)
}

fn swap_in(staging: &Path, folder: &Path) -> Result<Option<PathBuf>> {
    let aside = folder.join(format!("replaced-{}", unix_ms()));
    fs::File::create(folder.join(UNFINISHED))?.sync_all()?;
    for name in SUFFIXES.map(|suffix| format!("{FILE}{suffix}")) {
        if folder.join(&name).exists() {
            fs::create_dir_all(&aside)?;
            fs::rename(folder.join(&name), aside.join(&name))?;
        }
    }
    fs::rename(staging.join(FILE), folder.join(FILE))?;
    fs::remove_file(folder.join(UNFINISHED))?;
    Ok(aside.exists().then_some(aside))
}

//! Takes a consistent copy of the data file, even while a relay is writing to it.

use super::database::{Database, FILE};
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags};
use std::{fs, path::Path};

/// Makes `target` a data folder with a copy of `folder`'s file, and returns its size. The file is only read, so
/// a newer release can back it up without migrating it. The copy is made after `copy_the_rest` has run, so a
/// backup that has the file is complete.
pub fn back_up(folder: &Path, target: &Path, copy_the_rest: impl FnOnce() -> Result<()>) -> Result<u64> {
    Database::expect_in(folder)?;
    let (source, copy, partial) = (folder.join(FILE), target.join(FILE), target.join("backup.partial"));
    ensure!(!copy.exists(), "{} is there already; name a new folder", copy.display());
    copy_the_rest()?;
    let write = || -> Result<u64> {
        fs::create_dir_all(target)?;
        fs::write(&partial, "")?;
        let file = Connection::open_with_flags(&source, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        file.execute(
            "VACUUM INTO ?",
            [std::path::absolute(&partial)?.to_str().context("its name is not Unicode")?],
        )?;
        fs::File::options().write(true).open(&partial)?.sync_all()?;
        fs::rename(&partial, &copy)?;
        Ok(copy.metadata()?.len())
    };
    write()
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| format!("cannot copy {} to {}", source.display(), target.display()))
}

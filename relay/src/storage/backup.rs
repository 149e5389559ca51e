//! Takes a consistent copy of the data file, even while a relay is writing to it.

use super::database::{Database, FILE};
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags};
use std::{fs, path::Path};

/// The tables that say what is going on now. From a backup, they would bring back rooms that have played on since, and
/// post results a second time.
const OF_THE_PRESENT: [&str; 3] = ["rooms", "room_segments", "deliveries"];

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
        copy_into(&file, &partial)?;
        leave_out_the_present(&Connection::open(&partial)?)?;
        fs::File::options().write(true).open(&partial)?.sync_all()?;
        fs::rename(&partial, &copy)?;
        Ok(copy.metadata()?.len())
    };
    write()
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| format!("cannot copy {} to {}", source.display(), target.display()))
}

/// Writes all of an open file to a path that is free or empty.
pub(super) fn copy_into(file: &Connection, path: &Path) -> Result<()> {
    file.execute("VACUUM INTO ?", [std::path::absolute(path)?.to_str().context("its name is not Unicode")?])?;
    Ok(())
}

fn leave_out_the_present(copy: &Connection) -> Result<()> {
    // The rows hold chat and codes, which must not stay behind in free pages.
    copy.pragma_update(None, "secure_delete", true)?;
    for table in OF_THE_PRESENT {
        if copy.table_exists(None, table)? {
            copy.execute(&format!("DELETE FROM {table}"), [])?;
        }
    }
    Ok(())
}

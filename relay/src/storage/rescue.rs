//! Finds another place for the data when a relay that is stopping cannot write to its own folder.

use super::{
    backup::copy_into,
    database::{Database, FILE},
    writer::Writer,
};
use crate::system::{random, unix_seconds};
use anyhow::Result;
use rusqlite::Connection;
use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// Makes a new data folder with all that the old one had and all that is pending, and returns it. The old file is read
/// through the open connection, so this works even if it has been deleted.
pub fn rescue(database: &Database, writer: &Writer) -> Option<PathBuf> {
    let name = format!("warpback-rescue-{}-{:04x}", unix_seconds(), random() as u16);
    // The last is in memory, so it has space when the only disk is full.
    let places = [Some(env::temp_dir()), env::home_dir(), env::current_dir().ok(), Some("/dev/shm".into())];
    places.into_iter().flatten().map(|place| place.join(&name)).find(|folder| {
        create_private_folder(folder).is_ok()
            && move_into(folder, database, writer).inspect_err(|_| drop(fs::remove_dir_all(folder))).is_ok()
    })
}

fn move_into(folder: &Path, database: &Database, writer: &Writer) -> Result<()> {
    let path = folder.join(FILE);
    copy_into(&database.file(), &path)?;
    let old = std::mem::replace(&mut *database.file(), Connection::open(&path)?);
    writer.write(true).inspect_err(|_| *database.file() = old)
}

/// The data holds private rooms' codes and chat, and the place may be one that every user can list.
fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(folder)
}

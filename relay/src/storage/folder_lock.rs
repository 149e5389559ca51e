//! Keeps two relays off one data folder, where they would write over each other's edits.

use crate::system::random;
use anyhow::{Result, bail};
use std::{
    fs::{self, File, TryLockError},
    io::{Read, Write},
    path::Path,
};

const LOCK_FILE: &str = "relay.lock";

/// The system releases the lock however the process ends.
pub struct FolderLock {
    /// This is `None` if the folder cannot be written to, for which opening the database gives the better error.
    file: Option<File>,
    /// The relay's instance number. The file holds it until a clean stop. So a relay that follows a crash has the same
    /// one, and its cluster takes it for the same relay, whose leases and rooms are still its own.
    pub instance: u32,
}

impl FolderLock {
    pub fn take(folder: &Path) -> Result<Self> {
        let open = || File::options().read(true).append(true).create(true).open(folder.join(LOCK_FILE));
        let mut file = fs::create_dir_all(folder).and_then(|()| open()).ok();
        if let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
            bail!(
                "another relay is using {}; stop it, or give this one its own folder with --data",
                folder.display()
            );
        }
        let mut number = (random() as u32).to_le_bytes();
        if let Some(file) = &mut file {
            file.read_exact(&mut number).or_else(|_| file.write_all(&number)).ok();
        }
        Ok(Self { file, instance: u32::from_le_bytes(number) })
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            file.set_len(0).ok();
        }
    }
}

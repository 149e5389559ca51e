//! The reports of rooms whose rules have panicked, in the data folder's `crashes`. They are never served, since they may
//! hold a whole world.

use super::folder;
use crate::system::{random, unix_ms};
use std::{
    fs, io,
    path::{Path, PathBuf},
};
use warpback_core::driver::ReplayFile;

/// A player who has found a way to make the rules panic could otherwise fill the disk.
const MAX_REPORTS: usize = 20;

/// Writes a report, deletes the oldest past the limit, and returns the new one's path.
pub fn leave_crash_report(data: &Path, report: &ReplayFile) -> io::Result<PathBuf> {
    let crashes = data.join("crashes");
    fs::create_dir_all(&crashes)?;
    let mut earlier: Vec<_> = folder::files(&crashes)?.into_iter().map(|(name, _)| name).collect();
    earlier.retain(|name| {
        name.starts_with(|first: char| first.is_ascii_digit()) && name.ends_with(ReplayFile::EXTENSION)
    });
    earlier.sort();
    for name in earlier.iter().rev().skip(MAX_REPORTS - 1) {
        fs::remove_file(crashes.join(name)).ok();
    }
    let game = &report.header.provenance.game;
    let path =
        crashes.join(format!("{}-{game}-{:04x}.{}", unix_ms(), random() as u16, ReplayFile::EXTENSION));
    fs::write(&path, report.encode())?;
    std::path::absolute(path)
}

//! Reads an exported world from the disk.

use anyhow::{Result, anyhow};
use std::{fs::File, io::Read, path::Path};
use warpback_core::driver::{WorldFile, WorldFileError};

pub fn read(path: &Path) -> Result<WorldFile> {
    let mut bytes = Vec::new();
    File::open(path)?.take(WorldFile::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    WorldFile::decode(&bytes).map_err(|error| match error {
        WorldFileError::NotAWorld => anyhow!("it is not an exported world"),
        WorldFileError::Newer(format) => {
            anyhow!("it is from a newer release (format {format}, and this one reads {})", WorldFile::FORMAT)
        }
        WorldFileError::TooLarge => anyhow!("it is larger than 32 MiB"),
        WorldFileError::Damaged => anyhow!("it is damaged or cut short"),
    })
}

//! Reads a replay from a file or a link. It never reads much more than a replay may hold.

use anyhow::{Context, Result};
use std::{fs::File, io::Read};
use warpback_core::driver::ReplayFile;

pub fn read(source: &str) -> Result<ReplayFile> {
    let scheme = source.trim_start().split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    let bytes = match scheme.as_deref() {
        #[cfg(feature = "http-client")]
        Some("http" | "https") => super::link::read(source),
        #[cfg(not(feature = "http-client"))]
        Some("http" | "https") => Err(crate::config::missing_feature("a link", "http-client")),
        _ => read_file(source),
    };
    bytes.and_then(|bytes| Ok(ReplayFile::decode(&bytes)?)).with_context(|| format!("cannot use {source}"))
}

fn read_file(path: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(ReplayFile::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

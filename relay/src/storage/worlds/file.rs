//! An exported world: `WARPWRLD`, the format's version as a byte, a [`StoredWorld`] in postcard, and the SHA-256 of all that.

use super::world::StoredWorld;
use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::{fs::File, io::Read, path::Path};

const MAGIC: &[u8] = b"WARPWRLD";
const FORMAT: u8 = 1;
const MAX_BYTES: u64 = 32 << 20;

pub fn encode(world: &StoredWorld) -> Result<Vec<u8>> {
    let bytes = postcard::to_extend(world, [MAGIC, &[FORMAT]].concat())?;
    Ok([&bytes[..], &Sha256::digest(&bytes)].concat())
}

pub fn read(path: &Path) -> Result<StoredWorld> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    let format = *bytes.strip_prefix(MAGIC).and_then(<[u8]>::first).context("it is not an exported world")?;
    ensure!(format <= FORMAT, "it is from a newer release (format {format}, and this one reads {FORMAT})");
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than 32 MiB");
    let intact = bytes.split_last_chunk::<32>().filter(|(body, sum)| Sha256::digest(body)[..] == sum[..]);
    let world = intact.and_then(|(body, _)| postcard::from_bytes(body.get(MAGIC.len() + 1..)?).ok());
    world.context("it is damaged or cut short")
}

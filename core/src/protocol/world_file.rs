//! The file in which a persistent world travels between relays and pages: `WARPWRLD`, the format's version as a byte, a
//! [`WorldFile`] in postcard, and the SHA-256 of all that.

use super::append;
use crate::api::Part;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MAGIC: &[u8] = b"WARPWRLD";

/// One whole world. This is a stored format, so its fields must not change.
#[derive(Serialize, Deserialize)]
pub struct WorldFile {
    /// The game's name.
    pub game: String,
    /// The world's name, which is its room's.
    pub name: String,
    /// The SHA-256 of its owner's key. A public world has no owner, and nor has one that was built offline.
    pub owner: Option<[u8; 32]>,
    /// Whether only its owner may change it.
    pub is_locked: bool,
    /// What the game has saved.
    pub parts: Vec<Part>,
}

/// Why a file is not a world that can be opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorldFileError {
    /// It is some other kind of file.
    NotAWorld,
    /// It has this later version of the format.
    Newer(u8),
    /// It is over [`WorldFile::MAX_BYTES`].
    TooLarge,
    /// It has been changed or cut short.
    Damaged,
}

impl WorldFile {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 32 << 20;
    /// The version of the format that is written.
    pub const FORMAT: u8 = 1;

    /// Returns the file's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[Self::FORMAT]].concat();
        append(&mut bytes, self);
        let sum = Sha256::digest(&bytes);
        bytes.extend(sum);
        bytes
    }

    /// Reads a file's bytes.
    pub fn decode(bytes: &[u8]) -> Result<Self, WorldFileError> {
        let format = *bytes.strip_prefix(MAGIC).and_then(<[u8]>::first).ok_or(WorldFileError::NotAWorld)?;
        if format > Self::FORMAT {
            return Err(WorldFileError::Newer(format));
        } else if bytes.len() > Self::MAX_BYTES {
            return Err(WorldFileError::TooLarge);
        }
        let intact = bytes.split_last_chunk::<32>().filter(|(body, sum)| Sha256::digest(body)[..] == sum[..]);
        let world = intact.and_then(|(body, _)| postcard::from_bytes(body.get(MAGIC.len() + 1..)?).ok());
        world.ok_or(WorldFileError::Damaged)
    }
}

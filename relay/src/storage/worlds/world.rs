//! What is stored of a persistent world.

use crate::system::unix_ms;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// The most named worlds that a relay stores, over all its games. Public worlds need no limit, because each fills up
/// before another opens.
pub const MAX_WORLDS: usize = 100;

/// An owner's key is stored only as its hash.
pub type KeyHash = [u8; 32];

/// Returns the key that a world gets if the visitor who has this secret creates it. It is derived, so a creator whose
/// connection ends before the key has reached them can be sent it again.
pub fn creators_key(secret: &str, game: &str, world: &str) -> String {
    let digest = Sha256::digest(format!("warpback world\n{game}\n{world}\n{secret}"));
    format!("{:032x}", u128::from_be_bytes(std::array::from_fn(|index| digest[index])))
}

/// Hashes a key however it was copied: in any case, and with any spaces or hyphens.
pub fn hash_key(key: &str) -> KeyHash {
    let plain = key.nfkc().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    Sha256::digest(plain).into()
}

/// How a world came to be in a data folder. This settles which is used when two relays have worlds of one name.
///
/// A world's stored *claim* is this value times the time at which it came, and the greater claim wins. So the last
/// world to be imported wins, and if none was imported, the first to be created does.
#[derive(Clone, Copy)]
pub enum Provenance {
    Created = -1,
    Imported = 1,
}

impl Provenance {
    /// Returns the claim of a world that comes now.
    pub fn claim(self) -> i64 {
        self as i64 * unix_ms()
    }
}

//! Worlds that last. Rooms touch memory alone; what they change is written five times a second.

mod admin;
mod file;
mod locations;
mod saver;
mod table;

pub use admin::{WorldAdmin, WorldEntry};
pub use locations::{FolderWorlds, WorldLocations};
pub use saver::{OpenWorld, UNUSABLE, WorldSaver};

use sha2::{Digest, Sha256};
use warpback_core::Part;

/// Named worlds, over all games. Public ones are few, as each fills up before another opens.
const MAX_WORLDS: u32 = 100;

/// Only this is stored of an owner's key.
type KeyHash = [u8; 32];

/// Of two relays' worlds of one name, the one with the greater claim is used: the last to be imported, or else the
/// first to be made.
#[derive(Clone, Copy)]
enum Claim {
    Made = -1,
    Imported = 1,
}

/// One world, whole.
#[derive(serde::Serialize, serde::Deserialize)]
struct StoredWorld {
    game: String,
    name: String,
    /// A public world has no owner.
    owner: Option<KeyHash>,
    is_locked: bool,
    parts: Vec<Part>,
}

/// A key is read however it was copied: in any case, and with any spaces or hyphens.
fn hash(key: &str) -> KeyHash {
    use unicode_normalization::UnicodeNormalization;
    Sha256::digest(key.nfkc().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()).into()
}

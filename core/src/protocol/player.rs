//! The public id by which a room, a leaderboard and a host's site know a person.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// With 96 bits, nobody can search for a secret that gives someone else's id.
const HASH_BYTES: usize = 12;

/// A player's public id. It is derived from a secret that their browser keeps, or from the subject of a ticket that the
/// host's site has signed. The two kinds are derived and marked apart, so neither can be made to equal the other.
///
/// Leaderboards store ids, so their derivation and their text must never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId {
    is_verified: bool,
    hash: [u8; HASH_BYTES],
}

impl PlayerId {
    /// Derives a guest's id from their browser's secret.
    pub fn of_secret(secret: &str) -> Self {
        Self { is_verified: false, hash: hash("warpback guest\n", secret) }
    }

    /// Derives an id from a ticket's subject.
    pub fn of_subject(subject: &str) -> Self {
        Self { is_verified: true, hash: hash("warpback ticket\n", subject) }
    }

    /// Whether the host's site has vouched for this player with a ticket.
    pub fn is_verified(self) -> bool {
        self.is_verified
    }

    /// Writes the id as `g` for a guest or `t` for a ticket, a hyphen, and 24 hexadecimal digits.
    pub fn text(self) -> String {
        let mut text = String::from(if self.is_verified { "t-" } else { "g-" });
        for byte in self.hash {
            text.extend(
                [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])),
            );
        }
        text
    }

    /// Reads what [`text`](Self::text) writes.
    pub fn parse(text: &str) -> Option<Self> {
        let (is_verified, digits) = match text.as_bytes() {
            [kind @ (b'g' | b't'), b'-', digits @ ..] if digits.len() == 2 * HASH_BYTES => {
                (*kind == b't', digits)
            }
            _ => return None,
        };
        let mut hash = [0; HASH_BYTES];
        for (index, digit) in digits.iter().enumerate() {
            hash[index / 2] = hash[index / 2] << 4 | char::from(*digit).to_digit(16)? as u8;
        }
        Some(Self { is_verified, hash })
    }
}

fn hash(prefix: &str, text: &str) -> [u8; HASH_BYTES] {
    let digest = Sha256::new().chain_update(prefix).chain_update(text).finalize();
    std::array::from_fn(|index| digest[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_keep_their_derivation_and_their_text() {
        assert_eq!(PlayerId::of_secret("42").text(), "g-aadfe6ee26504c1995dda422");
        assert_eq!(PlayerId::of_subject("42").text(), "t-e4a49d769778ba8736319261");
    }

    #[test]
    fn only_an_ids_own_text_is_read_as_one() {
        for id in [PlayerId::of_secret("a"), PlayerId::of_subject("a")] {
            assert_eq!(PlayerId::parse(&id.text()), Some(id));
        }
        for text in [
            "",
            "g-",
            "Ann",
            "x-000000000000000000000000",
            "g-00000000000000000000000g",
            "g-0000000000000000000000é",
        ] {
            assert_eq!(PlayerId::parse(text), None, "{text}");
        }
    }
}

//! Private rooms' codes, and the limit on guessing them.

use crate::limits::per_address::AddressRateLimiter;
use std::net::IpAddr;
use warpback_core::driver::{CloseCode, Fault, Rate};

/// No vowels, so that a code spells nothing, and no characters that look alike. `www/codes.js` has the same.
const ALPHABET: &str = "bcdfghjkmnpqrstvwxz23456789";
/// Room for a classroom's slips. There are 350 million codes.
const MISSES: Rate = Rate { burst: 30, interval_ms: 2000.0 };

pub const NO_SUCH_CODE: Fault = Fault(CloseCode::NoSuchCode, "no room has that code");
const GUESSING: Fault = Fault(CloseCode::Guessing, "too many wrong codes; wait a minute");

/// A cleaned room name as a code, such as `k3x-9bq`, if it has that shape with or without the hyphen or a space.
/// A code has a letter and a digit, so no word or number is taken for one.
pub fn as_code(name: &str) -> Option<String> {
    let (head, tail) = name.split_at_checked(3)?;
    let tail = tail.strip_prefix(['-', ' ', 'ー']).unwrap_or(tail);
    let characters = || head.chars().chain(tail.chars());
    let digits = characters().filter(char::is_ascii_digit).count();
    let is_code = tail.len() == 3 && (1..6).contains(&digits) && characters().all(|it| ALPHABET.contains(it));
    is_code.then(|| format!("{head}-{tail}"))
}

pub fn is_private(room: &str) -> bool {
    as_code(room).is_some()
}

/// A code lets anyone in, so it stays out of the log.
pub fn for_log(room: &str) -> &str {
    if is_private(room) { "(private)" } else { room }
}

pub struct CodeGuesses(AddressRateLimiter);

impl Default for CodeGuesses {
    fn default() -> Self {
        Self(AddressRateLimiter::new(MISSES))
    }
}

impl CodeGuesses {
    /// Counts a miss. An address that has had too many is told nothing, not even of a hit.
    pub fn count(&self, address: IpAddr, is_hit: bool) -> Result<(), Fault> {
        self.0.allow(address, !is_hit).then_some(()).ok_or(GUESSING)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_numbers_are_not_codes() {
        assert!(
            ["k3x-9bq", "k3x9bq", "k3x 9bq"].iter().all(|typed| as_code(typed).as_deref() == Some("k3x-9bq"))
        );
        assert!(
            ["234567", "bbbbbb", "room42", "k3x-9b", "k3x--9bq", "お城", ""]
                .iter()
                .all(|name| !is_private(name))
        );
    }
}

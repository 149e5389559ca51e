//! Private rooms' codes, and the limit on guessing them.

use crate::lock;
use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv6Addr},
    sync::Mutex,
    time::Instant,
};
use warpback_core::driver::{Allowance, Fault, Rate, Refusal};

/// No vowels, so that a code spells nothing, and no characters that look alike. `www/codes.js` has the same.
const ALPHABET: &str = "bcdfghjkmnpqrstvwxz23456789";
/// Room for a classroom's slips. There are 350 million codes.
const MISSES: Rate = Rate { burst: 30, interval_ms: 2000.0 };
/// Past this many guessing addresses at once, the rest share one allowance.
const MAX_GUESSERS: usize = 10_000;

pub const NO_SUCH_CODE: Fault = Fault(Refusal::NoSuchCode, "no room has that code");
const GUESSING: Fault = Fault(Refusal::Guessing, "too many wrong codes; wait a minute");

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

pub struct Guesses {
    since: Instant,
    by_address: Mutex<BTreeMap<Option<IpAddr>, Allowance>>,
}

impl Default for Guesses {
    fn default() -> Self {
        Self { since: Instant::now(), by_address: Mutex::default() }
    }
}

impl Guesses {
    /// Counts a miss. An address that has had too many is told nothing, not even of a hit.
    pub fn count(&self, address: IpAddr, is_hit: bool) -> Result<(), Fault> {
        self.count_at(address, is_hit, self.since.elapsed().as_secs_f64() * 1000.0)
    }

    fn count_at(&self, address: IpAddr, is_hit: bool, now: f64) -> Result<(), Fault> {
        // One subscriber has a whole /64.
        let key = Some(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        });
        let mut by_address = lock(&self.by_address);
        if by_address.len() >= MAX_GUESSERS {
            by_address.retain(|_, allowance| !allowance.is_rested(now));
        }
        let key = key.filter(|_| by_address.len() < MAX_GUESSERS || by_address.contains_key(&key));
        let mut allowance = by_address.get(&key).copied().unwrap_or_default();
        if !allowance.spend(MISSES, now) {
            return Err(GUESSING);
        } else if !is_hit {
            by_address.insert(key, allowance);
        }
        Ok(())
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

    #[test]
    fn thirty_misses_shut_one_address_out_for_a_while_and_hits_are_free() {
        let (guesses, [ann, neighbour, bob]) =
            (Guesses::default(), ["2001:db8::1", "2001:db8::2", "127.0.0.1"].map(|it| it.parse().unwrap()));
        assert!((0..100).all(|_| guesses.count_at(ann, true, 0.0).is_ok()));
        assert_eq!((0..100).filter(|_| guesses.count_at(ann, false, 0.0).is_ok()).count(), 30);
        assert_eq!(
            [neighbour, bob].map(|address| guesses.count_at(address, true, 0.0)),
            [Err(GUESSING), Ok(())]
        );
        assert_eq!((0..100).filter(|_| guesses.count_at(ann, false, 10_000.0).is_ok()).count(), 5);
    }
}

//! Gives each person a name that is clean, is not blank, and does not look like one that is in use.

use super::TextCleaner;
use serde::{Deserialize, Serialize};

/// The longest name, in characters as people see them.
const NAME_LENGTH: usize = 16;
const DEFAULT_PLAYER: &str = "Player";
/// Pages show a check mark before a verified name, so no name may hold anything that looks like one.
const CHECK_MARKS: [char; 12] = ['✓', '✔', '☑', '✅', '√', '⍻', '⎷', '🗸', '🗹', '🮱', '𐄂', '⩗'];

/// A person's name in a room.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Name {
    /// What others see.
    pub shown: String,
    /// What they asked for, cleaned but not made unique.
    pub requested: String,
    /// What `shown` looks like. Two names with the same skeleton could be mistaken for each other.
    skeleton: String,
}

impl Name {
    pub fn for_player(cleaner: TextCleaner, requested: String, taken: &[&Name]) -> Self {
        Self::unique(cleaner, requested, DEFAULT_PLAYER, 2, taken)
    }

    pub fn for_spectator(cleaner: TextCleaner, requested: String, taken: &[&Name]) -> Self {
        // Counting from the number of people finds a free number at once, even among thousands of guests.
        Self::unique(cleaner, requested, "Guest", taken.len().max(2), taken)
    }

    /// Names the only person of an offline room.
    pub fn alone(cleaner: TextCleaner, typed: &str) -> Self {
        let requested = clean(cleaner, typed);
        let shown = if requested.is_empty() { DEFAULT_PLAYER.into() } else { requested.clone() };
        Self { shown, requested, skeleton: String::new() }
    }

    /// Returns the name without any number that made it unique in one room.
    pub fn for_leaderboard(&self) -> &str {
        if self.requested.is_empty() { &self.shown } else { &self.requested }
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.skeleton == other.skeleton
    }

    /// Uses the requested name if it is free. Otherwise it adds the first free number from `first_number` on, and cuts
    /// the name to fit.
    fn unique(
        cleaner: TextCleaner,
        requested: String,
        default: &str,
        first_number: usize,
        taken: &[&Name],
    ) -> Self {
        let base = if requested.is_empty() { default } else { &requested };
        let mut shown = base.to_owned();
        let mut number = first_number;
        loop {
            let skeleton = (cleaner.skeleton)(&shown);
            if taken.iter().all(|other| other.skeleton != skeleton) {
                return Self { shown, requested, skeleton };
            }
            let suffix = format!(" {number}");
            shown = cleaner.clean(base, NAME_LENGTH - suffix.len()) + &suffix;
            number += 1;
        }
    }
}

pub fn clean(cleaner: TextCleaner, typed: &str) -> String {
    let unmarked: String = typed.chars().filter(|character| !CHECK_MARKS.contains(character)).collect();
    cleaner.clean(&unmarked, NAME_LENGTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEANER: TextCleaner = TextCleaner::NATIVE;

    /// Seats people with these typed names in turn, and returns the names that they are shown by.
    fn shown(typed: &[&str]) -> Vec<String> {
        let mut names: Vec<Name> = Vec::new();
        for typed in typed {
            names.push(Name::for_player(CLEANER, clean(CLEANER, typed), &Vec::from_iter(&names)));
        }
        names.into_iter().map(|name| name.shown).collect()
    }

    #[test]
    fn duplicates_get_a_suffix_within_the_limit() {
        assert_eq!(shown(&["Ann", "Ann", "Ann"]), ["Ann", "Ann 2", "Ann 3"]);
        let family = "👨‍👩‍👧‍👦";
        let long = family.repeat(16);
        assert_eq!(shown(&[&long, &long])[1], family.repeat(14) + " 2");
    }

    #[test]
    fn names_that_look_the_same_are_duplicates() {
        for (seated, twin) in [
            ("Ann", "Ａｎｎ"),
            ("Ann", "aNN"),
            ("Ann", "\u{410}nn"),
            ("カイ", "ｶｲ"),
            ("José", "Jose\u{301}"),
            ("Bill", "BiII"),
        ] {
            assert_eq!(shown(&[seated, twin])[1], format!("{twin} 2"));
        }
        assert_eq!(shown(&["Ann", "Anna", "かい", "カイ"]), ["Ann", "Anna", "かい", "カイ"]);
    }

    #[test]
    fn nobody_can_type_the_mark_of_a_verified_name() {
        assert_eq!(shown(&["✓ Ann", "✔\u{fe0f}Bo", "✅"]), ["Ann", "Bo", "Player"]);
    }
}

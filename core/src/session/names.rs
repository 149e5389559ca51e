//! Gives each newcomer a name that is clean, is not blank, and is not already in use.

use super::TextCleaner;

/// The longest name, in characters as people see them.
const NAME_LENGTH: usize = 16;

pub fn clean(cleaner: TextCleaner, typed: &str) -> String {
    cleaner.clean(typed, NAME_LENGTH)
}

pub fn for_player(cleaner: TextCleaner, requested: &str, taken: &[&str]) -> String {
    let name = if requested.is_empty() { "Player" } else { requested };
    make_unique(cleaner, name, 2, taken)
}

pub fn for_spectator(cleaner: TextCleaner, requested: &str, taken: &[&str]) -> String {
    let name = if requested.is_empty() { "Guest" } else { requested };
    // Counting from the number of people finds a free number at once, even among thousands of guests.
    make_unique(cleaner, name, taken.len().max(2), taken)
}

/// Returns `name` if it is free. Otherwise adds the first free number from `first_number` on, and cuts the name to fit.
fn make_unique(cleaner: TextCleaner, name: &str, first_number: usize, taken: &[&str]) -> String {
    let mut unique = name.to_owned();
    let mut number = first_number;
    while taken.iter().any(|other| other.eq_ignore_ascii_case(&unique)) {
        let suffix = format!(" {number}");
        unique = cleaner.clean(name, NAME_LENGTH - suffix.len()) + &suffix;
        number += 1;
    }
    unique
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duplicates_get_a_suffix_within_the_limit() {
        assert_eq!(for_player(TextCleaner::NATIVE, "Ann", &["Ann", "Ann 2"]), "Ann 3");
        let family = "👨‍👩‍👧‍👦";
        let long = family.repeat(16);
        assert_eq!(for_player(TextCleaner::NATIVE, &long, &[&long]), family.repeat(14) + " 2");
    }
}

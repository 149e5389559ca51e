//! The options that a game lets whoever makes a room choose, such as the number of laps.
//!
//! Everywhere outside the rules, a room's options are one query string, such as `laps=5&bots=off`. In its *canonical*
//! form, that lists only the options that differ from their defaults, in the order in which the game declares them.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use unicode_normalization::UnicodeNormalization;

const MAX_OPTIONS: usize = 12;
const MAX_CHOICES: usize = 32;
const MAX_WORD_BYTES: usize = 16;
/// The longest that a canonical query can be.
pub const MAX_OPTIONS_BYTES: usize = MAX_OPTIONS * (2 * MAX_WORD_BYTES + 2);

/// One option of a room, with its type, its range and its label. List it in [`Game::OPTIONS`](crate::Game::OPTIONS),
/// and read it from the [`Setup`](crate::Setup).
///
/// Its `key` names it in links and in the `options` attribute. That is 1 to 16 lower-case ASCII letters, digits,
/// hyphens and underscores.
#[derive(Clone, Copy, Debug)]
#[doc(alias("setting", "game mode", "house rules"))]
#[must_use]
pub struct RoomOption {
    #[doc(hidden)]
    pub key: &'static str,
    #[doc(hidden)]
    pub label: Label,
    #[doc(hidden)]
    pub kind: OptionKind,
    /// A switch is 0 or 1, and a choice is its index.
    #[doc(hidden)]
    pub default: i32,
    /// What the dialog that makes a private room offers first.
    #[doc(hidden)]
    pub in_private: i32,
}

/// What an option's values are.
#[derive(Clone, Copy, Debug)]
pub enum OptionKind {
    /// On or off.
    Switch,
    /// A whole number from the first of these to the second.
    Number(i32, i32),
    /// One of a list.
    Choice(&'static [Choice]),
}

/// A label in English, and in Japanese.
pub type Label = [&'static str; 2];

/// One of the values of a [`RoomOption::choice`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Choice {
    #[doc(hidden)]
    pub value: &'static str,
    #[doc(hidden)]
    pub label: Label,
}

impl Choice {
    /// Makes a choice. `value` is written as an option's key is.
    pub const fn new(value: &'static str, label: &'static str) -> Self {
        assert!(is_word(value), "give a Choice a value of 1 to 16 lower-case ASCII letters, digits, - and _");
        Self { value, label: [label; 2] }
    }

    /// Sets the label for pages in Japanese, which otherwise show the English one.
    pub const fn japanese(self, label: &'static str) -> Self {
        Self { label: [self.label[0], label], ..self }
    }
}

impl RoomOption {
    /// Makes an option that is on or off. Read it with [`Setup::is_on`](crate::Setup::is_on).
    pub const fn switch(key: &'static str, label: &'static str, is_on_by_default: bool) -> Self {
        Self::new(key, label, OptionKind::Switch, is_on_by_default as i32)
    }

    /// Makes an option that is a whole number. Read it with [`Setup::number`](crate::Setup::number).
    pub const fn number(
        key: &'static str,
        label: &'static str,
        range: RangeInclusive<i32>,
        default: i32,
    ) -> Self {
        let (least, most) = (*range.start(), *range.end());
        assert!(
            least <= default && default <= most,
            "give RoomOption::number a default that is in its range"
        );
        Self::new(key, label, OptionKind::Number(least, most), default)
    }

    /// Makes an option that is one of 2 to 32 choices, of which the first is the default. Read it with
    /// [`Setup::choice`](crate::Setup::choice).
    pub const fn choice(key: &'static str, label: &'static str, choices: &'static [Choice]) -> Self {
        assert!(matches!(choices.len(), 2..=MAX_CHOICES), "give RoomOption::choice 2 to 32 choices");
        Self::new(key, label, OptionKind::Choice(choices), 0)
    }

    /// Sets the label for pages in Japanese, which otherwise show the English one.
    pub const fn japanese(self, label: &'static str) -> Self {
        Self { label: [self.label[0], label], ..self }
    }

    /// Has the dialog that makes a private room offer this value first, in place of the default. Write it as a link
    /// does: `"off"`, `"5"` or `"small"`.
    pub const fn in_private(self, value: &'static str) -> Self {
        let in_private = self.parse(value).expect("give RoomOption::in_private one of the option's values");
        Self { in_private, ..self }
    }

    const fn new(key: &'static str, label: &'static str, kind: OptionKind, default: i32) -> Self {
        assert!(is_word(key), "give a RoomOption a key of 1 to 16 lower-case ASCII letters, digits, - and _");
        Self { key, label: [label; 2], kind, default, in_private: default }
    }

    /// Returns the option's value in a query. That may be from a replay's file, so anything invalid counts as the default.
    #[inline]
    pub(super) fn value_in(self, query: &str) -> i32 {
        let written = query.split('&').find_map(|pair| pair.strip_prefix(self.key)?.strip_prefix("="));
        written.and_then(|text| self.parse(text)).unwrap_or(self.default)
    }

    /// Reads a value in its canonical spelling.
    #[inline]
    const fn parse(self, text: &str) -> Option<i32> {
        match self.kind {
            OptionKind::Switch => match text.as_bytes() {
                b"off" => Some(0),
                b"on" => Some(1),
                _ => None,
            },
            OptionKind::Number(least, most) => match i32::from_str_radix(text, 10) {
                Ok(number) if least <= number && number <= most => Some(number),
                _ => None,
            },
            OptionKind::Choice(choices) => {
                let mut index = 0;
                while index < choices.len() {
                    if are_equal(choices[index].value, text) {
                        return Some(index as i32);
                    }
                    index += 1;
                }
                None
            }
        }
    }

    /// Writes a value as a canonical query does.
    #[doc(hidden)]
    pub fn write(self, value: i32) -> String {
        match self.kind {
            OptionKind::Switch => if value == 0 { "off" } else { "on" }.into(),
            OptionKind::Number(..) => value.to_string(),
            OptionKind::Choice(choices) => choices[value as usize].value.into(),
        }
    }

    /// Lists the values that a test should try beside the default: every choice, or both ends of a range.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn other_values(self) -> impl Iterator<Item = i32> {
        let values = match self.kind {
            OptionKind::Switch => vec![0, 1],
            OptionKind::Number(least, most) => vec![least, most],
            OptionKind::Choice(choices) => Vec::from_iter(0..choices.len() as i32),
        };
        values.into_iter().filter(move |value| *value != self.default)
    }

    /// Reads a value as people write it.
    fn read(self, typed: &str) -> Result<i32, String> {
        let spelt = match (self.kind, typed) {
            (OptionKind::Switch, "" | "true" | "yes" | "1") => "on",
            (OptionKind::Switch, "false" | "no" | "0") => "off",
            _ => typed,
        };
        self.parse(spelt).ok_or_else(|| {
            let allowed = match self.kind {
                OptionKind::Switch => "on or off".into(),
                OptionKind::Number(least, most) => format!("a whole number from {least} to {most}"),
                OptionKind::Choice(choices) => {
                    format!("one of {}", Vec::from_iter(choices.iter().map(|it| it.value)).join(", "))
                }
            };
            format!("the option {} is {allowed}, and not {typed:?}", self.key)
        })
    }
}

/// What has been chosen for a room, beside its size and its level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoomConfig {
    /// Its options, as a canonical query.
    pub options: String,
    /// Whether it is entered by a code.
    pub is_private: bool,
}

/// Returns the canonical form of options as people write them, or a sentence that says what is wrong with them.
/// `www/options/query.js` does the same in the page.
pub fn check_options(declared: &[RoomOption], typed: &str) -> Result<String, String> {
    let typed = typed.nfkc().collect::<String>().to_lowercase().replace("&amp;", "&");
    let mut values = vec![None; declared.len()];
    let pairs = typed.trim().trim_start_matches('?').split(['&', ',', ';', '、']);
    for pair in pairs.filter(|pair| !pair.trim().is_empty()) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let key = key.trim();
        let index =
            declared.iter().position(|option| option.key == key).ok_or_else(|| unknown(declared, key))?;
        let value = declared[index].read(value.trim())?;
        if values[index].replace(value).is_some_and(|earlier| earlier != value) {
            return Err(format!("the option {key} is given two values"));
        }
    }
    let changed = declared.iter().zip(values).filter_map(|(option, value)| {
        Some(format!("{}={}", option.key, option.write(value.filter(|value| *value != option.default)?)))
    });
    Ok(Vec::from_iter(changed).join("&"))
}

/// Returns those of a stored room's options that the game still has, since its rules may have changed.
pub fn surviving_options(declared: &[RoomOption], stored: &str) -> String {
    let valid = stored.split('&').filter(|pair| check_options(declared, pair).is_ok());
    check_options(declared, &Vec::from_iter(valid).join("&")).unwrap_or_default()
}

fn unknown(declared: &[RoomOption], key: &str) -> String {
    match Vec::from_iter(declared.iter().map(|option| option.key)).join(", ") {
        known if known.is_empty() => format!("there is no option {key:?}; this game has none"),
        known => format!("there is no option {key:?}; this game has {known}"),
    }
}

/// Fails the build of a game whose options cannot be told apart, or would not fit in a hello.
pub(super) const fn check_declared(mut options: &[RoomOption]) {
    assert!(options.len() <= MAX_OPTIONS, "give Game::OPTIONS at most 12 options");
    while let [option, later @ ..] = options {
        let mut index = 0;
        while index < later.len() {
            assert!(!are_equal(option.key, later[index].key), "give each of Game::OPTIONS a key of its own");
            index += 1;
        }
        options = later;
    }
}

/// `==` on strings cannot be used in a constant.
const fn are_equal(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
}

const fn is_word(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_', later @ ..] = rest {
        rest = later;
    }
    rest.is_empty() && matches!(text.len(), 1..=MAX_WORD_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZES: &[Choice] = &[Choice::new("large", "Large"), Choice::new("small", "Small")];
    const DECLARED: &[RoomOption] = &[
        RoomOption::number("laps", "Laps", 1..=9, 3),
        RoomOption::switch("bots", "Bots", true),
        RoomOption::choice("arena", "Arena", SIZES),
    ];

    #[test]
    fn options_as_people_write_them_have_one_canonical_form() {
        for typed in [
            "laps=5&bots=off",
            "?bots=false&laps=05&arena=large&",
            " Laps = 5, BOTS = No ",
            "ｌａｐｓ＝５＆ｂｏｔｓ＝０",
            "laps=5&amp;bots=off&laps=5",
        ] {
            assert_eq!(check_options(DECLARED, typed).as_deref(), Ok("laps=5&bots=off"), "{typed}");
        }
        assert_eq!(check_options(DECLARED, "bots&laps=3").as_deref(), Ok(""));
    }

    #[test]
    fn a_wrong_option_is_named_with_what_is_allowed() {
        for (typed, cause) in [
            ("laps=10", "the option laps is a whole number from 1 to 9, and not \"10\""),
            ("laps=2.5", "from 1 to 9"),
            ("bots=some", "on or off"),
            ("arena=tiny", "one of large, small"),
            ("lap=5", "there is no option \"lap\"; this game has laps, bots, arena"),
            ("laps=1&laps=2", "two values"),
        ] {
            let error = check_options(DECLARED, typed).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn an_option_that_new_rules_refuse_goes_back_to_its_default() {
        assert_eq!(
            surviving_options(DECLARED, "arena=small&laps=12&fog=on&bots=off"),
            "bots=off&arena=small"
        );
        assert_eq!(DECLARED[0].value_in("lapse=5&laps=99"), 3);
    }
}

//! Makes what people type safe to show to others. Markup needs no cleaning: it is only ever shown as text.

use unicode_segmentation::UnicodeSegmentation;

/// The longest name of a person or room, in characters as people see them.
pub const NAME_LENGTH: usize = 16;
pub const CHAT_LENGTH: usize = 200;

/// Fits the longest joined emoji. Anything longer is a tower of accents, and keeps only its base.
const MAX_CHARACTER_BYTES: usize = 40;

/// Cleans text, given a way to split it into characters as people see them.
/// A page brings the browser's, which spares its download the Unicode tables.
#[derive(Clone, Copy)]
pub struct TextCleaner(pub fn(&str) -> Vec<String>);

impl TextCleaner {
    /// With tables of its own.
    pub const NATIVE: Self = Self(|text| text.graphemes(true).map(str::to_owned).collect());

    /// Drops what cannot be seen or turns text round, collapses spaces, and cuts at `length` characters.
    pub fn clean(self, text: &str, length: usize) -> String {
        let visible: String =
            text.chars().map(|c| if is_blank(c) { ' ' } else { c }).filter(|&c| !is_hidden(c)).collect();
        let words: Vec<Vec<String>> = visible.split(' ').map(self.0).collect();
        let mut characters = Vec::new();
        for word in &words {
            let mut seen = word.iter().filter_map(|character| tidy(character)).peekable();
            if seen.peek().is_some() && !characters.is_empty() {
                characters.push(" ");
            }
            characters.extend(seen);
        }
        characters.truncate(length);
        characters.concat().trim_end_matches(' ').to_owned()
    }

    /// `wish`, or `wish` with a number from `first` on, cut to make room for the number.
    pub(crate) fn unique_name(self, wish: &str, first: u32, is_taken: impl Fn(&str) -> bool) -> String {
        let mut name = wish.to_owned();
        let mut number = first - 1;
        while is_taken(&name) {
            number += 1;
            let suffix = format!(" {number}");
            name = self.clean(wish, NAME_LENGTH - suffix.len()) + &suffix;
        }
        name
    }
}

/// One character as people see it, less any glue that glues nothing.
fn tidy(character: &str) -> Option<&str> {
    let character = character.trim_start_matches(is_glue);
    let base = character.chars().next()?;
    let is_flag = base == '\u{1f3f4}';
    let is_loose =
        |c| c == '\u{200d}' || (is_tag(c) && !is_flag) || (c == '\u{200c}' && !is_arabic_or_indic(base));
    Some(match character.len() {
        ..=MAX_CHARACTER_BYTES => character.trim_end_matches(is_loose),
        _ => character.get(..base.len_utf8())?,
    })
}

/// These scripts spell with the zero-width non-joiner.
fn is_arabic_or_indic(c: char) -> bool {
    matches!(c, '\u{600}'..='\u{dff}')
}

/// Spaces, and the letters that fonts draw as spaces.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}')
}

/// Controls, direction marks and zero-width characters.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{200b}'
            | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
            | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e001f}')
}

/// Joiners, variation selectors and tags: invisible alone, but part of emoji and of some names in kanji.
fn is_glue(c: char) -> bool {
    is_tag(c) || matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0020}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAMILY: &str = "👨‍👩‍👧‍👦";

    fn clean(text: &str, length: usize) -> String {
        TextCleaner::NATIVE.clean(text, length)
    }

    #[test]
    fn direction_marks_zero_widths_and_line_breaks_go() {
        assert_eq!(clean("\u{202e}A\u{200b}n\u{200d}n\u{200c}\u{2066}", 16), "Ann");
        assert_eq!(clean("  a\t\r\n b \u{3000}\u{200d} c\0", 16), "a b c");
    }

    #[test]
    fn names_that_show_nothing_are_empty() {
        for blank in ["", "  ", "\u{3164}\u{2800}", "\u{200d}\u{fe0f}", "\u{feff}\u{e0041}"] {
            assert_eq!(clean(blank, 16), "", "{blank:?}");
        }
    }

    #[test]
    fn cuts_fall_between_characters_as_people_see_them() {
        assert_eq!(clean(&"𠮷".repeat(20), 16), "𠮷".repeat(16));
        assert_eq!(clean(&FAMILY.repeat(17), 16), FAMILY.repeat(16));
        assert_eq!(clean("🇯🇵🇫🇷か\u{3099}き", 3), "🇯🇵🇫🇷か\u{3099}");
        assert_eq!(clean("abc def", 4), "abc");
    }

    #[test]
    fn glue_that_spells_something_stays() {
        for name in ["❤\u{fe0f}", "葛\u{e0100}城", "می\u{200c}رود", "🏴\u{e0067}\u{e0062}\u{e0077}\u{e007f}"]
        {
            assert_eq!(clean(name, 16), name);
        }
    }

    #[test]
    fn a_tower_of_accents_keeps_its_base() {
        assert_eq!(clean(&format!("a{}b", "\u{301}".repeat(100)), 16), "ab");
    }

    #[test]
    fn duplicates_get_a_suffix_within_the_limit() {
        assert_eq!(
            TextCleaner::NATIVE.unique_name("Ann", 2, |name| ["Ann", "Ann 2"].contains(&name)),
            "Ann 3"
        );
        let long = FAMILY.repeat(16);
        assert_eq!(TextCleaner::NATIVE.unique_name(&long, 2, |name| name == long), FAMILY.repeat(14) + " 2");
    }
}

//! Makes what people type safe to show to others. Markup needs no cleaning: it is only ever shown as text.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// This fits the longest joined emoji. A longer character is a tower of accents, and keeps only its base letter.
const MAX_CHARACTER_BYTES: usize = 40;

/// Cleans names and chat. It holds the functions that need Unicode tables, so that a page can supply its own and keep
/// those tables out of its download.
#[derive(Clone, Copy)]
pub struct TextCleaner {
    /// Splits text into characters as people see them (grapheme clusters).
    pub graphemes: fn(&str) -> Vec<String>,
    /// Maps a name to what it looks like, so that names which could be mistaken for each other compare equal.
    pub skeleton: fn(&str) -> String,
}

impl TextCleaner {
    /// The cleaner for native code, which has its own Unicode tables.
    pub const NATIVE: Self =
        Self { graphemes: |text| text.graphemes(true).map(str::to_owned).collect(), skeleton };

    /// Drops invisible characters and direction marks, collapses spaces, and cuts at `length` characters.
    pub fn clean(self, text: &str, length: usize) -> String {
        let visible: String =
            text.chars().map(|c| if is_blank(c) { ' ' } else { c }).filter(|&c| !is_hidden(c)).collect();
        let words: Vec<Vec<String>> = visible.split(' ').map(self.graphemes).collect();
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
}

/// Ignores width and case, and then takes the skeleton of Unicode's standard on confusable characters (UTS 39).
fn skeleton(name: &str) -> String {
    let lower_case = name.nfkc().collect::<String>().to_lowercase();
    // A capital I looks like a small L. Lowering its case has hidden that, so every I is taken for an L.
    unicode_security::skeleton(&lower_case).collect::<String>().to_lowercase().replace('i', "l")
}

/// Strips the joiners, selectors and tags that join nothing from one grapheme cluster. Returns `None` if that is all of it.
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

/// Whether it is white space, or a letter that fonts draw as a space.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}')
}

/// Whether it is a control character, a direction mark or a zero-width character.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{200b}'
            | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
            | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e001f}')
}

/// Whether it is a joiner, a variation selector or a tag. These are invisible alone, but are part of emoji and of some
/// names in kanji.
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
}

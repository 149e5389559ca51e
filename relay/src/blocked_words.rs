//! Finds the host's blocked words in names, room names and chat.
//!
//! Case, width, spacing and punctuation are ignored, so `Ｂ a.D` is `bad`. But a match must begin and end where a word does,
//! so `badge` is not. In scripts that are written without spaces, a dictionary says where that is.

use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

/// These count as letters, or `he'll` would be `hell`.
const APOSTROPHES: [char; 2] = ['\'', '’'];
/// These are spacing even in a blocked word. Any other symbol there, as in `a$$` or an emoji, is part of its spelling.
const SPACING: [char; 4] = ['-', '_', '.', '・'];
/// A host may have pasted a whole list into one entry.
const SEPARATORS: [char; 4] = [',', '、', '，', '\n'];

#[derive(Default)]
pub struct BlockedWords {
    words: BTreeSet<String>,
    /// The characters that some word is spelt with, although they are neither letters nor digits.
    symbols: BTreeSet<char>,
    longest_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Hiragana,
    Katakana,
    Symbol,
}

impl BlockedWords {
    pub fn new(listed: &[String]) -> Self {
        let listed = listed.iter().flat_map(|entry| entry.split(SEPARATORS));
        let characters = listed.clone().flat_map(|word| word.nfkc());
        let is_symbol = |it: &char| !(it.is_alphanumeric() || it.is_whitespace() || SPACING.contains(it));
        let mut blocked = Self { symbols: characters.filter(is_symbol).collect(), ..Self::default() };
        blocked.words = listed.map(|word| blocked.spell(word).0).collect();
        blocked.longest_bytes = blocked.words.iter().map(String::len).max().unwrap_or(0);
        blocked
    }

    pub fn are_in(&self, text: &str) -> bool {
        if self.words.is_empty() {
            return false;
        }
        let (spelling, edges) = self.spell(text);
        edges.iter().enumerate().any(|(index, &start)| {
            let mut ends = edges[index + 1..].iter().take_while(|&&end| end - start <= self.longest_bytes);
            ends.any(|&end| self.words.contains(&spelling[start..end]))
        })
    }

    /// Returns the text in lower case and hiragana without its spacing, and the offsets in that at which words meet.
    fn spell(&self, text: &str) -> (String, Vec<usize>) {
        let text: String = text.nfkc().collect();
        let word_breaks = word_breaks(&text);
        let (mut spelling, mut edges) = (String::new(), Vec::new());
        let mut previous = None;
        for (offset, character) in text.char_indices() {
            let class = self.class_of(character);
            if class.is_some() {
                if class != previous || word_breaks.contains(&offset) || is_camel_hump(&text, offset) {
                    edges.push(spelling.len());
                }
                spelling.extend(character.to_lowercase().map(to_hiragana));
            }
            previous = class;
        }
        edges.push(spelling.len());
        (spelling, edges)
    }

    /// Returns `None` for a character that is only spacing.
    fn class_of(&self, character: char) -> Option<Class> {
        match character {
            'ぁ'..='ゖ' => Some(Class::Hiragana),
            'ァ'..='ヺ' | 'ー' => Some(Class::Katakana),
            _ if character.is_numeric() => Some(Class::Digit),
            _ if character.is_alphabetic() => Some(Class::Letter),
            _ if APOSTROPHES.contains(&character) || self.symbols.contains(&character) => Some(Class::Symbol),
            _ => None,
        }
    }
}

#[cfg(feature = "blocked-words")]
fn word_breaks(text: &str) -> BTreeSet<usize> {
    use icu_segmenter::{WordSegmenter, options::WordBreakInvariantOptions};
    WordSegmenter::new_dictionary(WordBreakInvariantOptions::default()).segment_str(text).collect()
}

/// A relay that has no dictionary refuses the setting, so it has no words to find.
#[cfg(not(feature = "blocked-words"))]
fn word_breaks(_: &str) -> BTreeSet<usize> {
    BTreeSet::new()
}

/// Whether a capital starts a new word here, as in `BadGuy`. It does not in `bAdGe`, where the case is merely mixed.
fn is_camel_hump(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let mut after = after.chars();
    before.chars().rev().take(2).filter(|it| it.is_lowercase()).count() == 2
        && after.next().is_some_and(char::is_uppercase)
        && after.next().is_some_and(char::is_lowercase)
}

fn to_hiragana(character: char) -> char {
    match character {
        'ァ'..='ヶ' => char::from_u32(character as u32 - ('ァ' as u32 - 'ぁ' as u32)).unwrap_or(character),
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocked() -> BlockedWords {
        BlockedWords::new(&["Bad", " hell ", "rotten egg", "バカ、死ね", "a$$", "🤮", ""].map(String::from))
    }

    #[test]
    fn a_word_is_found_whatever_its_case_width_or_spacing() {
        let english =
            ["BAD", "so ｂａｄ!", "b a d", "B.a-D you", "ba d", "xX_bad_Xx", "bad99", "BadGuy", "bad's"];
        let others = [
            "RottenEgg",
            "rotten   egg",
            "a$$",
            "ok🤮",
            "ﾊﾞｶ",
            "ば か",
            "おまえはバカだ",
            "おまえ死ねよ",
            "君はbadだ",
        ];
        for text in english.into_iter().chain(others) {
            assert!(blocked().are_in(text), "{text}");
        }
    }

    #[test]
    fn innocent_longer_words_pass() {
        let english =
            ["badge", "Sinbad", "bAdGe", "hello shell", "he'll come", "a crab adds up", "a", "", "..."];
        for text in english.into_iter().chain(["バカンス", "始めたばかり", "必死ね"]) {
            assert!(!blocked().are_in(text), "{text}");
        }
    }
}

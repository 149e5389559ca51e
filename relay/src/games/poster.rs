//! How a game is shown on the front page.

/// A game's picture and words. A game without one is shown by its name.
#[derive(Clone, Debug)]
pub struct Poster {
    pub(crate) jpeg: &'static [u8],
    pub(crate) words: Vec<[&'static str; 3]>,
}

impl Poster {
    /// From the bytes of a JPEG of about 640 by 360.
    pub fn new(jpeg: &'static [u8]) -> Self {
        Self { jpeg, words: Vec::new() }
    }

    /// Adds a title and one line about the game, in the language `en` or `ja`.
    pub fn words(mut self, lang: &'static str, title: &'static str, line: &'static str) -> Self {
        self.words.push([lang, title, line]);
        self
    }
}

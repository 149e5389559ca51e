//! How a game is shown on the front page.

/// The picture, title and description with which the front page shows a game. Without one, it shows the game's name.
#[derive(Clone, Debug)]
pub struct Poster {
    pub(crate) jpeg: &'static [u8],
    /// A language's code, and the title and description in that language.
    pub(crate) words: Vec<[&'static str; 3]>,
}

impl Poster {
    /// Makes a poster from the bytes of a JPEG of about 640 by 360 pixels.
    pub fn new(jpeg: &'static [u8]) -> Self {
        Self { jpeg, words: Vec::new() }
    }

    /// Adds a title and one line about the game, in the language `en` or `ja`.
    pub fn words(mut self, lang: &'static str, title: &'static str, line: &'static str) -> Self {
        self.words.push([lang, title, line]);
        self
    }
}

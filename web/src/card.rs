//! Text, results and menus that the page shows for a view.

use crate::to_js::{ToJs, object};
use serde::Serialize;
use wasm_bindgen::JsValue;

/// A dialog of text, a table and a row of buttons, which the page shows beside the play area. The browser lays it out,
/// so it wraps, scrolls and reaches a screen reader. Every string is shown as plain text, and never as HTML.
///
/// Build one by chaining these methods, and return it from [`View::card`](crate::View::card).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[doc(alias = "menu", alias = "dialog")]
#[must_use]
pub struct Card {
    title: String,
    paragraphs: Vec<String>,
    heads: Vec<String>,
    rows: Vec<Row>,
    question: String,
    choices: Vec<String>,
    picked: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Row {
    cells: Vec<String>,
    you: bool,
}

/// This is `GameCard` in `www/wasm.d.ts`.
impl ToJs for Card {
    fn to_js(&self) -> JsValue {
        object(&[
            ("title", &self.title),
            ("paragraphs", &self.paragraphs),
            ("heads", &self.heads),
            ("rows", &self.rows),
            ("question", &self.question),
            ("choices", &self.choices),
            ("picked", &self.picked),
        ])
    }
}

impl ToJs for Row {
    fn to_js(&self) -> JsValue {
        object(&[("cells", &self.cells), ("you", &self.you)])
    }
}

impl Card {
    /// Makes a card that has only the heading `title`, which may be empty.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a paragraph of text after those that the card already has.
    pub fn paragraph(mut self, text: impl Into<String>) -> Self {
        self.paragraphs.push(text.into());
        self
    }

    /// Sets the table's column headers, from left to right. The second column is the wide one, so put names there.
    #[doc(alias = "headers")]
    pub fn heads(self, heads: &[&str]) -> Self {
        Self { heads: owned(heads), ..self }
    }

    /// Adds a row to the bottom of the table, with one of `cells` in each column. Set `is_own` to highlight it as the
    /// player's own row.
    pub fn row(mut self, cells: &[&str], is_own: bool) -> Self {
        self.rows.push(Row { cells: owned(cells), you: is_own });
        self
    }

    /// Sets the card's buttons: one for each of `labels`, under a `question` that may be empty.
    ///
    /// Pressing one calls [`View::choose`](crate::View::choose) with its index in `labels`. The button whose index is
    /// `picked` is highlighted, so that a view can show the selection of someone who plays by keyboard or gamepad.
    #[doc(alias = "buttons")]
    pub fn choices(self, question: &str, labels: &[&str], picked: Option<usize>) -> Self {
        Self { question: question.into(), choices: owned(labels), picked, ..self }
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

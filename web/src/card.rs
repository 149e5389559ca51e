//! Text, results and menus that the page shows for a view.

use serde::Serialize;

/// Words, a table and a row of buttons, which the page shows beside the play area. They are laid out by the browser,
/// so they wrap, scroll and reach a screen reader. Everything is shown as plain text.
///
/// Return one from [`View::card`](crate::View::card).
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

impl Card {
    /// A card with this heading, which may be empty.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a paragraph.
    pub fn paragraph(mut self, text: impl Into<String>) -> Self {
        self.paragraphs.push(text.into());
        self
    }

    /// Names the table's columns. The second column is the wide one, for names.
    pub fn heads(self, heads: &[&str]) -> Self {
        Self { heads: owned(heads), ..self }
    }

    /// Adds a row to the table. The player's own row is highlighted.
    pub fn row(mut self, cells: &[&str], is_own: bool) -> Self {
        self.rows.push(Row { cells: owned(cells), you: is_own });
        self
    }

    /// Adds a button for each label, under a question that may be empty. A press calls
    /// [`View::choose`](crate::View::choose) with its index. `picked` is highlighted, for those who play by keys or gamepad.
    pub fn choices(self, question: &str, labels: &[&str], picked: Option<usize>) -> Self {
        Self { question: question.into(), choices: owned(labels), picked, ..self }
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

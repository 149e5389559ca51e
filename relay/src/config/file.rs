//! Reads the TOML settings file. An error names its line, and never shows a password.

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use std::{
    cell::RefCell,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

const MAX_BYTES: u64 = 1 << 20;
/// The most characters of a line that an error quotes.
const MAX_QUOTED: usize = 60;

thread_local! {
    /// The folder of the file that is being read. serde has no way to hand it to [`path`].
    static FOLDER: RefCell<PathBuf> = RefCell::default();
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{} is over 1 MiB, so it is no settings file", path.display());
    // This also decodes UTF-16, if the file starts with that byte order mark.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(offset) = text.find(['\u{fffd}', '\0']) {
        return Err(error_at(path, &text, offset, "this is not UTF-8; save the file as UTF-8"));
    }
    FOLDER.set(path.parent().unwrap_or(path).to_owned());
    toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        error_at(path, &text, offset, &in_plain_words(error.message()))
    })
}

/// Deserializes a setting that is a path, which is relative to the file's folder. `T` is `PathBuf` or an option of it.
pub fn path<'de, D: Deserializer<'de>, T: From<PathBuf>>(from: D) -> Result<T, D::Error> {
    let path = PathBuf::deserialize(from)?;
    let typed = path.to_string_lossy();
    if typed.contains(char::is_control) {
        // "C:\temp" is valid TOML, with a tab in it.
        Err(D::Error::custom("a backslash here makes a control character"))
    } else if typed.starts_with('~') {
        Err(D::Error::custom("only a shell knows ~; write the whole path"))
    } else if typed.trim().is_empty() {
        Err(D::Error::custom("give a path, or leave the key out"))
    } else {
        Ok(FOLDER.with_borrow(|folder| folder.join(&path)).into())
    }
}

/// Replaces serde's terms with those of someone who is editing a file.
fn in_plain_words(message: &str) -> String {
    message
        .replace("unknown field", "unknown key")
        .replace("i64", "a whole number")
        .replace("a sequence", "a list in [ ]")
        .replace('\n', "; ")
}

/// Makes an error that numbers and quotes the line at byte `offset` of `text`.
fn error_at(path: &Path, text: &str, offset: usize, mut cause: &str) -> anyhow::Error {
    let index = text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count();
    let line = text.lines().nth(index).unwrap_or_default().trim();
    let mut quoted = line;
    if may_hold_password(line) {
        quoted = line.split(['=', ':', ' ']).next().unwrap_or_default();
        // serde quotes text in double quotes, and a number in backticks after the word "integer".
        cause = cause.split('"').next().unwrap_or_default();
        cause = cause.split("integer `").next().unwrap_or_default().trim_end();
    }
    let quoted: String = quoted.chars().filter(|it| !it.is_control()).take(MAX_QUOTED).collect();
    anyhow!("{}, line {} ({quoted}): {cause}{}", path.display(), index + 1, hint(line))
}

/// Whether a line may hold a password or a secret, even under a mistyped key.
fn may_hold_password(line: &str) -> bool {
    line.contains('@')
        || ["redis", "pass", "secret", "token", "whsec", "webhook"]
            .iter()
            .any(|word| line.to_lowercase().contains(word))
}

/// Returns advice for a common typing mistake in the line, to append to the error.
fn hint(line: &str) -> &'static str {
    if line.contains('\\') && line.contains('"') {
        r"; write a path with backslashes in single quotes, as 'C:\games\data'"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains(['\u{3000}', '\u{a0}']) {
        "; it has a wide or no-break space, so type a plain one"
    } else {
        ""
    }
}

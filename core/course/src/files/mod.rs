//! Tells a file's kind from its bytes, and passes it to the reader for that kind.
//!
//! | File | Reads |
//! |---|---|
//! | `kind.rs` | the first bytes, to name the kind |
//! | `picture.rs` | PNG, JPEG, WebP, GIF and BMP |
//! | `saved.rs` | the PNG in which a course is saved, which it also writes |
//! | `svg/` | SVG |
//! | `digits.rs` | a grid of 1 and 0 |
//! | `symbols.rs` | a grid of `#` with spaces or dots |
//! | `points/` | a table of the points of a centre line |

mod digits;
pub mod kind;
pub mod picture;
pub mod points;
pub mod saved;
pub mod svg;
mod symbols;

use crate::{Imported, MAX_FILE_BYTES, Refusal, refusal::Cause};
use std::borrow::Cow;
use warpback_core::math::Vec2;

/// Does the same as [`import_at`](crate::import_at), for a file that [is an SVG](crate::is_svg).
pub fn import_svg(file: &[u8], road: Option<Vec2>) -> Result<Imported, Refusal> {
    svg::render(file)?.read(road)
}

/// Does the same as [`import_at`](crate::import_at), but refuses an SVG. A program that calls nothing else is built
/// without the renderer, which is a large download.
pub fn import_unless_svg(file: &[u8], road: Option<Vec2>) -> Result<Imported, Refusal> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Cause::FileTooLarge.into());
    } else if let Some(imported) = saved::import(file) {
        return Ok(imported);
    } else if let Some(format) = kind::picture_format(file) {
        return picture::decode(file, format)?.read(road);
    }
    let text = text_of(file);
    if text.contains('\0') {
        return Err(Cause::OtherKind(kind::name(file, "")).into());
    }
    let as_digits = match digits::import(&text, road) {
        Ok(imported) => return Ok(imported),
        Err(refusal) => refusal,
    };
    if let Some(name) = kind::name(file, &text) {
        return Err(Cause::OtherKind(Some(name)).into());
    }
    points::import(&text).or_else(|| symbols::import(&text, road)).unwrap_or(Err(as_digits))
}

/// Decodes UTF-8, or UTF-16 that has a byte order mark.
fn text_of(file: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(file).0
}

/// The lines of a text that are not empty, each with its number. Lines may end in the manner of any system.
fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

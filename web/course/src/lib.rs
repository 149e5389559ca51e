//! Race courses for the page. Each feature is built as a wasm file of its own, so that a player downloads only what
//! they use. Their contracts are in `www/wasm.d.ts`.
//!
//! | Feature | Contract | Does |
//! |---|---|---|
//! | `pad` | `Pad` | makes a course of the drawing pad's strokes, and saves a course as a file. It has no decoder |
//! | `files` | `Importer` | reads every kind of file but SVG |
//! | `svg` | `SvgImporter` | reads SVG |

#[cfg(any(feature = "files", feature = "svg"))]
pub mod files;
#[cfg(feature = "pad")]
pub mod pad;

/// The language of messages, from its code: `"ja"`, or else English.
pub fn lang_of(code: &str) -> warpback_course::Lang {
    if code == "ja" { warpback_course::Lang::Japanese } else { warpback_course::Lang::English }
}

//! Turns a file, or a loop that was drawn by hand, into a race course.
//!
//! A course's *source* is a grid of one-metre cells, on which the road is about 15 m wide. Only the source is sent to
//! clients, the rules compute their tables from it, and its hash is the course's id. So a file must give the same source
//! on every machine and in every release. Use `warpback_core::math` for trigonometry, and keep no order in a hash table.
//!
//! | Module | Holds |
//! |---|---|
//! | `files` | telling a file's kind from its bytes, and a reader for each kind |
//! | `drawing` | a file as a picture, and the choice between the two ways of finding its road |
//! | `ink` | the first way, for plain drawings: whatever is drawn is road. It gives the ids of the first release |
//! | `bands` | the second way, for all other drawings: the road is a band of one colour and even width |
//! | `line` | making a road from its centre line, which comes from a band, a table of points or the drawing pad |
//! | `imported` | the finished course, and the checks that every course must pass |
//! | `refusal`, `messages` | why a course cannot be made, in English and Japanese |
//! | `preview` | PNG previews of a course or of a refusal |
//! | `pixels`, `regions` | colours and scaling, and connected-component labelling |

mod bands;
mod drawing;
mod files;
mod imported;
mod ink;
mod line;
mod messages;
mod pixels;
mod preview;
mod refusal;
mod regions;
mod sheet;

pub use files::{
    import_svg, import_unless_svg,
    kind::is_svg,
    picture::{MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE},
    saved::save,
    svg::MAX_SVG_BYTES,
};
pub use imported::Imported;
pub use line::pad::{PAD_SIDE, Sketch, draw};
pub use messages::Lang;
pub use refusal::Refusal;

use warpback_core::math::Vec2;

/// The size of the largest file that is accepted, in bytes.
pub const MAX_FILE_BYTES: usize = 40 << 20;
/// The greatest width or height of a grid of text, in cells. A picture that is larger than this is scaled down.
pub const MAX_FILE_SIDE: u32 = 4096;

/// Imports a file of any kind that is read. Its kind is detected from its bytes, never from its name.
pub fn import(file: &[u8]) -> Result<Imported, Refusal> {
    import_at(file, None)
}

/// Imports a file. If it has several [plausible roads](Refusal::choices), this takes the one that is nearest to `road`,
/// which is a point in cells of the file.
pub fn import_at(file: &[u8], road: Option<Vec2>) -> Result<Imported, Refusal> {
    if is_svg(file) { import_svg(file, road) } else { import_unless_svg(file, road) }
}

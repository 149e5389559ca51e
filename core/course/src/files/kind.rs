//! Names a file's kind from its first bytes.

use super::text_of;
use image::ImageFormat;

/// An SVG's root element is looked for in this many bytes, which leaves room for a licence and a doctype.
const HEAD_BYTES: usize = 64 << 10;

/// Whether a file is an SVG, which only [`import_svg`](crate::import_svg) reads.
pub fn is_svg(file: &[u8]) -> bool {
    let head = text_of(&file[..file.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let root = head.find("<svg").or(head.find(":svg"));
    head.trim_start().starts_with('<') && root.is_some_and(|root| !head[..root].contains("<html"))
}

/// The file's format, if it is a picture that is read.
pub fn picture_format(file: &[u8]) -> Option<ImageFormat> {
    let format = image::guess_format(file).ok().filter(ImageFormat::reading_enabled)?;
    // A text whose title is "BMW ring" starts as a BMP does, but the header of every picture has a zero in it.
    file.iter().take(32).any(|byte| *byte == 0).then_some(format)
}

/// The usual name of the kind of a file that is not read, such as "PDF". `text` is empty unless the file is text.
pub fn name(file: &[u8], text: &str) -> Option<String> {
    let start = text.trim_start();
    let extension = match infer::get(file).map(|kind| kind.extension()) {
        _ if start.starts_with('<') => markup_name(start),
        _ if start.starts_with(['{', '['])
            && start.trim_end().ends_with(['}', ']'])
            && !start.starts_with("{\\") =>
        {
            "json"
        }
        // Many signatures are so short that a title could be taken for one.
        Some(extension) if !text.is_empty() && !["pdf", "ps", "rtf"].contains(&extension) => return None,
        Some("heif") => "heic",
        Some("tif") => "tiff",
        Some(extension) => extension,
        None => image::guess_format(file).ok().filter(|_| text.is_empty())?.extensions_str().first()?,
    };
    Some(extension.to_ascii_uppercase())
}

fn markup_name(text: &str) -> &'static str {
    let head = text[..text.floor_char_boundary(HEAD_BYTES)].to_ascii_lowercase();
    let roots = ["html", "svg", "gpx", "kml"];
    roots.into_iter().find(|root| head.contains(&format!("<{root}"))).unwrap_or("xml")
}

//! The file in which a course is saved: a black and white PNG with one pixel for each cell of the source.
//!
//! Scaling that picture like any other would change a few cells, and so the course's id. So a text chunk marks it as
//! one to be taken as it is. A program that edits the picture drops the chunk or leaves it wrong, and the picture is
//! then read like any other.

use super::picture;
use crate::{
    Imported,
    imported::{Frame, id_of},
    pixels::BLACK,
};
use std::io::Cursor;
use warpback_games::race::course::{Grid, MAX_SIDE};

/// The keyword of the text chunk, which ends in the version of this format. The chunk's text is the course's id.
const KEYWORD: &str = "Warpback course 1";

/// Returns a PNG from which [`import`](crate::import) gives this very source, or `None` if it is not a course's source.
pub fn save(source: &[u8]) -> Option<Vec<u8>> {
    let road = Grid::from_source(source)?;
    let pixels: Vec<u8> = road.cells.iter().map(|is_road| if *is_road { 0 } else { 255 }).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, road.size().x as u32, road.size().y as u32);
    encoder.add_text_chunk(KEYWORD.into(), id_of(source)).ok()?;
    encoder.write_header().ok()?.write_image_data(&pixels).ok()?;
    Some(file)
}

/// Returns the course in a file that [`save`] wrote, or `None` for any other file.
pub fn import(file: &[u8]) -> Option<Imported> {
    let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    let info = reader.info();
    let id = &info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.text;
    if info.width.max(info.height) > MAX_SIDE as u32 {
        return None;
    }
    let picture = picture::decode(file, image::ImageFormat::Png).ok()?.picture;
    let road = Grid::from_fn(picture.size(), |at| picture.get(at) == Some(BLACK));
    Imported::from_road(&road, Frame::UNSCALED).ok().filter(|imported| imported.id() == *id)
}

//! A map as a level's source, in postcard. The macro writes this, and includes this same file.
//!
//! Stored rooms and replays hold sources, so a change here needs another `FORMAT`.

use serde::{Deserialize, Serialize};

pub const FORMAT: u8 = 1;
/// The most cells in all of a map's layers together, which bounds the memory that a source can ask for.
pub const MAX_CELLS: usize = 1 << 20;

/// A cell is 0 if it is empty. Otherwise these are its lowest bits, and above them is the tile's number plus 1.
pub const FLIPPED_ACROSS: u32 = 1;
pub const FLIPPED_DOWN: u32 = 2;
pub const FLIPPED_DIAGONALLY: u32 = 4;
pub const FLIP_BITS: u32 = 3;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MapSource {
    pub format: u8,
    /// In cells.
    pub size: [u16; 2],
    /// In pixels.
    pub tile_size: [u16; 2],
    /// The number of each tileset's first tile. Tiles are numbered on from one tileset to the next.
    pub first_tiles: Vec<u32>,
    pub layers: Vec<LayerSource>,
    pub objects: Vec<ObjectSource>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerSource {
    pub name: String,
    /// The cells row by row, each with how many times it comes in a row.
    pub runs: Vec<(u32, u32)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectSource {
    pub name: String,
    pub class: String,
    /// In pixels.
    pub corner: [f32; 2],
    pub size: [f32; 2],
    /// Each property's name and its value as text, in order of name.
    pub properties: Vec<(String, String)>,
}

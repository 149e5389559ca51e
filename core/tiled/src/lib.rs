//! Maps from the [Tiled](https://www.mapeditor.org) editor, as levels of a Warpback game.
//!
//! [`tiled_map!`] reads a `.tmx` file while the game is compiled, and gives a compact source for
//! [`Game::usual_level`](warpback_core::Game::usual_level) or `Arcade::level`. So no page downloads an XML parser. In
//! [`Game::prepare`](warpback_core::Game::prepare), turn that source into a [`TileMap`].

mod source;

/// Reads a map from the crate's `assets/` folder, and gives its source as a `&'static [u8]`: `tiled_map!("arena.tmx")`.
///
/// It keeps the tile layers and the objects, also those in groups. If the map or one of its tilesets is missing or cannot
/// be used, the build fails and says why.
pub use warpback_tiled_macros::tiled_map;

use source::{FLIP_BITS, FLIPPED_ACROSS, FLIPPED_DIAGONALLY, FLIPPED_DOWN, FORMAT, MAX_CELLS, MapSource};
use std::f32::consts::FRAC_PI_2;
use warpback_core::math::{IVec2, Vec2};

/// A map: layers of tiles on one grid, and objects. Positions are in the map's pixels from its top left corner, with y
/// downwards, as Tiled shows them.
#[derive(Debug)]
pub struct TileMap {
    size: IVec2,
    tile_size: Vec2,
    layers: Vec<TileLayer>,
    objects: Vec<MapObject>,
}

/// One layer of tiles.
#[derive(Debug)]
pub struct TileLayer {
    name: String,
    size: IVec2,
    first_tiles: Vec<u32>,
    cells: Vec<u32>,
}

/// What is in one cell of a layer. To draw it, flip it first and then turn it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Which of the map's tilesets it is from, counted from 0.
    pub tileset: usize,
    /// Its frame in that tileset's picture, counted from 0 row by row. Tiled shows this as the tile's ID.
    pub frame: u32,
    /// Whether it is mirrored left to right.
    pub is_flipped_x: bool,
    /// Whether it is mirrored top to bottom.
    pub is_flipped_y: bool,
    /// How far it is turned clockwise, in radians. It is 0 or a quarter turn.
    pub angle: f32,
}

/// An object of any object layer, such as a spawn point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Its name, which may be empty.
    pub name: String,
    /// Its class, which older versions of Tiled call its type.
    pub class: String,
    /// Its top left corner, before any rotation.
    pub corner: Vec2,
    /// Its width and height, which are 0 for a point or a polygon.
    pub size: Vec2,
    properties: Vec<(String, String)>,
}

impl TileMap {
    /// Reads what [`tiled_map!`] has given. It returns `None` for anything else, since a level may come from a player.
    pub fn from_source(source: &[u8]) -> Option<Self> {
        let MapSource { format, size, tile_size, first_tiles, layers, objects } =
            postcard::from_bytes(source).ok()?;
        let cell_count = usize::from(size[0]).checked_mul(size[1].into())?;
        let is_empty = cell_count == 0 || tile_size.contains(&0);
        if format != FORMAT || is_empty || cell_count.checked_mul(layers.len().max(1))? > MAX_CELLS {
            return None;
        }
        let size = IVec2::from(size.map(i32::from));
        let layers = layers.into_iter().map(|layer| {
            let cells =
                layer.runs.iter().flat_map(|&(cell, count)| std::iter::repeat_n(cell, count as usize));
            let cells = Vec::from_iter(cells.take(cell_count + 1));
            let first_tiles = first_tiles.clone();
            (cells.len() == cell_count).then_some(TileLayer { name: layer.name, size, first_tiles, cells })
        });
        let objects = objects.into_iter().map(|object| {
            let (corner, size) = (Vec2::from(object.corner), Vec2::from(object.size));
            let (name, class, properties) = (object.name, object.class, object.properties);
            (corner.is_finite() && size.is_finite()).then_some(MapObject {
                name,
                class,
                corner,
                size,
                properties,
            })
        });
        Some(Self {
            size,
            tile_size: tile_size.map(f32::from).into(),
            layers: layers.collect::<Option<_>>()?,
            objects: objects.collect::<Option<_>>()?,
        })
    }

    /// Returns how many cells the map is wide and high.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Returns how many pixels a cell is wide and high.
    pub fn tile_size(&self) -> Vec2 {
        self.tile_size
    }

    /// Returns the cell that a position is in, which may be outside the map.
    pub fn cell_at(&self, position: Vec2) -> IVec2 {
        (position / self.tile_size).floor().as_ivec2()
    }

    /// Lists the tile layers, from the bottom one up.
    pub fn layers(&self) -> &[TileLayer] {
        &self.layers
    }

    /// Finds a tile layer by its name.
    pub fn layer(&self, name: &str) -> Option<&TileLayer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// Lists the objects of every object layer.
    pub fn objects(&self) -> &[MapObject] {
        &self.objects
    }
}

impl TileLayer {
    /// Returns the layer's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the tile in a cell, or `None` if that is empty or outside the map.
    pub fn tile(&self, cell: IVec2) -> Option<Tile> {
        if cell.min_element() < 0 || cell.cmpge(self.size).any() {
            return None;
        }
        let stored = self.cells[(cell.y * self.size.x + cell.x) as usize];
        let number = (stored >> FLIP_BITS).checked_sub(1)?;
        let tileset = self.first_tiles.iter().rposition(|first| *first <= number)?;
        let [across, down, is_diagonal] =
            [FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY].map(|bit| stored & bit != 0);
        // Tiled swaps the axes first and flips after. A swap is the same as a flip from top to bottom and a quarter turn.
        let (is_flipped_x, is_flipped_y, angle) =
            if is_diagonal { (down, !across, FRAC_PI_2) } else { (across, down, 0.0) };
        Some(Tile { tileset, frame: number - self.first_tiles[tileset], is_flipped_x, is_flipped_y, angle })
    }
}

impl MapObject {
    /// Returns the middle of the object.
    pub fn centre(&self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    /// Returns one of its custom properties as text, which `parse` turns into a number or a `bool`.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

#[cfg(test)]
mod tests;

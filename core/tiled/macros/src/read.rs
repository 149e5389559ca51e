//! Turns a `.tmx` file into a level's source.

use crate::source::*;
use std::{
    cell::RefCell,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};
use tiled::{Layer, LayerType, Loader, Map, Object, ObjectShape, PropertyValue, TileLayer};

/// This is `Level::MAX_BYTES`, which a macro cannot ask for without compiling the whole core a second time.
const MAX_SOURCE_BYTES: usize = 256 * 1024;
const AS_XML: &str = "it is JSON; in Tiled, use Save As to make a .tmx map, and a .tsx file of each tileset";

/// Returns a map's source and the files that it was made from, or a sentence that says why there is none.
pub fn read_map(path: &Path) -> Result<(Vec<u8>, Vec<PathBuf>), String> {
    let files = RefCell::new(Vec::new());
    let open = |path: &Path| {
        if fs::read(path)?.trim_ascii_start().starts_with(b"{") {
            return Err(io::Error::other(AS_XML));
        }
        files.borrow_mut().push(path.to_owned());
        File::open(path)
    };
    let map = Loader::with_reader(open).load_tmx_map(path).map_err(explain)?;
    let source = postcard::to_allocvec(&convert(&map)?).expect("a source is plain data");
    if source.len() > MAX_SOURCE_BYTES {
        return Err(format!("it takes {} KiB as a level, and 256 is the most", source.len() / 1024));
    }
    Ok((source, files.into_inner()))
}

fn explain(error: tiled::Error) -> String {
    match error {
        tiled::Error::ResourceLoadingError { path, err } => format!("cannot read {}: {err}", path.display()),
        tiled::Error::InvalidEncodingFormat { .. } => {
            "its layers are stored in a way that cannot be read; in Map Properties, choose CSV, zlib or gzip"
                .into()
        }
        other => format!("it is not a whole Tiled map: {other}"),
    }
}

fn convert(map: &Map) -> Result<MapSource, String> {
    if map.infinite() {
        return Err("it is infinite; in Map Properties, untick Infinite".into());
    }
    let narrow = |pair: [u32; 2]| match pair.map(u16::try_from) {
        [Ok(across @ 1..), Ok(down @ 1..)] => Ok([across, down]),
        _ => Err(format!("{} by {} is no size for a map or a tile", pair[0], pair[1])),
    };
    let mut next_tile = 0;
    let first_tiles = map.tilesets().iter().map(|tileset| {
        // In a collection of images, a tile keeps its number when those before it are removed.
        let count = tileset.tiles().map(|(id, _)| id + 1).fold(tileset.tilecount, u32::max);
        next_tile += count;
        next_tile - count
    });
    let mut source = MapSource {
        format: FORMAT,
        size: narrow([map.width, map.height])?,
        tile_size: narrow([map.tile_width, map.tile_height])?,
        first_tiles: first_tiles.collect(),
        layers: Vec::new(),
        objects: Vec::new(),
    };
    for layer in map.layers() {
        add_layer(&mut source, layer, [0.0; 2]);
    }
    let cells = map.width as usize * map.height as usize * source.layers.len().max(1);
    if cells > MAX_CELLS {
        return Err(format!("its layers have {cells} cells, and {MAX_CELLS} is the most"));
    }
    Ok(source)
}

/// `offset` is that of the groups which the layer is in.
fn add_layer(source: &mut MapSource, layer: Layer, offset: [f32; 2]) {
    let offset = [offset[0] + layer.offset_x, offset[1] + layer.offset_y];
    match layer.layer_type() {
        LayerType::Tiles(tiles) => {
            let runs = runs_of(&tiles, source);
            source.layers.push(LayerSource { name: layer.name.clone(), runs });
        }
        LayerType::Objects(objects) => {
            source.objects.extend(objects.objects().map(|it| object_of(it, offset)))
        }
        LayerType::Group(group) => group.layers().for_each(|inner| add_layer(source, inner, offset)),
        LayerType::Image(_) => {}
    }
}

fn runs_of(tiles: &TileLayer, map: &MapSource) -> Vec<(u32, u32)> {
    let [width, height] = map.size.map(i32::from);
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let cell = tiles.get_tile(x, y).map_or(0, |tile| {
            let flips = [
                (tile.flip_h, FLIPPED_ACROSS),
                (tile.flip_v, FLIPPED_DOWN),
                (tile.flip_d, FLIPPED_DIAGONALLY),
            ];
            let number = map.first_tiles[tile.tileset_index()] + tile.id();
            (number + 1) << FLIP_BITS
                | flips.iter().filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum::<u32>()
        });
        match runs.last_mut() {
            Some((last, count)) if *last == cell => *count += 1,
            _ => runs.push((cell, 1)),
        }
    }
    runs
}

fn object_of(object: Object, offset: [f32; 2]) -> ObjectSource {
    let size = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => [width, height],
        _ => [0.0; 2],
    };
    // Tiled places an object that shows a tile by its bottom left corner.
    let top = if object.tile_data().is_some() { object.y - size[1] } else { object.y };
    let as_text = |(name, value): (&String, &PropertyValue)| {
        let text = match value {
            PropertyValue::BoolValue(value) => value.to_string(),
            PropertyValue::FloatValue(value) => value.to_string(),
            PropertyValue::IntValue(value) => value.to_string(),
            PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.clone(),
            _ => return None,
        };
        Some((name.clone(), text))
    };
    let mut properties = Vec::from_iter(object.properties.iter().filter_map(as_text));
    properties.sort();
    ObjectSource {
        name: object.name.clone(),
        class: object.user_type.clone(),
        corner: [object.x + offset[0], top + offset[1]],
        size,
        properties,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TILESET: &str = r#"<tileset firstgid="1" name="a" tilewidth="8" tileheight="8" tilecount="256" columns="16">
        <image source="a.png" width="128" height="128"/></tileset>"#;

    fn map(size: [usize; 2], layers: usize, data: &str) -> String {
        let size = format!(r#"width="{}" height="{}""#, size[0], size[1]);
        let layers = format!(r#"<layer name="ground" {size}>{data}</layer>"#).repeat(layers);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
             <map version=\"1.10\" orientation=\"orthogonal\" {size} tilewidth=\"8\" tileheight=\"8\">\n{TILESET}{layers}</map>\n"
        )
    }

    fn read(contents: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("地図 1.tmx");
        fs::write(&path, contents).unwrap();
        read_map(&path).map(|(source, _)| source)
    }

    fn small() -> String {
        map([2, 1], 1, "<data encoding=\"csv\">\n1,2\n</data>")
    }

    #[test]
    fn a_map_is_the_same_however_it_was_saved() {
        let clean = read(small()).unwrap();
        for saved in [
            small().replace('\n', "\r\n"),
            format!("\u{feff}{}", small()),
            map([2, 1], 1, r#"<data encoding="base64">AQAAAAIAAAA=</data>"#),
            map([2, 1], 1, r#"<data encoding="base64" compression="zlib">eJxjZGBgYAJiAAAYAAQ=</data>"#),
        ] {
            assert_eq!(read(&saved).as_ref(), Ok(&clean), "{saved}");
        }
    }

    #[test]
    fn a_large_map_in_which_no_tile_repeats_its_neighbour_fits() {
        let cells = Vec::from_iter((0..160 * 128).map(|cell| (1 + cell * 7 % 256).to_string())).join(",");
        assert!(read(map([160, 128], 4, &format!(r#"<data encoding="csv">{cells}</data>"#))).is_ok());
    }

    #[test]
    fn a_map_that_cannot_be_used_says_why() {
        for (saved, cause) in [
            (r#"{ "type": "map" }"#.to_owned(), "use Save As to make a .tmx map"),
            (small().replace(TILESET, r#"<tileset firstgid="1" source="gone.tsx"/>"#), "gone.tsx"),
            (
                small().replace("orientation", r#"infinite="1" orientation"#).replace("1,2", ""),
                "untick Infinite",
            ),
            (map([2, 1], 1, r#"<data encoding="base64" compression="zstd">AAAA</data>"#), "choose CSV"),
            (small()[..200].to_owned(), "not a whole Tiled map"),
            (String::new(), "not a whole Tiled map"),
        ] {
            let error = read(&saved).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}

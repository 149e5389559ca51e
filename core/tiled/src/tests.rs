use super::*;
use warpback_core::Dice;

const SAMPLE: &[u8] = tiled_map!("sample.tmx");

#[test]
fn a_map_keeps_its_tiles_from_every_tileset_and_its_objects() {
    let map = TileMap::from_source(SAMPLE).unwrap();
    assert_eq!((map.size(), map.tile_size()), (IVec2::new(4, 2), Vec2::new(16.0, 8.0)));
    let floor = map.layer("floor").unwrap();
    let tile = |cell: (i32, i32)| floor.tile(cell.into()).map(|tile| (tile.tileset, tile.frame));
    assert_eq!([(1, 0), (2, 0), (3, 0), (0, 1)].map(tile), [Some((0, 0)), None, Some((0, 9)), Some((1, 1))]);
    assert_eq!([(-1, 1), (4, 0), (0, 2)].map(tile), [None; 3]);

    let [spawn, tile_object] = map.objects() else { panic!("{:?}", map.objects()) };
    assert_eq!((spawn.class.as_str(), spawn.centre()), ("spawn", Vec2::new(16.0, 6.0)));
    assert_eq!(spawn.property("team"), Some("1"));
    assert_eq!(tile_object.corner, Vec2::new(20.0, 8.0));
}

#[test]
fn each_of_the_eight_flips_moves_a_point_as_tiled_does() {
    let map = TileMap::from_source(SAMPLE).unwrap();
    let point = Vec2::new(1.0, 2.0);
    let mirror = |x: bool, y: bool| Vec2::new(if x { -1.0 } else { 1.0 }, if y { -1.0 } else { 1.0 });
    for (column, row) in (0..8).map(|index| (index % 4, index / 4)) {
        let swapped = if row == 1 { Vec2::new(point.y, point.x) } else { point };
        let wanted = swapped * mirror(column % 2 == 1, column >= 2);
        let tile = map.layer("flips").unwrap().tile(IVec2::new(column, row)).unwrap();
        let drawn = Vec2::from_angle(tile.angle).rotate(point * mirror(tile.is_flipped_x, tile.is_flipped_y));
        assert!(drawn.abs_diff_eq(wanted, 1e-5), "{column}, {row}: {drawn} for {wanted}");
    }
}

#[test]
fn a_source_that_has_been_tampered_with_is_refused_or_harmless() {
    let (mut dice, mut accepted) = (Dice::new(1), 0);
    for _ in 0..5000 {
        let mut source = SAMPLE.to_vec();
        source[dice.below(SAMPLE.len() as u32) as usize] = dice.below(256) as u8;
        let Some(map) = TileMap::from_source(&source) else { continue };
        accepted += 1;
        for layer in map.layers() {
            layer.tile(map.size() - 1);
        }
    }
    assert!((100..4900).contains(&accepted), "{accepted}");
}

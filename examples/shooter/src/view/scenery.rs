//! Draws the map and its pickups.

use super::assets::{self, PEDESTAL, SPRITE_SIZE, TILES};
use crate::rules::{Arena, Shooter};
use warpback_core::math::{IVec2, Vec2, sin};
use warpback_tiled::TileLayer;
use warpback_web::{Colour, Pen, Scene};

/// The layer of this name is drawn over the fighters, and every other under them.
const TREETOPS: &str = "treetops";
/// Beyond the map, this many cells of its top left corner repeat. That is one tree of the forest.
const BORDER_PATTERN: IVec2 = IVec2::splat(2);

pub fn draw_ground(arena: &Arena, pen: &Pen) {
    // Another map may have holes, through which the last frame would show.
    pen.rect(-arena.size(), 3.0 * arena.size(), Colour::INK);
    for layer in arena
        .map
        .layers()
        .iter()
        .filter(|layer| layer.name() != TREETOPS)
    {
        draw_layer(layer, arena, pen);
    }
}

pub fn draw_treetops(arena: &Arena, pen: &Pen) {
    if let Some(layer) = arena.map.layer(TREETOPS) {
        draw_layer(layer, arena, pen);
    }
}

pub fn draw_pickups(arena: &Arena, scene: &Scene<Shooter>, pen: &Pen) {
    let hover = Vec2::NEG_Y * (8.0 + 1.5 * sin(scene.seconds() * 4.0));
    for (index, pickup) in arena.pickups.iter().enumerate() {
        pen.image(PEDESTAL, pickup.position, SPRITE_SIZE);
        if scene.game().is_stocked(index) {
            pen.image(
                assets::pickup(pickup.kind),
                pickup.position + hover,
                SPRITE_SIZE,
            );
        }
    }
}

fn draw_layer(layer: &TileLayer, arena: &Arena, pen: &Pen) {
    pen.tiles(arena.map.tile_size(), |cell| {
        let is_inside = cell.min_element() >= 0 && cell.cmplt(arena.map.size()).all();
        let tile = layer.tile(if is_inside {
            cell
        } else {
            cell.rem_euclid(BORDER_PATTERN)
        })?;
        Some(
            TILES
                .frame(tile.frame)
                .flipped(tile.is_flipped_x, tile.is_flipped_y)
                .turned(tile.angle),
        )
    });
}

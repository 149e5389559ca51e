//! The files in `assets/`, and which frame of the sprite sheet is which.

use crate::rules::{PickupKind, Team};
use warpback_core::math::Vec2;
use warpback_web::{Image, Sample, Sheet, image, sample};

pub const MUSIC: Sample = sample!("music.flac");
pub const SHOT: Sample = sample!("shot.wav");
pub const HIT: Sample = sample!("hit.wav");
pub const BLAST: Sample = sample!("blast.wav");
pub const PICKUP: Sample = sample!("pickup.wav");
pub const START: Sample = sample!("start.wav");

pub const TILES: Sheet = image!("tiles.png").sharp().sheet(16, 16);

const SPRITES: Sheet = image!("sprites.png").sharp().sheet(24, 24);
/// Drawn at this size, a sprite's pixels are as large as the map's.
pub const SPRITE_SIZE: Vec2 = Vec2::splat(24.0);

pub const SHADOW: Image = sprite(5, 5);
pub const BUBBLE: Image = sprite(5, 6);
pub const PEDESTAL: Image = sprite(5, 7);

/// What a fighter's legs are doing, and how many steps or breaths they have taken.
pub enum Pose {
    Standing(u32),
    Walking(u32),
}

/// Everything that has a direction faces right in the sheet, and is flipped or turned from there.
pub fn body(team: Team, pose: Pose, is_from_behind: bool) -> Image {
    let column = match pose {
        Pose::Standing(count) => count % 2,
        Pose::Walking(count) => 2 + count % 4,
    };
    sprite(first_row(team) + u32::from(is_from_behind), column)
}

pub fn hurt_body(team: Team) -> Image {
    sprite(first_row(team), 6)
}

pub fn wreck(team: Team) -> Image {
    sprite(first_row(team), 7)
}

pub fn gun(team: Team) -> Image {
    sprite(first_row(team) + 1, 6)
}

pub fn shot(team: Team) -> Image {
    sprite(first_row(team) + 1, 7)
}

pub fn arrow(team: Team) -> Image {
    sprite(4, 6 + team as u32)
}

pub fn pickup(kind: PickupKind) -> Image {
    sprite(6, kind as u32)
}

// These three animations give the frame for an age in ticks, or `None` once they are over.

pub fn explosion(age: u32) -> Option<Image> {
    animation(4, 0..6, age / 4)
}

pub fn burst(age: u32) -> Option<Image> {
    animation(5, 0..3, age / 3)
}

pub fn muzzle_flash(age: u32) -> Option<Image> {
    animation(5, 3..5, age / 2)
}

fn animation(row: u32, mut columns: std::ops::Range<u32>, step: u32) -> Option<Image> {
    columns.nth(step as usize).map(|column| sprite(row, column))
}

/// Each team has two rows: its fighter from the front, and from behind.
fn first_row(team: Team) -> u32 {
    2 * team as u32
}

const fn sprite(row: u32, column: u32) -> Image {
    SPRITES.frame(row * 8 + column)
}

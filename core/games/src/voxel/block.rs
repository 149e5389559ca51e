//! What a cubic metre can be.

use serde::{Deserialize, Serialize};

/// Stored worlds hold these by number: add to the end only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is what it is called")]
pub enum Block {
    Air,
    Bedrock,
    Stone,
    Dirt,
    Grass,
    Sand,
    Snow,
    Log,
    Leaves,
    Blossom,
    Gold,
    Crystal,
    Planks,
    Brick,
    Glass,
    Tiles,
    Lantern,
}

impl Block {
    /// What a player can place.
    pub const HOTBAR: [Block; 9] = [
        Block::Planks,
        Block::Brick,
        Block::Stone,
        Block::Log,
        Block::Glass,
        Block::Tiles,
        Block::Lantern,
        Block::Grass,
        Block::Blossom,
    ];

    /// Whether it stops a body.
    pub fn is_solid(self) -> bool {
        self != Block::Air
    }
}

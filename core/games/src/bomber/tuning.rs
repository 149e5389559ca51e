//! Bomber's tuning constants. A turn is one move by one player. Raise `RULES_VERSION` after any change here.

/// The board's width and height, in cells. Pillars stand where both coordinates are odd.
pub const SIDE: u8 = 9;
/// The share of free cells that start with a crate.
pub(super) const CRATES: f32 = 0.42;
/// The share of crates that hide a power-up.
pub(super) const POWER_UPS: f32 = 0.45;

/// A bomb explodes this many turns after the turn that set it, which gives each player three moves.
pub const FUSE: u8 = 6;
/// How many cells a blast reaches in each direction: at the start, and at most.
pub(super) const FIRE: [u8; 2] = [2, 6];
/// How many bombs a player may have on the board: at the start, and at most.
pub(super) const BOMBS: [u8; 2] = [2, 4];

/// From this turn on, each turn ends with walls falling on two opposite cells, from the edge inwards.
pub const CLOSING_TURN: u16 = 50;

/// The most turns that a bot looks ahead, for each strength.
pub(super) const BOT_DEPTH: [u8; 3] = [2, 5, 14];
/// The chance that a bot plays a random move without searching, for each strength.
pub(super) const BOT_SLIPS: [f32; 3] = [0.15, 0.0, 0.0];
/// The most positions that a bot searches for one move.
pub(super) const BOT_POSITIONS: u32 = 24_000;
/// The most positions that a bot searches in one slice, before it lets the room carry on.
pub(super) const SLICE_POSITIONS: u32 = 600;

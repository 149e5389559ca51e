//! Bomber's numbers. A turn is one player's one action. A change here is a new `RULES_VERSION`.

/// Cells each way. Pillars stand where both coordinates are odd.
pub const SIDE: u8 = 9;
/// The share of free cells that start with a crate, and of those that hide a power-up.
pub(super) const CRATES: f32 = 0.42;
pub(super) const POWER_UPS: f32 = 0.45;

/// A bomb goes off this many turns after the one that set it, which gives each player three actions.
pub const FUSE: u8 = 6;
/// Cells that a blast reaches each way, at the start and at most.
pub(super) const FIRE: [u8; 2] = [2, 6];
/// Bombs that a player may have on the board, at the start and at most.
pub(super) const BOMBS: [u8; 2] = [2, 4];

/// From this turn on, each one ends with a wall falling on two opposite cells, from the edge inwards.
pub const CLOSING_TURN: u16 = 50;

/// For each strength: how many turns ahead a bot looks at most, and how often it lets a move go unsearched.
pub(super) const BOT_DEPTH: [u8; 3] = [2, 5, 14];
pub(super) const BOT_SLIPS: [f32; 3] = [0.15, 0.0, 0.0];
/// Positions that a bot looks at for one move, and in one slice.
pub(super) const BOT_POSITIONS: u32 = 24_000;
pub(super) const SLICE_POSITIONS: u32 = 600;

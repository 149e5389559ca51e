//! Colours, and the arcade's palette.

use warpback_core::Seat;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 4]);

impl Colour {
    /// The night behind everything.
    pub const INK: Self = Self::hex(0x14122b);
    /// Text and highlights.
    pub const PAPER: Self = Self::hex(0xfff4e0);
    /// Danger.
    pub const VERMILION: Self = Self::hex(0xff5a4e);
    /// Reward.
    pub const GOLD: Self = Self::hex(0xffc94d);
    /// The network: ghosts and warps.
    pub const TEAL: Self = Self::hex(0x3ddbc4);

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// One of twelve bright colours that are easy to tell apart.
    pub fn of_seat(seat: Seat) -> Self {
        const SEATS: [u32; 12] = [
            0xff5a4e, 0x3d9bff, 0x4fd66b, 0xb57bff, 0xff8ac2, 0x2fd0d6, 0xff9a2e, 0xf4f0ff, 0xc4e83a,
            0x6a6cff, 0xe0409a, 0x1fae8c,
        ];
        Self::hex(SEATS[seat.index() % SEATS.len()])
    }

    /// With an opacity from 0 to 1.
    pub fn alpha(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    /// `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel = |at: usize| f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share;
        Self(std::array::from_fn(|at| channel(at).round() as u8))
    }

    /// Red, green, blue and opacity, each from 0 to 255.
    pub const fn bytes(self) -> [u8; 4] {
        self.0
    }

    pub(crate) fn css(self) -> String {
        format!("#{:08x}", u32::from_be_bytes(self.0))
    }
}

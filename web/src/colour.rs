//! Colours, and the arcade's palette.

use warpback_core::Seat;

/// An sRGB colour with opacity, in one byte for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("color", "rgba"))]
pub struct Colour([u8; 4]);

impl Colour {
    /// The palette's near-black blue, for backgrounds and outlines.
    pub const INK: Self = Self::hex(0x14122b);
    /// The palette's warm white, for text and highlights.
    pub const PAPER: Self = Self::hex(0xfff4e0);
    /// The palette's red, for danger.
    pub const VERMILION: Self = Self::hex(0xff5a4e);
    /// The palette's yellow, for rewards.
    pub const GOLD: Self = Self::hex(0xffc94d);
    /// The palette's blue-green, for what shows the netcode at work: ghosts and warps.
    pub const TEAL: Self = Self::hex(0x3ddbc4);

    /// Makes an opaque colour from a number of the form `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// Returns a seat's default colour. There are twelve bright colours that are easy to tell apart, and they repeat
    /// from the thirteenth seat on.
    pub fn of_seat(seat: Seat) -> Self {
        const SEATS: [u32; 12] = [
            0xff5a4e, 0x3d9bff, 0x4fd66b, 0xb57bff, 0xff8ac2, 0x2fd0d6, 0xff9a2e, 0xf4f0ff, 0xc4e83a,
            0x6a6cff, 0xe0409a, 0x1fae8c,
        ];
        Self::hex(SEATS[seat.index() % SEATS.len()])
    }

    /// Returns this colour with its opacity replaced by `opacity`, from 0 (transparent) to 1 (opaque).
    pub fn alpha(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    /// Interpolates linearly between two colours, opacity included. A `share` of 0 gives this colour, and 1 gives
    /// `other`.
    #[doc(alias = "lerp")]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel = |at: usize| f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share;
        Self(std::array::from_fn(|at| channel(at).round() as u8))
    }

    /// Returns red, green, blue and opacity, each from 0 to 255.
    pub const fn bytes(self) -> [u8; 4] {
        self.0
    }

    pub(crate) fn css(self) -> String {
        format!("#{:08x}", u32::from_be_bytes(self.0))
    }
}

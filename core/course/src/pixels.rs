//! Colours, and scaling pictures. All of it is in whole numbers, so that it gives the same result on every machine.

use warpback_core::math::IVec2;
use warpback_games::race::course::Grid;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];
pub type Picture = Grid<Colour>;

pub const BLACK: Colour = [0, 0, 0, 255];
pub const WHITE: Colour = [255; 4];

/// The greatest difference between two colours in any one channel.
pub fn difference(a: Colour, b: Colour) -> u8 {
    let apart = |channel: usize| a[channel].abs_diff(b[channel]);
    apart(0).max(apart(1)).max(apart(2).max(apart(3)))
}

/// Whether a person would call two colours the same.
pub fn are_alike(a: Colour, b: Colour) -> bool {
    difference(a, b) <= 24
}

/// How far a colour is from grey.
pub fn chroma([red, green, blue, _]: Colour) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

/// The colour as it looks on white paper. It keeps its opacity, so that white paint differs from none.
pub fn on_white([red, green, blue, alpha]: Colour) -> Colour {
    let blend = |value: u8| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8;
    [blend(red), blend(green), blend(blue), alpha]
}

/// The median of each channel.
pub fn median(mut colours: Vec<Colour>) -> Colour {
    std::array::from_fn(|channel| {
        colours.sort_unstable_by_key(|colour| colour[channel]);
        colours.get(colours.len() / 2).map_or(0, |colour| colour[channel])
    })
}

/// Scales a picture down by averaging blocks of `factor` pixels each way. `pixel` gives the picture, which so need not
/// be copied first.
pub fn shrink(size: IVec2, factor: i32, pixel: impl Fn(IVec2) -> Colour) -> Picture {
    Grid::from_fn((size + factor - 1) / factor, |block| {
        let (first, last) = (block * factor, ((block + 1) * factor).min(size));
        let mut sums = [0_u32; 4];
        for y in first.y..last.y {
            for x in first.x..last.x {
                // Weighting by opacity stops the colour of transparent pixels from bleeding into their neighbours.
                let [red, green, blue, alpha] = pixel(IVec2::new(x, y)).map(u32::from);
                sums =
                    [sums[0] + red * alpha, sums[1] + green * alpha, sums[2] + blue * alpha, sums[3] + alpha];
            }
        }
        let [red, green, blue, alpha] = sums;
        let mean = |sum: u32| (sum / alpha.max(1)) as u8;
        [mean(red), mean(green), mean(blue), (alpha / (last - first).element_product() as u32) as u8]
    })
}

/// Scales a picture by a whole factor, up or down, so that its longer side is from half of `side` to `side`. Returns it
/// as it looks on white, and how many of its pixels stand for one of the original's.
pub fn fit_within(picture: &Picture, side: i32) -> (Picture, f32) {
    let longer = picture.size().max_element();
    let pixel = |at: IVec2| picture.get(at).unwrap_or_default();
    let (mut scaled, zoom) = if longer > side {
        let factor = (longer + side - 1) / side;
        (shrink(picture.size(), factor, pixel), 1.0 / factor as f32)
    } else {
        let factor = (side / 2 + longer - 1) / longer;
        (Grid::from_fn(picture.size() * factor, |at| pixel(at / factor)), factor as f32)
    };
    scaled.cells.iter_mut().for_each(|colour| *colour = on_white(*colour));
    (scaled, zoom)
}

/// Shows ink as black on white.
pub fn of_ink(ink: &Grid) -> Picture {
    Grid::from_fn(ink.size(), |at| if ink.is_road(at) { BLACK } else { WHITE })
}

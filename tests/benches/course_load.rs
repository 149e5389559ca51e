//! Measures how the time to load a course image grows with its pixels. That covers decoding, finding the road, scaling,
//! building the tables and a bot's lap.

use image::{DynamicImage, ImageFormat};
use std::time::Instant;
use warpback_course::{MAX_PICTURE_PIXELS, import};
use warpback_tests::race::{picture, saved, winding_loop};

fn main() {
    let (course, mut first) = (winding_loop(1), None);
    for side in [500, 1000, 2000, 4000, 8000, 12_000] {
        let is_in_limit = u64::from(side).pow(2) <= MAX_PICTURE_PIXELS;
        let file = saved(DynamicImage::from(picture(&course, side, side)).into_rgb8(), ImageFormat::Png);
        let mut times = [(); 5].map(|()| {
            let started = Instant::now();
            assert_eq!(import(&file).is_ok(), is_in_limit);
            started.elapsed().as_secs_f64()
        });
        times.sort_by(f64::total_cmp);
        let (ms, ratio, pixels) =
            (times[2] * 1000.0, times[2] / *first.get_or_insert(times[2]), (side / 500).pow(2));
        let verb = if is_in_limit { "loaded" } else { "refused" };
        println!(
            "{side} × {side}: {verb} in {ms:.2} ms; {pixels} times the pixels, {ratio:.2} times the time"
        );
    }
}

//! Courses as images. Most are variations on the bean-shaped sample.

use super::*;
use image::{DynamicImage, GrayImage, ImageFormat::*, Luma, Rgba, RgbaImage, imageops};
use warpback_core::math::IVec2;
use warpback_games::race::course::Grid;

fn bean() -> GrayImage {
    image::load_from_memory(&file("bean.png")).unwrap().into_luma8()
}

/// Returns the bean in these two RGBA colours.
fn coloured(road: [u8; 4], land: [u8; 4]) -> RgbaImage {
    let bean = bean();
    RgbaImage::from_fn(bean.width(), bean.height(), |x, y| {
        let light = f32::from(bean[(x, y)][0]) / 255.0;
        Rgba([0, 1, 2, 3].map(|at| (f32::from(road[at]) * (1.0 - light) + f32::from(land[at]) * light) as u8))
    })
}

/// Returns a PNG of circles drawn with a pen of this width. Each of `rings` is a centre's x and a radius.
fn circles(side: i32, pen: f32, rings: &[(f32, f32)]) -> Vec<u8> {
    let mut grid = Grid::filled(IVec2::splat(side), false);
    for (&(x, radius), step) in rings.iter().flat_map(|ring| (0..8000).map(move |step| (ring, step))) {
        grid.paint(
            Vec2::new(x, side as f32 / 2.0) + Vec2::from_angle(step as f32 / 1250.0) * radius,
            pen / 2.0,
            true,
        );
    }
    saved(picture(&grid, side as u32, side as u32), Png)
}

#[test]
fn any_colours_bit_depth_or_frame_give_the_same_lap() {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    const WHITE: [u8; 4] = [255; 4];
    let inks = [
        ([20, 30, 200, 255], WHITE),
        ([237, 28, 36, 255], WHITE),
        ([255, 242, 0, 255], WHITE),
        ([150, 150, 150, 255], [235, 228, 210, 255]),
        (BLACK, [34, 177, 76, 255]),
        (BLACK, [0, 100, 0, 255]),
        (WHITE, BLACK),
        (WHITE, [255, 255, 255, 0]),
    ];
    let mut files = inks.map(|(road, land)| saved(coloured(road, land), Png)).to_vec();
    let plain = DynamicImage::from(bean());
    files.extend([
        saved(plain.to_luma16(), Png),
        saved(plain.to_rgba16(), Png),
        saved(plain.to_luma_alpha8(), Png),
    ]);
    files.extend([saved(plain.to_luma8(), Jpeg), saved(plain.rotate90(), Png)]);

    let (mut framed, mut on_a_lawn, mut lined) =
        (GrayImage::new(244, 164), RgbaImage::from_pixel(500, 400, Rgba(WHITE)), coloured(BLACK, WHITE));
    imageops::overlay(&mut framed, &bean(), 2, 2);
    imageops::overlay(&mut on_a_lawn, &coloured(BLACK, [34, 177, 76, 255]), 100, 100);
    (0..30).flat_map(|y| [(120, y), (121, y)]).for_each(|at| lined[at] = Rgba([237, 28, 36, 255]));
    files.extend([saved(framed, Png), saved(on_a_lawn, Png), saved(lined, Png)]);
    for (number, file) in files.iter().enumerate() {
        assert_lap(&accepted(file, &format!("picture {number}")), BEAN_LAP, &format!("picture {number}"));
    }
}

#[test]
fn a_box_a_title_or_a_shadow_is_not_taken_for_the_road() {
    let on_paper = || {
        let mut paper = RgbaImage::from_pixel(400, 300, Rgba([255; 4]));
        imageops::overlay(&mut paper, &coloured([0, 0, 0, 255], [255; 4]), 80, 70);
        paper
    };
    let (mut boxed, mut shaded) = (on_paper(), on_paper());
    let is_rim = |x: u32, y: u32| {
        let inside = |by: u32| (20 + by..380 - by).contains(&x) && (20 + by..280 - by).contains(&y);
        inside(0) && !inside(4)
    };
    boxed
        .enumerate_pixels_mut()
        .filter(|(x, y, _)| is_rim(*x, *y))
        .for_each(|(.., pixel)| pixel.0 = [0, 0, 0, 255]);
    for (x, _, pixel) in shaded.enumerate_pixels_mut() {
        let light = (0.25 + 0.75 * x as f32 / 400.0) * (70.0 + f32::from(pixel[0]) * 0.7);
        pixel.0 = [light as u8, light as u8, light as u8, 255];
    }
    let mut titled = RgbaImage::from_pixel(400, 300, Rgba([255; 4]));
    imageops::overlay(&mut titled, &coloured([255, 200, 0, 255], [255; 4]), 80, 70);
    let is_letter_o =
        |x: u32, y: u32| (10.0..16.0).contains(&Vec2::new(x as f32, y as f32).distance(Vec2::splat(30.0)));
    titled
        .enumerate_pixels_mut()
        .filter(|(x, y, _)| is_letter_o(*x, *y))
        .for_each(|(.., pixel)| pixel.0 = [0, 0, 0, 255]);
    for (picture, what) in [(boxed, "boxed"), (shaded, "shaded"), (titled, "titled")] {
        assert_lap(&accepted(&saved(picture, Png), what), BEAN_LAP, what);
    }
}

#[test]
fn any_size_gives_the_same_race() {
    let usual = accepted(&file("bean.png"), "usual").bot_lap_seconds;
    for scale in [0.25, 0.5, 3.0, 8.0] {
        let sized = imageops::resize(
            &bean(),
            (240.0 * scale) as u32,
            (160.0 * scale) as u32,
            imageops::FilterType::Triangle,
        );
        let course = accepted(&saved(sized, Png), &format!("times {scale}"));
        assert_lap(&course, BEAN_LAP * scale, &format!("times {scale}"));
        assert!(
            (course.bot_lap_seconds / usual - 1.0).abs() < 0.12,
            "times {scale}: {} s",
            course.bot_lap_seconds
        );
    }
}

#[test]
fn a_pencil_line_is_widened_into_a_road() {
    for (side, pen) in [(300, 1.5), (1900, 1.5), (1900, 5.0)] {
        let radius = side as f32 * 0.4;
        let course = accepted(&circles(side, pen, &[(side as f32 / 2.0, radius)]), "pencil");
        assert_lap(&course, std::f32::consts::TAU * radius, "pencil");
        assert!(course.course.narrowest().width > 8.0, "{:?}", course.course.narrowest());
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_the_cause() {
    let mut pinched = bean();
    (0..30)
        .flat_map(|y| (110..130).map(move |x| (x, y)))
        .filter(|(_, y)| *y != 12)
        .for_each(|at| pinched[at] = Luma([255]));
    let mut spurred = image::load_from_memory(&circles(600, 14.0, &[(200.0, 150.0)])).unwrap().into_luma8();
    (350..590).flat_map(|x| (293..307).map(move |y| (x, y))).for_each(|at| spurred[at] = Luma([0]));
    let mut dice = warpback_core::Dice::new(1);
    for (file, cause) in [
        (saved(spurred, Png), "dead end"),
        (circles(300, 120.0, &[(150.0, 50.0)]), "filled in"),
        (circles(300, 10.0, &[(75.0, 60.0), (225.0, 55.0)]), "more than one loop"),
        (circles(300, 10.0, &[(110.0, 80.0), (190.0, 80.0)]), "crosses or forks"),
        (saved(pinched, Png), "too narrow near x=1"),
        (saved(GrayImage::new(200, 200), Png), "filled in"),
        (saved(GrayImage::from_pixel(200, 200, Luma([255])), Png), "no road"),
        (saved(GrayImage::from_fn(1500, 1500, |_, _| Luma([dice.below(256) as u8])), Png), "specks"),
    ] {
        assert!(refused(&file).contains(cause), "{cause}: {}", refused(&file));
    }
}

//! Renders an SVG to a picture. The renderer has no scripts and no network, and is given no way to open a file.

mod cost;

use super::text_of;
use crate::{
    drawing::Drawing,
    refusal::Cause,
    sheet::{Naming, Sheet},
};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{ImageHrefResolver, Options, Resolvers, Tree, roxmltree},
};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;

/// The size of the largest SVG that is accepted, in bytes.
pub const MAX_SVG_BYTES: usize = 8 << 20;
/// The longer side of the rendered picture, in pixels.
const SIDE: f32 = 2048.0;
/// A shadow or an arrowhead does not move the road, and either can take minutes to render.
const NO_ORNAMENTS: &str = "* { filter: none !important; marker-start: none !important; marker-mid: none !important; \
    marker-end: none !important }";

pub fn render(file: &[u8]) -> Result<Drawing, Cause> {
    if file.len() > MAX_SVG_BYTES {
        return Err(Cause::SvgTooLarge);
    }
    let text = text_of(file);
    if !cost::can_parse(text.trim_start()) {
        return Err(Cause::SvgTooIntricate);
    }
    let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text.trim_start(), parsing).map_err(unreadable)?;
    let options =
        Options { style_sheet: Some(NO_ORNAMENTS.into()), max_depth: cost::MAX_DEPTH, ..Options::default() };
    // The default resolver reads whichever file an <image> names.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = Tree::from_xmltree(&document, &options, &Resolvers { image_href }).map_err(unreadable)?;

    let page = Vec2::new(tree.size().width(), tree.size().height());
    let zoom = SIDE / page.max_element();
    let size = (page * zoom).round().as_ivec2().clamp(IVec2::ONE, IVec2::splat(SIDE as i32));
    if !cost::can_render(tree.root(), page) {
        return Err(Cause::SvgTooIntricate);
    }
    let mut canvas = Pixmap::new(size.x as u32, size.y as u32).ok_or(Cause::NoRoad)?;
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut canvas.as_mut());
    let picture = Grid::from_fn(size, |at| {
        let colour = canvas.pixels()[(at.y * size.x + at.x) as usize].demultiply();
        [colour.red(), colour.green(), colour.blue(), colour.alpha()]
    });
    let has_picture = || document.descendants().any(|node| node.has_tag_name("image"));
    if picture.cells.iter().all(|pixel| *pixel == picture.cells[0]) && has_picture() {
        return Err(Cause::PictureInSvg);
    }
    let [corner, extent] = view_box(&document).unwrap_or([Vec2::ZERO, page]);
    // The view box is centred on the page, and as large as fits.
    let step = (extent / size.as_vec2()).max_element();
    let origin = corner + (extent - size.as_vec2() * step) / 2.0;
    Ok(Drawing { picture, sheet: Sheet { origin, step: Vec2::splat(step), naming: Naming::Coordinates } })
}

/// The corner and the size of the part of the file's own coordinates that its page shows.
fn view_box(document: &roxmltree::Document) -> Option<[Vec2; 2]> {
    let svgtypes::ViewBox { x, y, w, h } = document.root_element().attribute("viewBox")?.parse().ok()?;
    Some([Vec2::new(x as f32, y as f32), Vec2::new(w as f32, h as f32)])
}

fn unreadable(error: impl ToString) -> Cause {
    Cause::BadPicture(error.to_string())
}

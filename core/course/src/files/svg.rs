//! Renders an SVG to a picture. The renderer has no scripts and no network, and is given no way to open a file.

use super::text_of;
use crate::{
    drawing::Drawing,
    refusal::Cause,
    sheet::{Naming, Sheet},
};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{Group, ImageHrefResolver, Node, Options, Resolvers, Tree, roxmltree},
};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;
use xmlparser::{ElementEnd, Token};

/// The size of the largest SVG that is accepted, in bytes.
pub const MAX_SVG_BYTES: usize = 8 << 20;
/// The longer side of the rendered picture, in pixels.
const SIDE: f32 = 2048.0;
/// Each level of nesting may need a layer of the picture's size, so a few lines could otherwise fill the memory.
const MAX_DEPTH: u32 = 40;
/// The most times over that the shapes and layers may cover the page, which bounds the time that rendering takes.
const MAX_COVERAGE: f32 = 500.0;
/// A shadow or a blur does not move the road, and can take minutes to render.
const NO_FILTERS: &str = "* { filter: none !important }";

pub fn render(file: &[u8]) -> Result<Drawing, Cause> {
    if file.len() > MAX_SVG_BYTES {
        return Err(Cause::SvgTooLarge);
    }
    let text = text_of(file);
    if nesting(&text) > MAX_DEPTH {
        return Err(Cause::SvgTooIntricate);
    }
    let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text.trim_start(), parsing).map_err(unreadable)?;
    let options =
        Options { style_sheet: Some(NO_FILTERS.into()), max_depth: MAX_DEPTH, ..Options::default() };
    // The default resolver reads whichever file an <image> names.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = Tree::from_xmltree(&document, &options, &Resolvers { image_href }).map_err(unreadable)?;

    let page = Vec2::new(tree.size().width(), tree.size().height());
    let zoom = SIDE / page.max_element();
    let size = (page * zoom).round().as_ivec2().clamp(IVec2::ONE, IVec2::splat(SIDE as i32));
    if coverage(tree.root(), page) > MAX_COVERAGE {
        return Err(Cause::SvgTooIntricate);
    }
    let mut canvas = Pixmap::new(size.x as u32, size.y as u32).ok_or(Cause::NoRoad)?;
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut canvas.as_mut());
    let picture = Grid::from_fn(size, |at| {
        let colour = canvas.pixels()[(at.y * size.x + at.x) as usize].demultiply();
        [colour.red(), colour.green(), colour.blue(), colour.alpha()]
    });
    let [corner, extent] = view_box(&document).unwrap_or([Vec2::ZERO, page]);
    // The view box is centred on the page, and as large as fits.
    let step = (extent / size.as_vec2()).max_element();
    let origin = corner + (extent - size.as_vec2() * step) / 2.0;
    Ok(Drawing { picture, sheet: Sheet { origin, step: Vec2::splat(step), naming: Naming::Coordinates } })
}

/// How deeply the elements are nested. The parser is recursive and has no limit of its own.
fn nesting(text: &str) -> u32 {
    let (mut depth, mut deepest) = (0_u32, 0);
    for token in xmlparser::Tokenizer::from(text.trim_start()).map_while(Result::ok) {
        match token {
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// How many times over a group's shapes and layers cover the page, going by their bounding boxes.
fn coverage(group: &Group, page: Vec2) -> f32 {
    let of_node = |node: &Node| {
        let size = node
            .abs_stroke_bounding_box()
            .map_or(Vec2::ZERO, |bounds| Vec2::new(bounds.width(), bounds.height()));
        let own = (size / page).min(Vec2::ONE).element_product();
        let mut within = 0.0;
        node.subroots(|root| within += coverage(root, page));
        match node {
            Node::Group(inner) if inner.should_isolate() => own + within + coverage(inner, page),
            Node::Group(inner) => coverage(inner, page),
            _ => own + within,
        }
    };
    group.children().iter().map(of_node).sum()
}

/// The corner and the size of the part of the file's own coordinates that its page shows.
fn view_box(document: &roxmltree::Document) -> Option<[Vec2; 2]> {
    let svgtypes::ViewBox { x, y, w, h } = document.root_element().attribute("viewBox")?.parse().ok()?;
    Some([Vec2::new(x as f32, y as f32), Vec2::new(w as f32, h as f32)])
}

fn unreadable(error: impl ToString) -> Cause {
    Cause::BadPicture(error.to_string())
}

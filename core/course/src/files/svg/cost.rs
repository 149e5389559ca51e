//! Judges whether an SVG can be rendered in bounded time and memory. A file of a few lines can ask for any amount of
//! either, and the renderer has few limits of its own.

use resvg::usvg::{Group, Node, Paint, Path};
use warpback_core::math::Vec2;
use xmlparser::{ElementEnd, EntityDefinition, Token, Tokenizer};

/// Each level of nesting may need a layer of the picture's size.
pub const MAX_DEPTH: u32 = 40;
/// The most text that entities may stand for, in bytes.
const MAX_EXPANSION: usize = 16 << 20;
/// The most work that rendering may take. The unit is that of painting the whole page once.
const MAX_WORK: f32 = 500.0;
/// Painting the page takes about as long as drawing this many segments or dashes.
const SEGMENTS_IN_A_PAGE: f32 = 1000.0;
/// A pattern's tile is rendered whole, so it may be no more than this many pages wide or high.
const MAX_TILE: f32 = 2.0;

/// Whether the text can be parsed safely. The parser is recursive, and expands entities within entities.
pub fn can_parse(text: &str) -> bool {
    let (mut depth, references) = (0_u32, text.matches('&').count());
    Tokenizer::from(text).map_while(Result::ok).all(|token| match token {
        Token::ElementEnd { end: ElementEnd::Open, .. } => {
            depth += 1;
            depth <= MAX_DEPTH
        }
        Token::ElementEnd { end: ElementEnd::Close(..), .. } => {
            depth = depth.saturating_sub(1);
            true
        }
        // Illustrator declares entities, but only for short addresses and styles.
        Token::EntityDeclaration { definition: EntityDefinition::EntityValue(value), .. } => {
            !value.contains(['&', '<']) && value.len().saturating_mul(references) <= MAX_EXPANSION
        }
        _ => true,
    })
}

/// Whether a drawing on a page of this size can be rendered quickly.
pub fn can_render(root: &Group, page: Vec2) -> bool {
    let mut work = 0.0;
    add_work(root, page, false, &mut work);
    work <= MAX_WORK
}

/// Adds the work of rendering a group, and stops once that is too much. `is_borrowed` is true inside a pattern, a mask
/// or a clip, whose scale is that of whatever uses it.
fn add_work(group: &Group, page: Vec2, is_borrowed: bool, work: &mut f32) {
    for node in group.children() {
        let bounds = node.abs_stroke_bounding_box();
        let size = bounds.map_or(Vec2::ZERO, |bounds| Vec2::new(bounds.width(), bounds.height()));
        let area = (size / page).min(Vec2::ONE).element_product();
        *work += match node {
            Node::Path(path) => area + segments(path) / SEGMENTS_IN_A_PAGE + tiles(path, page, is_borrowed),
            Node::Group(inner) if inner.should_isolate() => area,
            _ => 1.0 / SEGMENTS_IN_A_PAGE,
        };
        if *work > MAX_WORK {
            return;
        }
        node.subroots(|root| add_work(root, page, true, work));
        if let Node::Group(inner) = node {
            add_work(inner, page, is_borrowed, work);
        }
    }
}

/// About how many segments and dashes a path has.
fn segments(path: &Path) -> f32 {
    let points = path.data().points();
    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let pattern = path.stroke().and_then(|stroke| stroke.dasharray());
    let dashes = pattern.map_or(0.0, |lengths| lengths.len() as f32 * length / lengths.iter().sum::<f32>());
    points.len() as f32 + dashes
}

/// The work of rendering the tiles of a path's patterns.
fn tiles(path: &Path, page: Vec2, is_borrowed: bool) -> f32 {
    let of_paint = |paint: &Paint| {
        let Paint::Pattern(pattern) = paint else { return 0.0 };
        let scale = Vec2::from(path.abs_transform().pre_concat(pattern.transform()).get_scale());
        let size = Vec2::new(pattern.rect().width(), pattern.rect().height()) * scale / page.max_element();
        if is_borrowed || size.max_element() > MAX_TILE { f32::INFINITY } else { size.element_product() }
    };
    let paints = [path.fill().map(|fill| fill.paint()), path.stroke().map(|stroke| stroke.paint())];
    paints.into_iter().flatten().map(of_paint).sum()
}

//! The arcade page and the admin page, with a site's own title and addresses.

use super::{files::INDEX, modules};
use crate::config::{Config, DEFAULT_TITLE};
use html_escape::encode_double_quoted_attribute as escape;

/// What the page's blanks are filled with.
pub struct Blanks<'a> {
    /// The address of a file of `www/`.
    pub address: &'a dyn Fn(&str) -> String,
    /// The path of the picture for link previews.
    pub picture: Option<&'a str>,
    /// Markup for the head, ahead of the page's script.
    pub head: &'a str,
}

/// Fills in the page whose template is at this path in `www/`.
pub fn fill(template: &str, config: &Config, Blanks { address, picture, head }: Blanks) -> String {
    // Most apps show a preview's picture only if its address is a whole one.
    let site = config.public_url.as_ref().map_or("", |url| url.as_str());
    let preview = |path| format!(r#"<meta property="og:image" content="{}{path}" />"#, escape(site));
    let value = |name: &str| match name {
        "title" => escape(config.title()).into_owned(),
        "heading" if config.title() == DEFAULT_TITLE => "Warp<b>back</b>".to_owned(),
        "heading" => escape(config.title()).into_owned(),
        "head" => picture.map(preview).unwrap_or_default() + head,
        file => address(file),
    };
    pieces(template).map(|(piece, is_blank)| if is_blank { value(piece) } else { piece.to_owned() }).collect()
}

/// The paths of the scripts that the arcade page names.
pub fn scripts() -> Vec<&'static str> {
    pieces(INDEX)
        .filter(|&(piece, is_blank)| is_blank && piece.ends_with(".js"))
        .map(|(path, _)| path)
        .collect()
}

/// Splits the template, and says of each piece whether it is a blank. Blanks are written `{name}`, so every second is.
fn pieces(path: &str) -> impl Iterator<Item = (&'static str, bool)> + use<> {
    let template = modules::find(path).map_or("", |file| file.minified);
    template.split(['{', '}']).zip([false, true].into_iter().cycle())
}

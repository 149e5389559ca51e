//! The site as a folder. Its three entries name everything else by hash, so no cache can mix two releases.

use super::{
    Files, HASHED_FOLDER, INDEX,
    catalogue::Catalogue,
    hash,
    modules::{self, Places},
    page::{self, Blanks},
};
use crate::Hosting;

/// Modules that a browser would otherwise find only one round trip after another.
const DEEP: [&str; 4] = ["visit.js", "hud.js", "controls.js", "touch.js"];

pub fn build(catalogue: Catalogue, hosting: &Hosting) -> Files {
    let file = format!(r#"new URL(path, path.startsWith("{HASHED_FOLDER}") ? HOME : import.meta.url)"#);
    let modules =
        modules::trimmed(&catalogue, Places { home: r#"new URL("../../", import.meta.url)"#, file: &file });
    let folder = format!("{HASHED_FOLDER}{}/", hash(format!("{modules:?}").as_bytes()));
    let address = |path: &str| format!("{folder}{path}");
    let preloads =
        DEEP.map(|path| format!(r#"<link rel="modulepreload" href="{}" />"#, address(path))).concat();
    let entries = [
        (
            INDEX,
            page::fill(hosting, Blanks { address: &address, picture: catalogue.picture(), head: &preloads }),
        ),
        ("warpback.js", format!("import \"./{}\";\n", address("warpback.js"))),
        ("site.json", catalogue.manifest.to_string()),
    ];
    let mut files = catalogue.files;
    files.extend(modules.into_iter().map(|(path, text)| (address(&path), text.into())));
    files.extend(entries.map(|(path, text)| (path.to_owned(), text.into())));
    files
}

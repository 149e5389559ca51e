//! The site as a folder. Its three entry files name everything else by hash, so no cache can mix two releases.

use super::{
    catalogue::Catalogue,
    files::{Files, HASHED_FOLDER, INDEX, hash},
    manifest,
    modules::{self, Locations},
    page::{self, Blanks},
};
use crate::config::Config;

/// The script that defines the element. Embedding pages load it from the root of the site.
const ELEMENT: &str = "warpback.js";

pub fn build(catalogue: Catalogue, config: &Config) -> Files {
    let file = format!(r#"new URL(path, path.startsWith("{HASHED_FOLDER}") ? HOME : import.meta.url)"#);
    let locations = Locations { home: r#"new URL("../../", import.meta.url)"#, file: &file };
    let modules = modules::all(&catalogue, locations, |file| file.in_folder);
    let folder = format!("{HASHED_FOLDER}{}/", hash(format!("{modules:?}").as_bytes()));
    let address = |path: &str| format!("{folder}{path}");
    // Both entries name every module that they need, or a browser would spend a round trip on each level of imports.
    let scripts = page::scripts();
    let preloads: String = modules::import_graph(&scripts)[scripts.len()..]
        .iter()
        .map(|path| format!(r#"<link rel="modulepreload" href="{}" />"#, address(path)))
        .collect();
    // The element's own script comes first, so the modules run in the order that its imports give them.
    let element: String = modules::import_graph(&[ELEMENT])
        .iter()
        .map(|path| format!("import \"./{}\";\n", address(path)))
        .collect();
    let entries = [
        (
            INDEX,
            page::fill(config, Blanks { address: &address, picture: catalogue.picture(), head: &preloads }),
        ),
        (ELEMENT, element),
    ];
    let mut files = catalogue.files;
    files.extend(manifest::build(&catalogue.manifest, &folder));
    files.extend(modules.into_iter().map(|(path, text)| (address(&path), text.into())));
    files.extend(entries.map(|(path, text)| (path.to_owned(), text.into())));
    files
}

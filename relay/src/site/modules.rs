//! The scripts and styles of `www/`.

use super::{INDEX, catalogue::Catalogue};
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;

static WWW: Dir = include_dir!("$CARGO_MANIFEST_DIR/../www");

/// The one module that differs between the site's forms. `www/files.d.ts` describes it.
const GENERATED: &str = "files.js";

/// Where one form of the site has its files, as JavaScript expressions.
pub struct Places<'a> {
    /// The arcade page's folder, or null.
    pub home: &'a str,
    /// The URL of the file `path`.
    pub file: &'a str,
}

pub fn source(path: &str) -> &'static str {
    WWW.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

/// Of every file that ships, but for the page.
pub fn paths() -> impl Iterator<Item = String> {
    let files = WWW.files().chain(WWW.dirs().flat_map(Dir::files));
    let paths = files.map(|file| file.path().to_string_lossy().replace('\\', "/"));
    paths.filter(|path| path != INDEX && !path.ends_with(".d.ts"))
}

/// Those files as they were written, with the generated one.
pub fn all(catalogue: &Catalogue, Places { home, file }: Places) -> BTreeMap<String, String> {
    let generated = format!(
        "export const SITE = {};\nexport const HOME = {home};\nexport const locate = (path) => {file};\n",
        catalogue.manifest
    );
    paths()
        .map(|path| (path.clone(), source(&path).to_owned()))
        .chain([(GENERATED.to_owned(), generated)])
        .collect()
}

/// The same, without what only a reader needs.
pub fn trimmed(catalogue: &Catalogue, places: Places) -> BTreeMap<String, String> {
    let mut modules = all(catalogue, places);
    // The generated one has a host's own text in it.
    modules.iter_mut().filter(|(path, _)| *path != GENERATED).for_each(|(_, text)| *text = trim(text));
    modules
}

/// Comments and indentation would be a fifth of what a visitor downloads of our scripts. It is not a parser:
/// it is for the kit's own scripts and styles, which have no `/*` in a string.
pub fn trim(text: &str) -> String {
    let mut pieces = text.split("/*");
    let first = pieces.next().into_iter();
    let code: String = first.chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect();
    let lines = code.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

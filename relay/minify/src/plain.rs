//! The site as it was written, for a development build.

use crate::{
    sources::{self, Sources, resolve},
    table::{self, GENERATED, Row, SCOPE},
};
use anyhow::Result;
use std::path::Path;

/// Returns the table of the site in the folder `www`, as Rust source.
pub fn table(www: &Path) -> Result<String> {
    let sources = sources::read(www, |_, _| Ok(()))?;
    table::write(
        false,
        sources.iter().map(|(path, source)| {
            let minified =
                if path.ends_with(".js") { with_scoped_imports(path, &sources) } else { source.clone() };
            Ok(Row { path, source, minified, in_folder: Some(source.clone()), imports: Vec::new() })
        }),
    )
}

/// Names each imported module as the single file's import map does. There is no parser here, so whatever stands between
/// two double quotes and is the relative path of a module counts as an import.
fn with_scoped_imports(path: &str, sources: &Sources) -> String {
    let is_module = |target: &String| {
        target.ends_with(".js") && (sources.contains_key(target) || GENERATED.contains(&target.as_str()))
    };
    let scoped = |piece: &str| match resolve(path, piece).ok().filter(is_module) {
        Some(target) => format!("{SCOPE}{target}"),
        None => piece.to_owned(),
    };
    sources[path].split('"').map(scoped).collect::<Vec<_>>().join("\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_scoped_and_other_strings_are_not() {
        let source =
            r#"import { a } from "./b.js"; import("../files.js"); f('"', "./", "./c.js", "./b.js");"#;
        let sources = Sources::from([("hud/a.js".into(), source.into()), ("hud/b.js".into(), String::new())]);
        assert_eq!(
            with_scoped_imports("hud/a.js", &sources),
            r#"import { a } from "warpback/hud/b.js"; import("warpback/files.js"); f('"', "./", "./c.js", "warpback/hud/b.js");"#
        );
    }
}

//! Minifies the site in `www/`, and writes it out as the table that `src/site/modules.rs` embeds.

use anyhow::{Context, Result, bail, ensure};
use std::{
    env, fs,
    path::{Path, PathBuf},
};
use warpback_build::minify;

const WWW: &str = "../www";
/// The one module that is not in `www/`, because the relay writes it for each form of the site.
const GENERATED: &str = "files.js";
/// What the single file's import map puts before each module's path.
const SCOPE: &str = "warpback/";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={WWW}");
    let paths = list("")?;
    let files = paths.iter().map(|path| describe(path, &paths)).collect::<Result<String>>()?;
    let table = format!(
        "const GENERATED: &str = {GENERATED:?};\npub const SCOPE: &str = {SCOPE:?};\nstatic WWW: &[File] = &[\n{files}];\n"
    );
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    Ok(fs::write(out.join("www.rs"), table)?)
}

/// Lists the files under `folder` at any depth, in order, by their paths from the root of `www/`.
fn list(folder: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in
        fs::read_dir(Path::new(WWW).join(folder)).with_context(|| format!("cannot list www/{folder}"))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Editors and file managers leave hidden files about.
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            paths.extend(list(&format!("{folder}{name}/"))?);
        } else {
            paths.push(format!("{folder}{name}"));
        }
    }
    paths.sort();
    Ok(paths)
}

/// Returns the file's row of the table, as Rust source.
fn describe(path: &str, paths: &[String]) -> Result<String> {
    let name = format!("www/{path}");
    let source =
        fs::read_to_string(Path::new(WWW).join(path)).with_context(|| format!("cannot read {name}"))?;
    let mut imports = Vec::new();
    let mut scoped = None;
    let minified = if path.ends_with(".js") {
        scoped = Some(minify::script(&name, &source, |import| {
            let target = resolve(path, import.specifier)?;
            ensure!(target == GENERATED || paths.contains(&target), "there is no www/{target} to import");
            let specifier = format!("{SCOPE}{target}");
            if !import.is_dynamic {
                imports.push(target);
            }
            Ok(specifier)
        })?);
        minify::script(&name, &source, |import| Ok(import.specifier.to_owned()))?
    } else if path.ends_with(".css") {
        minify::stylesheet(&name, &source)?
    } else if path.ends_with(".html") {
        source.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    } else {
        source.clone()
    };
    Ok(format!(
        "File {{ path: {path:?}, source: {source:?}, minified: {minified:?}, scoped: {scoped:?}, imports: &{imports:?} }},\n"
    ))
}

/// Returns the path, from the root of `www/`, of what the module at `importer` calls `specifier`.
fn resolve(importer: &str, specifier: &str) -> Result<String> {
    ensure!(
        specifier.starts_with("./") || specifier.starts_with("../"),
        "{specifier:?} is not a relative import"
    );
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." if parts.is_empty() => bail!("{specifier:?} is outside www/"),
            ".." => parts.truncate(parts.len() - 1),
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

//! Minifies the site in `www/`, and writes it out as the table that `src/site/modules.rs` embeds.

use anyhow::{Context, Result, bail, ensure};
use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
};
use warpback_build::minify;

const WWW: &str = "../www";
/// The one module that is not in `www/`, because the relay writes it for each form of the site.
const GENERATED: &str = "files.js";
/// What the single file's import map puts before each module's path.
const SCOPE: &str = "warpback/";
/// In a folder, this module and all that it imports are served as one file. A first frame needs them all, and over
/// HTTP/1.1 every six requests cost a round trip.
const MERGED: &str = "element/visit.js";

/// The text of each file, by its path from the root of `www/`.
type Sources = BTreeMap<String, String>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={WWW}");
    let sources = list("")?.into_iter().map(read).collect::<Result<Sources>>()?;
    let mut merged = Vec::new();
    add_with_imports(MERGED, &sources, &mut Vec::new(), &mut merged)?;
    let files = sources.keys().map(|path| describe(path, &sources, &merged)).collect::<Result<String>>()?;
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

fn read(path: String) -> Result<(String, String)> {
    let source =
        fs::read_to_string(Path::new(WWW).join(&path)).with_context(|| format!("cannot read www/{path}"))?;
    Ok((path, source))
}

/// Minifies a script. `link` takes the path of each module that it imports, and returns the specifier to use.
/// Also returns the paths that it imports statically.
fn minify_script(
    path: &str,
    source: &str,
    sources: &Sources,
    link: impl Fn(&str) -> String,
) -> Result<(String, Vec<String>)> {
    let mut imports = Vec::new();
    let code = minify::script(&format!("www/{path}"), source, |import| {
        let target = resolve(path, import.specifier)?;
        ensure!(target == GENERATED || sources.contains_key(&target), "there is no www/{target} to import");
        let specifier = link(&target);
        if !import.is_dynamic {
            imports.push(target);
        }
        Ok(specifier)
    })?;
    Ok((code, imports))
}

/// Adds a module to `order`, after every module that it needs. `importers` are those that led to it.
fn add_with_imports(
    path: &str,
    sources: &Sources,
    importers: &mut Vec<String>,
    order: &mut Vec<String>,
) -> Result<()> {
    ensure!(!importers.iter().any(|it| it == path), "www/{path} imports itself, through {importers:?}");
    if path == GENERATED || order.iter().any(|it| it == path) {
        return Ok(());
    }
    importers.push(path.to_owned());
    for import in minify_script(path, &sources[path], sources, str::to_owned)?.1 {
        add_with_imports(&import, sources, importers, order)?;
    }
    order.extend(importers.pop());
    Ok(())
}

/// Returns a script as a folder serves it, and the paths that it then imports statically.
fn for_folder(path: &str, sources: &Sources, merged: &[String]) -> Result<(String, Vec<String>)> {
    let is_merged = |target: &str| merged.iter().any(|it| it == target);
    let served = |target: &str| if is_merged(target) { MERGED.to_owned() } else { target.to_owned() };
    let specifier = |target: &str| match path.matches('/').count() {
        0 => format!("./{}", served(target)),
        depth => format!("{}{}", "../".repeat(depth), served(target)),
    };
    let source = if path == MERGED {
        let modules: Vec<_> = merged.iter().map(|path| (path.as_str(), sources[path].as_str())).collect();
        &minify::merge(&modules, |importer, written| {
            let target = resolve(importer, written)?;
            Ok((!is_merged(&target)).then(|| specifier(&target)))
        })?
    } else {
        &sources[path]
    };
    let (code, imports) = minify_script(path, source, sources, specifier)?;
    Ok((code, imports.iter().map(|target| served(target)).collect()))
}

/// Returns the file's row of the table, as Rust source.
fn describe(path: &str, sources: &Sources, merged: &[String]) -> Result<String> {
    let source = &sources[path];
    let mut imports = Vec::new();
    let minified = if path.ends_with(".js") {
        minify_script(path, source, sources, |target| format!("{SCOPE}{target}"))?.0
    } else if path.ends_with(".css") {
        minify::stylesheet(&format!("www/{path}"), source)?
    } else if path.ends_with(".html") {
        source.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    } else {
        source.clone()
    };
    let in_folder = if !path.ends_with(".js") {
        Some(minified.clone())
    } else if path == MERGED || !merged.iter().any(|it| it == path) {
        let code;
        (code, imports) = for_folder(path, sources, merged)?;
        Some(code)
    } else {
        None
    };
    Ok(format!(
        "File {{ path: {path:?}, source: {source:?}, minified: {minified:?}, in_folder: {in_folder:?}, imports: &{imports:?} }},\n"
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

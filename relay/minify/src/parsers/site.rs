//! Minifies the site in `www/`, and writes it out as the table that `src/site/modules.rs` embeds.

use anyhow::{Context, Result, bail, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::{Path, PathBuf},
};
use warpback_build::minify;

const WWW: &str = "../www";
/// The modules that are not in `www/`, because the relay writes them from its list of games.
const GENERATED: [&str; 3] = ["files.js", "posters.js", "room-options.js"];
/// What the single file's import map puts before each module's path.
const SCOPE: &str = "warpback/";
/// In a folder, each of these modules is served as one file with all that it imports, but for what an earlier one has.
/// A first frame needs them all, one file compresses better than many, and over HTTP/1.1 every six requests cost a round trip.
const MERGED: [&str; 2] = ["warpback.js", "arcade/arcade.js"];

/// The text of each file, by its path from the root of `www/`.
type Sources = BTreeMap<String, String>;

/// The modules that a folder serves merged, in the order in which they must run, each with the one of `MERGED` that holds it.
type Merged = Vec<(String, &'static str)>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={WWW}");
    let mut sources = list("")?.into_iter().map(read).collect::<Result<Sources>>()?;
    inline_stylesheets(&mut sources)?;
    let mut merged = Vec::new();
    for root in MERGED {
        add_with_imports(root, root, &sources, &mut Vec::new(), &mut merged)?;
    }
    let files = sources.keys().map(|path| describe(path, &sources, &merged)).collect::<Result<String>>()?;
    let table = format!(
        "const GENERATED: [&str; 3] = {GENERATED:?};\npub const SCOPE: &str = {SCOPE:?};\nstatic WWW: &[File] = &[\n{files}];\n"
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

/// Replaces each line `@import "PATH";` of a stylesheet with that file, which then does not ship by itself. This is done
/// for every form of the site, because neither a `data:` address nor a bundler's copy can find its neighbours.
fn inline_stylesheets(sources: &mut Sources) -> Result<()> {
    let imported = |line: &str| Some(line.strip_prefix("@import \"")?.strip_suffix("\";")?.to_owned());
    let mut importers = sources.clone();
    importers
        .retain(|path, text| path.ends_with(".css") && text.lines().any(|line| imported(line).is_some()));
    for (path, text) in &importers {
        let mut whole = String::new();
        for line in text.lines() {
            let Some(specifier) = imported(line) else {
                whole += &format!("{line}\n");
                continue;
            };
            let part = resolve(path, &specifier)?;
            ensure!(!importers.contains_key(&part), "www/{part} is imported, so it cannot import");
            let source =
                sources.remove(&part).with_context(|| format!("www/{path} cannot import www/{part}"))?;
            // A syntax error is reported here, with the file and the line that it was written in.
            minify::stylesheet(&format!("www/{part}"), &source)?;
            whole += &source;
        }
        sources.insert(path.clone(), whole);
    }
    Ok(())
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
        let exists = GENERATED.contains(&target.as_str()) || sources.contains_key(&target);
        ensure!(exists, "there is no www/{target} to import");
        let specifier = link(&target);
        if !import.is_dynamic {
            imports.push(target);
        }
        Ok(specifier)
    })?;
    Ok((code, imports))
}

/// Adds a module to `order` as a part of `root`, after every module that it needs. `importers` are those that led to it.
fn add_with_imports(
    path: &str,
    root: &'static str,
    sources: &Sources,
    importers: &mut Vec<String>,
    order: &mut Merged,
) -> Result<()> {
    ensure!(!importers.iter().any(|it| it == path), "www/{path} imports itself, through {importers:?}");
    if GENERATED.contains(&path) || order.iter().any(|(it, _)| it == path) {
        return Ok(());
    }
    importers.push(path.to_owned());
    for import in minify_script(path, &sources[path], sources, str::to_owned)?.1 {
        add_with_imports(&import, root, sources, importers, order)?;
    }
    order.extend(importers.pop().map(|path| (path, root)));
    Ok(())
}

/// Returns the path of the file in which a folder serves a module.
fn served_as<'a>(path: &'a str, merged: &Merged) -> &'a str {
    merged.iter().find(|(it, _)| it == path).map_or(path, |(_, root)| root)
}

/// Returns the names that other files import from the modules which are merged into `root`.
fn names_wanted_from(root: &str, sources: &Sources, merged: &Merged) -> Result<BTreeSet<String>> {
    let mut wanted = BTreeSet::new();
    let others = sources.iter().filter(|(path, _)| path.ends_with(".js") && served_as(path, merged) != root);
    for (path, source) in others {
        for (specifier, name) in minify::imported_names(source) {
            let target = resolve(path, &specifier)?;
            // The root keeps all of its own exports, so it can be imported in any way.
            if target != root && served_as(&target, merged) == root {
                let fault =
                    || format!("www/{path} must import from {specifier} by name, since that is merged");
                wanted.insert(name.with_context(fault)?);
            }
        }
    }
    Ok(wanted)
}

/// Returns a script as a folder serves it, and the paths that it then imports statically.
fn for_folder(path: &str, sources: &Sources, merged: &Merged) -> Result<(String, Vec<String>)> {
    let served = |target: &str| served_as(target, merged).to_owned();
    let specifier = |target: &str| match path.matches('/').count() {
        0 => format!("./{}", served(target)),
        depth => format!("{}{}", "../".repeat(depth), served(target)),
    };
    let source = if MERGED.contains(&path) {
        let parts = merged.iter().filter(|(_, root)| *root == path);
        let modules: Vec<_> = parts.map(|(part, _)| (part.as_str(), sources[part].as_str())).collect();
        &minify::merge(&modules, &names_wanted_from(path, sources, merged)?, |importer, written| {
            let target = resolve(importer, written)?;
            Ok((served(&target) != path).then(|| specifier(&target)))
        })?
    } else {
        &sources[path]
    };
    let (code, imports) = minify_script(path, source, sources, specifier)?;
    Ok((code, imports.iter().map(|target| served(target)).collect()))
}

/// Returns the file's row of the table, as Rust source.
fn describe(path: &str, sources: &Sources, merged: &Merged) -> Result<String> {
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
    } else if served_as(path, merged) == path {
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

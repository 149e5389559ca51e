//! Reads the files of `www/`.

use anyhow::{Context, Result, bail, ensure};
use std::{collections::BTreeMap, fs, path::Path};

/// The text of each file, by its path from the root of `www/`.
pub type Sources = BTreeMap<String, String>;

/// Reads every file. `check` is given the name and the text of each stylesheet that is put into another.
pub fn read(www: &Path, check: impl Fn(&str, &str) -> Result<()>) -> Result<Sources> {
    let mut sources = list(www, "")?.into_iter().map(|path| read_file(www, path)).collect::<Result<_>>()?;
    inline_stylesheets(&mut sources, check)?;
    Ok(sources)
}

/// Lists the files under `folder` at any depth, in order, by their paths from the root of `www/`.
fn list(www: &Path, folder: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(www.join(folder)).with_context(|| format!("cannot list www/{folder}"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Editors and file managers leave hidden files about.
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            paths.extend(list(www, &format!("{folder}{name}/"))?);
        } else {
            paths.push(format!("{folder}{name}"));
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_file(www: &Path, path: String) -> Result<(String, String)> {
    let source = fs::read_to_string(www.join(&path)).with_context(|| format!("cannot read www/{path}"))?;
    Ok((path, source))
}

/// Replaces each line `@import "PATH";` of a stylesheet with that file, which then does not ship by itself. This is done
/// for every form of the site, because neither a `data:` address nor a bundler's copy can find its neighbours.
fn inline_stylesheets(sources: &mut Sources, check: impl Fn(&str, &str) -> Result<()>) -> Result<()> {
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
            check(&format!("www/{part}"), &source)?;
            whole += &source;
        }
        sources.insert(path.clone(), whole);
    }
    Ok(())
}

/// Returns the path, from the root of `www/`, of what the module at `importer` calls `specifier`.
pub fn resolve(importer: &str, specifier: &str) -> Result<String> {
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

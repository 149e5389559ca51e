//! Each layer of the core and of the relay uses only the layers above it in the table that opens its `lib.rs`.
//!
//! The check reads tokens and not items, so it also sees unit tests, paths in expressions and the insides of macros.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::{
    fs,
    path::{Path, PathBuf},
};

#[test]
fn the_core_has_no_circle_of_layers() {
    assert_eq!(faults(Path::new("../../core/src")), [""; 0]);
}

#[test]
fn the_relay_has_no_circle_of_layers() {
    assert_eq!(faults(Path::new("../../relay/src")), [""; 0]);
}

#[test]
fn every_way_of_reaching_a_later_layer_is_caught() {
    let check = |low: &str| {
        let folder = tempfile::tempdir().unwrap();
        let map = "// | `first` | a |\n// | `low` | b |\n// | `high` | c |\nmod first; mod low; mod high;";
        fs::write(folder.path().join("lib.rs"), map).unwrap();
        fs::create_dir(folder.path().join("low")).unwrap();
        fs::write(folder.path().join("low/inner.rs"), low).unwrap();
        faults(folder.path())
    };
    for allowed in
        ["use crate::{first::{A, high}, low::B};", "use super::high;", "mod tests { use super::super::C; }"]
    {
        assert_eq!(check(allowed), [""; 0], "{allowed}");
    }
    for forbidden in [
        "use crate::high::A;",
        "use crate::{first::A, high::{B, C}};",
        "use crate::ReExported;",
        "use crate::*;",
        "use super::super::high::A;",
        "mod tests { use super::super::super::high; }",
        "fn f() { select! { x = crate::high::g() => {} } }",
    ] {
        assert_eq!(check(forbidden).len(), 1, "{forbidden}");
    }
}

/// Describes each use of a later layer, and each module that the table leaves out.
fn faults(source: &Path) -> Vec<String> {
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<&str> =
        root.lines().filter_map(|line| Some(line.strip_prefix("// | `")?.split_once('`')?.0)).collect();
    let mut faults = Vec::new();
    for item in syn::parse_file(&root).unwrap().items {
        if let syn::Item::Mod(module) = item
            && !layers.contains(&module.ident.to_string().as_str())
        {
            faults.push(format!("`{}` is not in the table of layers in lib.rs", module.ident));
        }
    }
    for (index, layer) in layers.iter().enumerate() {
        for file in files_of(&source.join(layer)) {
            let relative = file.strip_prefix(source).unwrap();
            let depth = relative.iter().count() - usize::from(relative.ends_with("mod.rs"));
            let tokens = fs::read_to_string(&file).unwrap().parse().unwrap();
            for name in names_taken_from_root(tokens, depth) {
                if !layers[..=index].contains(&name.as_str()) {
                    faults.push(format!(
                        "{} uses `crate::{name}`, which is not a layer above it",
                        relative.display()
                    ));
                }
            }
        }
    }
    faults
}

/// Lists the source files of a module, which is a file, a folder or both.
fn files_of(module: &Path) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(Some(module.with_extension("rs")).filter(|file| file.is_file()));
    for entry in fs::read_dir(module).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_of(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// Lists what follows each `crate::`, and each chain of `super::` that climbs to the root from this many modules down.
fn names_taken_from_root(tokens: TokenStream, depth: usize) -> Vec<String> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |index: usize, text: &str| tokens.get(index).is_some_and(|token| token.to_string() == text);
    let mut names = Vec::new();
    let mut climbed = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let is_module = index >= 2 && is(index - 2, "mod");
                names.extend(names_taken_from_root(group.stream(), depth + usize::from(is_module)));
            }
            TokenTree::Ident(word) if is(index + 1, ":") && is(index + 2, ":") => {
                climbed = if word == "super" { climbed + 1 } else { 0 };
                // `$crate` is in an exported macro, whose code belongs to the crate that calls it.
                let is_from_root = word == "crate" && !(index > 0 && is(index - 1, "$"));
                if is_from_root || climbed == depth {
                    names.extend(first_segments(&tokens[index + 3]));
                }
            }
            TokenTree::Punct(mark) if mark.as_char() == ':' => {}
            _ => climbed = 0,
        }
    }
    names
}

/// Gives `a` for `a`, and `a` and `c` for `{a::b, c}`.
fn first_segments(token: &TokenTree) -> Vec<String> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            let words: Vec<String> = group.stream().into_iter().map(|token| token.to_string()).collect();
            words.split(|word| word == ",").filter_map(|path| path.first().cloned()).collect()
        }
        other => vec![other.to_string()],
    }
}

//! Runs wasm-bindgen to make the wasm and the script that a page loads, and strips what the page does not use.

use crate::reorder::sort_functions;
use anyhow::{Context, Result};
use std::{fs, path::Path};
use walrus::{Module, ModuleConfig};
use wasm_bindgen_cli_support::{Bindgen, Output};

/// Where wasm-bindgen's own loaders start in its script. Its version is pinned, so the script keeps this shape.
const LOADERS: &str = "async function __wbg_load(";
/// The loader that replaces them. It takes the wasm's bytes, which the page fetches itself, and the library of the
/// game's pictures and sounds, which `web/src/media/mod.rs` calls `media`.
const LOADER: &str = "let media;
export default async function (bytes, library) {
media = library;
const { instance, module } = await WebAssembly.instantiate(bytes, __wbg_get_imports());
__wbg_finalize_init(instance, module);
}
";

/// Every export of the class `ReplayViewer`, which `export!` defines, has this in its name.
const VIEWER: &str = "replayviewer_";

/// Writes two modules into `out`, each as a script and a wasm file. `NAME_viewer` is all that was `built`. `NAME` lacks
/// the replay viewer, so that nobody downloads that just to play. Returns the names of the latter's exports.
pub fn generate(built: &Path, name: &str, out: &Path) -> Result<Vec<String>> {
    let config = parser();
    let bytes = fs::read(built)?;
    let mut module = config.parse(&bytes)?;
    let of_viewer = module.exports.iter().filter(|export| export.name.contains(VIEWER));
    let of_viewer: Vec<_> = of_viewer.map(|export| export.id()).collect();
    let viewer = format!("{name}_viewer");
    if of_viewer.is_empty() {
        fs::write(out.join(format!("{viewer}.js")), "")?;
        fs::write(out.join(format!("{viewer}_bg.wasm")), "")?;
    } else {
        bind(config.parse(&bytes)?, &viewer, out)?;
    }
    // wasm-bindgen then drops whatever only these exports have led to.
    of_viewer.into_iter().for_each(|export| module.exports.delete(export));
    bind(module, name, out)
}

/// Writes the same files as [`generate`] with the least work. Nothing is made smaller, and the two modules are the same.
pub fn generate_quickly(built: &Path, name: &str, out: &Path) -> Result<Vec<String>> {
    let (mut output, script) = run_bindgen(parser().parse(&fs::read(built)?)?, name)?;
    let wasm = output.wasm_mut().emit_wasm();
    for name in [name, &format!("{name}_viewer")] {
        fs::write(out.join(format!("{name}.js")), &script)?;
        fs::write(out.join(format!("{name}_bg.wasm")), &wasm)?;
    }
    Ok(output.wasm().exports.iter().map(|export| export.name.clone()).collect())
}

/// Writes `NAME.js` and `NAME_bg.wasm` into `out`, and returns the names that the wasm's exports had.
fn bind(module: Module, name: &str, out: &Path) -> Result<Vec<String>> {
    let (mut output, mut script) = run_bindgen(module, name)?;
    // Imports get short names, because each original has a hash in it, which does not compress and is in both files.
    for (number, import) in output.wasm_mut().imports.iter_mut().enumerate() {
        let (key, short) = (format!("{}: function", import.name), format!("_{number}"));
        if script.contains(&key) {
            script = script.replace(&key, &format!("{short}: function"));
            import.name = short;
        }
    }
    // Exports get short names too, because only the script calls them. A debugger looks for `memory` by its name.
    let exports = output.wasm().exports.iter().map(|export| export.name.clone()).collect();
    for (number, export) in output.wasm_mut().exports.iter_mut().enumerate() {
        let (call, short) = (format!("wasm.{}", export.name), format!("_{number}"));
        if export.name != "memory" && script.contains(&call) {
            script = replace_name(&script, &call, &format!("wasm.{short}"));
            export.name = short;
        }
    }
    // Only a linker reads this section.
    output.wasm_mut().customs.remove_raw("target_features");
    output.emit(out)?;
    let wasm = out.join(format!("{name}_bg.wasm"));
    fs::write(&wasm, sort_functions(&fs::read(&wasm)?)?)?;
    let file = out.join(format!("{name}.js"));
    fs::write(&file, script)?;
    warpback_minify::script(&file)?;
    Ok(exports)
}

/// Returns wasm-bindgen's output, and its script with our loader.
fn run_bindgen(module: Module, name: &str) -> Result<(Output, String)> {
    let mut bindgen = Bindgen::new();
    bindgen.input_module(name, module).out_name(name).web(true)?;
    bindgen.typescript(false).remove_name_section(true).remove_producers_section(true);
    let output = bindgen.generate_output()?;
    let (body, _) = output.js().split_once(LOADERS).context("the generated script has no loader")?;
    let script = format!("{body}{LOADER}");
    Ok((output, script))
}

fn parser() -> ModuleConfig {
    let mut config = ModuleConfig::new();
    config.strict_validate(false).generate_name_section(false).generate_producers_section(false);
    config
}

/// Replaces `name` wherever it is not just the start of a longer name.
fn replace_name(script: &str, name: &str, replacement: &str) -> String {
    let mut pieces = script.split(name);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_longer = piece.starts_with(|next: char| next == '_' || next.is_ascii_alphanumeric());
        replaced += if is_longer { name } else { replacement };
        replaced += piece;
    }
    replaced
}

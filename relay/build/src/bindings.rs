//! Runs wasm-bindgen to make the wasm and the script that a page loads, and strips what the page does not use.

use crate::minify;
use anyhow::{Context, Result};
use std::{fs, path::Path};
use wasm_bindgen_cli_support::Bindgen;

/// Where wasm-bindgen's own loaders start in its script. Its version is pinned, so the script keeps this shape.
const LOADERS: &str = "async function __wbg_load(";
/// The loader that replaces them. It takes the wasm's bytes, which the page fetches itself.
const LOADER: &str = "export default async function (bytes) {
const { instance, module } = await WebAssembly.instantiate(bytes, __wbg_get_imports());
__wbg_finalize_init(instance, module);
}
";

/// Writes `NAME.js` and `NAME_bg.wasm` into `out`, and returns the names of the wasm's exports.
pub fn generate(built: &Path, name: &str, out: &Path) -> Result<Vec<String>> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(built).out_name(name).web(true)?;
    bindgen.typescript(false).remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output()?;
    let (body, _) = output.js().split_once(LOADERS).context("the generated script has no loader")?;
    let mut script = format!("{body}{LOADER}");
    // Imports get short names, because each original has a hash in it, which does not compress and is in both files.
    for (number, import) in output.wasm_mut().imports.iter_mut().enumerate() {
        let (key, short) = (format!("{}: function", import.name), format!("_{number}"));
        if script.contains(&key) {
            script = script.replace(&key, &format!("{short}: function"));
            import.name = short;
        }
    }
    output.emit(out)?;
    let file = format!("{name}.js");
    let minified = minify::script(&file, &script, |import| Ok(import.specifier.to_owned()))?;
    fs::write(out.join(file), minified)?;
    Ok(output.wasm().exports.iter().map(|export| export.name.clone()).collect())
}

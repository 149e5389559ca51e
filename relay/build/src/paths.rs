//! Keeps the builder's folders out of the wasm, which holds the path of every line that can panic.

use crate::run;
use anyhow::{Context, Result};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Returns the flags that make rustc write a neutral name for each folder that sources can come from.
///
/// The author's own files stay relative to their workspace, so a panic still names a file that they can open.
pub fn remap_flags(target_folder: &Path) -> Result<Vec<String>> {
    let home = env::home_dir();
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(home.as_ref()?.join(".cargo")));
    let kit = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);

    let mut names = Vec::new();
    names.extend(home.map(|folder| (folder, "home")));
    names.extend(kit.map(|folder| (folder.to_owned(), "warpback")));
    // Cargo names a workspace's files by relative paths, except for crates that `.cargo` has it vendor. The
    // flag is left out otherwise, or projects that share a target folder would rebuild each other's wasm.
    let workspace = workspace()?;
    if workspace.join(".cargo").exists() {
        names.push((workspace, ""));
    }
    names.push((target_folder.to_owned(), "target"));
    names.push((sysroot()?, "rust"));
    if let Some(cargo_home) = cargo_home {
        // Each registry's folder is named after its host, which may be a private mirror.
        let registries = fs::read_dir(cargo_home.join("registry").join("src")).into_iter().flatten();
        names.extend(registries.flatten().map(|registry| (registry.path(), "crates")));
        names.push((cargo_home.join("git").join("checkouts"), "git"));
    }

    // Of the flags that match a path, rustc takes the last. So a folder must come after any that holds it.
    names.sort_by(|(one, _), (other, _)| one.cmp(other));
    let flag = |(folder, name): &(PathBuf, &str)| format!("--remap-path-prefix={}={name}", folder.display());
    Ok(names.iter().map(flag).collect())
}

fn workspace() -> Result<PathBuf> {
    let cargo = env::var_os("CARGO").context("CARGO is not set")?;
    let manifest =
        run(Command::new(cargo).args(["locate-project", "--workspace", "--message-format=plain"]))?;
    Ok(Path::new(manifest.trim()).parent().context("cargo named no workspace")?.to_owned())
}

/// Returns rustc's sysroot. If the standard library's sources are installed, rustc names them by their path under it.
fn sysroot() -> Result<PathBuf> {
    let rustc = env::var_os("RUSTC").context("RUSTC is not set")?;
    Ok(run(Command::new(rustc).args(["--print", "sysroot"]))?.trim().into())
}

//! Builds the minifier in the kit's own workspace, and runs it.

use anyhow::{Context, Result, ensure};
use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

/// It runs for a moment, so the quickest build of it is the best.
const PROFILE: [&str; 3] = ["opt-level=0", "debug=false", "incremental=false"];
/// Variables that cargo sets for a build script, but which are meant for the outer build alone.
const OUTER_ONLY: [&str; 4] =
    ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS"];

pub fn run(job: &str, from: &Path, to: &Path) -> Result<()> {
    let variable = |name| env::var_os(name).with_context(|| format!("{name} is not set"));
    // The outer cargo holds the lock on its own folder. OUT_DIR is <target>/<profile>/build/<crate>/out.
    let out = PathBuf::from(variable("OUT_DIR")?);
    let folder = out.ancestors().nth(4).unwrap_or(&out).join("warpback-minify");
    let mut cargo = Command::new(variable("CARGO")?);
    cargo.args(["run", "--locked", "--features", "linked", "--manifest-path"]);
    cargo.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml")).arg("--target-dir").arg(folder);
    // The outer build may be for another machine.
    cargo.arg("--target").arg(variable("HOST")?);
    for setting in PROFILE {
        cargo.args(["--config", &format!("profile.dev.{setting}")]);
    }
    for name in OUTER_ONLY {
        cargo.env_remove(name);
    }
    let output = cargo.args(["--", job]).args([from, to]).output().context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "the minifier failed; if cargo cannot fetch it from here, add the feature \"minify\" to warpback-relay:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

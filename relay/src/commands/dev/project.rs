//! The cargo workspace that this binary was built from, and the folder in which `dev` keeps its own files.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

/// `cargo run` sets these for the binary. Some build scripts watch them, and would have their crates built again.
const SET_BY_CARGO_RUN: [&str; 4] = ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR", "WARPBACK_BUILT_"];

pub struct Project {
    pub root: PathBuf,
    pub target: PathBuf,
    /// The binary that is running, where cargo has put it.
    pub binary: PathBuf,
    /// The arguments with which cargo builds that.
    pub selection: Vec<String>,
    folder: PathBuf,
    _lock: File,
}

#[derive(Deserialize)]
struct Metadata {
    workspace_root: PathBuf,
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Project {
    pub fn find() -> Result<Self> {
        let binary = env::current_exe()?;
        let name = binary.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let places = [env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from), env::current_dir().ok()];
        let mut places = places.into_iter().flatten().chain(binary.parent().map(Path::to_owned));
        let (metadata, package) =
            places.find_map(|place| workspace_with(&name, &place)).with_context(|| {
                format!(
                    "dev needs cargo and the sources of {name}; run `cargo run -- dev` in the game's folder"
                )
            })?;
        let mut selection = vec!["--package".into(), package, "--bin".into(), name.clone()];
        if binary.parent().is_some_and(|folder| folder.ends_with("release")) {
            selection.push("--release".into());
        }

        let folder = metadata.target_directory.join("warpback-dev").join(&name);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock().map_err(|_| anyhow!("dev is running already for {name}; stop that one first"))?;
        fs::remove_dir_all(folder.join("builds")).ok();
        fs::create_dir_all(folder.join("builds"))?;
        let (root, target) =
            (metadata.workspace_root.canonicalize()?, metadata.target_directory.canonicalize()?);
        Ok(Self { root, target, binary, selection, folder, _lock: lock })
    }

    pub fn data(&self) -> PathBuf {
        self.folder.join("data")
    }

    /// Keeps a binary where the next build will not replace it, so that it can be started again.
    pub fn keep(&self, binary: &Path, number: u32) -> Result<PathBuf> {
        let kept = self.folder.join("builds").join(format!("relay-{number}{}", env::consts::EXE_SUFFIX));
        // Windows will not let cargo replace a file that is running under any of its names.
        if cfg!(windows) || fs::hard_link(binary, &kept).is_err() {
            fs::copy(binary, &kept).with_context(|| format!("cannot copy {}", binary.display()))?;
        }
        Ok(kept)
    }
}

/// Makes a command that runs cargo as it would be run from a shell in `folder`.
pub fn cargo_in(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(folder);
    for (name, _) in env::vars_os() {
        if SET_BY_CARGO_RUN.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Returns the workspace that `place` is in and the name of its package that has this binary, if there is one.
fn workspace_with(binary: &str, place: &Path) -> Option<(Metadata, String)> {
    let output = cargo_in(place).args(["metadata", "--no-deps", "--format-version=1"]).output().ok()?;
    let metadata: Metadata = serde_json::from_slice(&output.stdout).ok()?;
    let is_it = |target: &Target| target.name == binary && target.kind == ["bin"];
    let package = metadata.packages.iter().find(|package| package.targets.iter().any(is_it))?.name.clone();
    Some((metadata, package))
}

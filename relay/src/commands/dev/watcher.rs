//! Notices changes to the files that a build has read.
//!
//! It watches folders and not files, because many editors save by putting another file in the old one's place.

use anyhow::{Context, Result};
use notify::{Event, PathOp, RecommendedWatcher, Watcher as _};
use std::{
    collections::BTreeSet,
    fs, mem,
    path::{Path, PathBuf},
    time::Duration,
};
use tokio::{
    sync::mpsc::{UnboundedReceiver, unbounded_channel},
    time::{Instant, sleep_until},
};

/// One save may take several steps, and "save all" several files. Changes that come within this time count as one.
const GATHERING: Duration = Duration::from_millis(30);

pub struct Watcher {
    watcher: RecommendedWatcher,
    events: UnboundedReceiver<PathBuf>,
    root: PathBuf,
    target: PathBuf,
    /// The files, and for some build scripts the folders, that the last good build read.
    sources: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
    gathered: BTreeSet<PathBuf>,
    gathered_by: Instant,
}

impl Watcher {
    /// Watches the workspace at `root`, but for cargo's `target` folder. Both paths must be canonical.
    pub fn new(root: &Path, target: &Path) -> Result<Self> {
        let (sender, events) = unbounded_channel();
        let manifest = root.join("Cargo.toml");
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| match event {
            // The system has dropped some events, so anything may have changed.
            Ok(event) if event.need_rescan() => _ = sender.send(manifest.clone()),
            Ok(event) if !event.kind.is_access() => {
                event.paths.into_iter().for_each(|path| _ = sender.send(path))
            }
            _ => {}
        });
        let mut watcher = Self {
            watcher: watcher.context("cannot watch the sources")?,
            events,
            root: root.into(),
            target: target.into(),
            sources: BTreeSet::new(),
            watched: BTreeSet::new(),
            gathered: BTreeSet::new(),
            gathered_by: Instant::now(),
        };
        watcher.watch_folders();
        Ok(watcher)
    }

    /// Takes the sources from the list that cargo writes beside a binary, which is a Makefile rule.
    pub fn follow(&mut self, binary: &Path) {
        let Ok(rule) = fs::read_to_string(binary.with_extension("d")) else { return };
        let listed = rule.split_once(": ").unwrap_or_default().1.replace("\\ ", "\0");
        let paths = listed.split_ascii_whitespace().map(|path| self.root.join(path.replace('\0', " ")));
        // A file that is a link can change in two places.
        let places = |path: PathBuf| {
            let link =
                path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?)));
            [link, path.canonicalize().ok()]
        };
        self.sources =
            paths.flat_map(places).flatten().filter(|path| !path.starts_with(&self.target)).collect();
        self.watch_folders();
    }

    /// Whether a change to this path may change what is built.
    pub fn is_source(&self, path: &Path) -> bool {
        let is_in_listed_folder = !is_editors(path) && path.ancestors().any(|it| self.sources.contains(it));
        self.sources.contains(path) || is_in_listed_folder || path.ends_with("Cargo.toml")
    }

    /// Waits until something has changed, and returns the paths. No change is lost if the future is dropped.
    pub async fn changes(&mut self) -> BTreeSet<PathBuf> {
        loop {
            tokio::select! {
                biased;
                () = sleep_until(self.gathered_by), if !self.gathered.is_empty() => break,
                Some(path) = self.events.recv() => {
                    if self.gathered.is_empty() {
                        self.gathered_by = Instant::now() + GATHERING;
                    }
                    if !path.starts_with(&self.target) {
                        self.gathered.insert(path);
                    }
                }
                else => std::future::pending().await,
            }
        }
        let mut changed = mem::take(&mut self.gathered);
        // A folder that has been made or replaced, as by a change of branch, needs a new watch, and all in it is new.
        let folders = Vec::from_iter(
            changed.iter().filter(|path| path.is_dir() || self.watched.contains(*path)).cloned(),
        );
        if !folders.is_empty() {
            let is_inside = |path: &PathBuf| folders.iter().any(|folder| path.starts_with(folder));
            self.watched.retain(|path| !is_inside(path));
            changed.extend(self.sources.iter().filter(|path| is_inside(path)).cloned());
            self.watch_folders();
        }
        changed
    }

    /// Each folder has a watch of its own, because one on the whole workspace would include the target folder.
    fn watch_folders(&mut self) {
        let mut folders = BTreeSet::new();
        for tree in self.sources.iter().filter(|source| source.is_dir()).chain([&self.root]) {
            self.list_folders(tree, &mut folders);
        }
        folders.extend(self.sources.iter().filter_map(|source| source.parent()).map(Path::to_owned));
        folders.retain(|folder| folder.is_dir() && !self.watched.contains(folder));
        match self.watcher.update_paths(folders.iter().map(PathOp::watch_non_recursive).collect()) {
            Ok(()) => self.watched.extend(folders),
            Err(error) => eprintln!("warning: some changes will not be noticed: {error}"),
        }
    }

    fn list_folders(&self, folder: &Path, folders: &mut BTreeSet<PathBuf>) {
        folders.insert(folder.into());
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let is_made_by_tools = || {
                path == self.target || path.ends_with("node_modules") || path.join("CACHEDIR.TAG").exists()
            };
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_editors(&path) && !is_made_by_tools()
            {
                self.list_folders(&path, folders);
            }
        }
    }
}

/// Whether a path that no good build has read may be what a failed one was missing.
pub fn may_mend_build(path: &Path) -> bool {
    let is_asset = path.ancestors().any(|folder| folder.ends_with("assets"));
    !is_editors(path) && (is_asset || path.is_dir() || path.extension().is_some_and(|it| it == "rs"))
}

/// Whether a file is one of those that editors make while they work.
fn is_editors(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::timeout;

    /// Waits until a source has changed, and returns those that have, from the root.
    async fn changed_sources(watcher: &mut Watcher) -> Vec<PathBuf> {
        loop {
            let mut changes = timeout(Duration::from_secs(60), watcher.changes()).await.unwrap();
            changes.retain(|path| watcher.is_source(path));
            if !changes.is_empty() {
                return changes.iter().map(|path| path.strip_prefix(&watcher.root).unwrap().into()).collect();
            }
        }
    }

    #[tokio::test]
    async fn each_way_of_saving_is_noticed_and_other_files_are_not() {
        type Save = fn(&Path);
        let saves: [Save; 4] = [
            |src| fs::write(src.join("lib.rs"), "in place").unwrap(),
            |src| {
                fs::write(src.join("lib.rs.tmp"), "renamed over").unwrap();
                fs::rename(src.join("lib.rs.tmp"), src.join("lib.rs")).unwrap();
            },
            |src| {
                fs::rename(src.join("lib.rs"), src.join("lib.rs~")).unwrap();
                fs::write(src.join("lib.rs"), "after a backup").unwrap();
            },
            |src| {
                fs::rename(src, src.with_extension("old")).unwrap();
                fs::create_dir(src).unwrap();
                fs::write(src.join("lib.rs"), "in a new folder").unwrap();
            },
        ];
        for save in saves {
            let folder = tempfile::Builder::new().prefix("my game").tempdir().unwrap();
            let root = folder.path().canonicalize().unwrap();
            let (src, target) = (root.join("src"), root.join("target"));
            let listed = [src.join("lib.rs"), target.join("game.wasm")].map(|path| {
                fs::create_dir(path.parent().unwrap()).unwrap();
                fs::write(&path, "").unwrap();
                path.to_str().unwrap().replace(' ', "\\ ")
            });
            fs::write(target.join("game.d"), format!("game: {}\n", listed.join(" "))).unwrap();
            let mut watcher = Watcher::new(&root, &target).unwrap();
            watcher.follow(&target.join("game"));

            for other in [src.join(".lib.rs.swp"), src.join("4913"), target.join("game.wasm")] {
                fs::write(&other, "no source").unwrap();
                assert!(!watcher.is_source(&other) && !may_mend_build(&other));
            }
            save(&src);
            assert_eq!(changed_sources(&mut watcher).await, [Path::new("src/lib.rs")]);
            fs::write(src.join("lib.rs"), "once more").unwrap();
            assert_eq!(changed_sources(&mut watcher).await, [Path::new("src/lib.rs")]);
        }
    }
}

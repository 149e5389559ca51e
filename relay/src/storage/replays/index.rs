//! What is in the folder of replays, and how much of the disk it takes.

use super::folder::{self, ReplayName};
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

/// A disk gives a file whole blocks. Counting them also bounds how many files the quota allows.
const BLOCK_BYTES: u64 = 4096;

#[derive(Default)]
pub struct Index {
    replays: BTreeMap<String, Replay>,
    builds: BTreeMap<String, Build>,
    bytes: u64,
    /// How many replays have been added, which orders those of one second.
    added: u64,
}

struct Replay {
    name: ReplayName,
    bytes: u64,
    number: u64,
}

#[derive(Default)]
struct Build {
    /// It is 0 if the build is not on disk.
    bytes: u64,
    /// How many replays need it.
    users: usize,
}

impl Index {
    /// Reads the folder's listing, and deletes any build that no replay needs.
    pub fn read(path: &Path) -> io::Result<Self> {
        let (mut index, files) = (Self::default(), folder::files(path)?);
        for (file, bytes) in &files {
            ReplayName::parse(file).into_iter().for_each(|name| index.add(name, *bytes));
        }
        for (file, bytes) in &files {
            match folder::build_of_file(file) {
                Some(hash) if index.builds.contains_key(hash) => index.add_build(hash.into(), *bytes),
                Some(_) => _ = std::fs::remove_file(path.join(file)),
                None => {}
            }
        }
        Ok(index)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn name_of(&self, id: &str) -> Option<&ReplayName> {
        self.replays.get(id).map(|replay| &replay.name)
    }

    pub fn has_build(&self, hash: &str) -> bool {
        self.builds.get(hash).is_some_and(|build| build.bytes > 0)
    }

    pub fn add(&mut self, name: ReplayName, bytes: u64) {
        if self.replays.contains_key(&name.id) {
            return;
        }
        let bytes = bytes.next_multiple_of(BLOCK_BYTES);
        self.builds.entry(name.build.clone()).or_default().users += 1;
        self.bytes += bytes;
        self.added += 1;
        self.replays.insert(name.id.clone(), Replay { name, bytes, number: self.added });
    }

    pub fn add_build(&mut self, hash: String, bytes: u64) {
        let bytes = bytes.next_multiple_of(BLOCK_BYTES);
        self.bytes += bytes;
        self.bytes -= std::mem::replace(&mut self.builds.entry(hash).or_default().bytes, bytes);
    }

    /// Forgets a replay, and returns the files to delete: its own, and its build's if no other replay needs that.
    pub fn remove(&mut self, id: &str) -> Vec<String> {
        let Some(Replay { name, bytes, .. }) = self.replays.remove(id) else { return Vec::new() };
        let mut files = vec![name.file_name()];
        self.bytes -= bytes;
        if let Some(build) = self.builds.get_mut(&name.build) {
            build.users -= 1;
            if build.users == 0 {
                self.bytes -= build.bytes;
                self.builds.remove(&name.build);
                files.push(folder::build_file_name(&name.build));
            }
        }
        files
    }

    /// Lists the ids of all replays but the `spared`.
    pub fn oldest_first(&self, spared: &BTreeSet<&String>) -> Vec<String> {
        let mut replays: Vec<_> = self.replays.values().filter(|it| !spared.contains(&it.name.id)).collect();
        replays.sort_unstable_by_key(|replay| (replay.name.at, replay.number));
        replays.into_iter().map(|replay| replay.name.id.clone()).collect()
    }
}

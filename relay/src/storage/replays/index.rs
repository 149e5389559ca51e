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
    /// Each file, by the id in its name.
    files: BTreeMap<String, File>,
    /// For each replay, the id that its file is named after.
    homes: BTreeMap<String, String>,
    builds: BTreeMap<String, Build>,
    bytes: u64,
    /// How many files have been added, which orders those of one second.
    added: u64,
}

struct File {
    name: ReplayName,
    ids: Vec<String>,
    bytes: u64,
    number: u64,
}

#[derive(Default)]
struct Build {
    /// It is 0 if the build is not on disk.
    bytes: u64,
    /// How many files need it.
    users: usize,
}

impl Index {
    /// Reads the folder's listing, and deletes any build that no replay needs.
    pub fn read(path: &Path) -> io::Result<Self> {
        let (mut index, files) = (Self::default(), folder::files(path)?);
        for (file, bytes) in &files {
            if let Some(name) = ReplayName::parse(file) {
                let ids = name.read_ids(path);
                index.add(name, ids, *bytes);
            }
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

    /// Returns the file that has a replay.
    pub fn name_of(&self, id: &str) -> Option<&ReplayName> {
        self.files.get(self.homes.get(id)?).map(|file| &file.name)
    }

    pub fn has_build(&self, hash: &str) -> bool {
        self.builds.get(hash).is_some_and(|build| build.bytes > 0)
    }

    /// Adds a file, which has the replays of these `ids`.
    pub fn add(&mut self, name: ReplayName, ids: Vec<String>, bytes: u64) {
        if self.files.contains_key(&name.id) {
            return;
        }
        let bytes = bytes.next_multiple_of(BLOCK_BYTES);
        self.builds.entry(name.build.clone()).or_default().users += 1;
        self.bytes += bytes;
        self.added += 1;
        self.homes.extend(ids.iter().map(|id| (id.clone(), name.id.clone())));
        self.files.insert(name.id.clone(), File { name, ids, bytes, number: self.added });
    }

    pub fn add_build(&mut self, hash: String, bytes: u64) {
        let bytes = bytes.next_multiple_of(BLOCK_BYTES);
        self.bytes += bytes;
        self.bytes -= std::mem::replace(&mut self.builds.entry(hash).or_default().bytes, bytes);
    }

    /// Forgets the file that is named after `id`. Returns the files to delete: that, and its build's if no other needs it.
    pub fn remove(&mut self, id: &str) -> Vec<String> {
        let Some(File { name, ids, bytes, .. }) = self.files.remove(id) else { return Vec::new() };
        for id in &ids {
            self.homes.remove(id);
        }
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

    /// Lists the ids that the files are named after, but for the `spared`.
    pub fn oldest_first(&self, spared: &BTreeSet<&String>) -> Vec<String> {
        let mut files: Vec<_> = self.files.values().filter(|it| !spared.contains(&it.name.id)).collect();
        files.sort_unstable_by_key(|file| (file.name.at, file.number));
        files.into_iter().map(|file| file.name.id.clone()).collect()
    }
}

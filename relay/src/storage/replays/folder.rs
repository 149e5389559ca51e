//! The folder of replays. A replay's file is `TIME-ID-BUILD.warpreplay`, and a build's is `BUILD.html`. A
//! [bundle](super::bundle) is named after its first replay. So the folder needs no index, and a copy of it loses nothing.

use super::bundle;
use bytes::Bytes;
use std::{
    fs,
    io::{self, Write},
    path::Path,
};
use warpback_core::driver::{ReplayFile, ReplayHeader};

/// The folder's name in the data folder.
pub const FOLDER: &str = "replays";
const BUNDLE_EXTENSION: &str = "warpbundle";
/// A file has this name until it is whole. Only the writer's thread writes, so one name is enough.
const PARTIAL: &str = "partial";

/// What the name of a replay's or a bundle's file says.
#[derive(Clone)]
pub struct ReplayName {
    /// When it was recorded, in seconds since 1970.
    pub at: u64,
    pub id: String,
    pub build: String,
    pub is_bundle: bool,
}

impl ReplayName {
    pub fn new(id: String, header: &ReplayHeader) -> Self {
        let build = Some(&header.provenance.build).filter(|build| is_id(build)).cloned().unwrap_or_default();
        Self { at: header.provenance.at.max(0) as u64, id, build, is_bundle: false }
    }

    pub fn file_name(&self) -> String {
        let extension = if self.is_bundle { BUNDLE_EXTENSION } else { ReplayFile::EXTENSION };
        format!("{}-{}-{}.{extension}", self.at, self.id, self.build)
    }

    /// Lists the ids of the replays in this file.
    pub(super) fn read_ids(&self, folder: &Path) -> Vec<String> {
        if self.is_bundle { bundle::read_ids(&folder.join(self.file_name())) } else { vec![self.id.clone()] }
    }

    /// Reads one of the replays in this file.
    pub fn read(&self, folder: &Path, id: &str) -> io::Result<Bytes> {
        let file = Bytes::from(fs::read(folder.join(self.file_name()))?);
        let replay = if self.is_bundle { bundle::find(&file, id) } else { Some(&file[..]) };
        replay.map(|replay| file.slice_ref(replay)).ok_or(io::ErrorKind::InvalidData.into())
    }

    pub(super) fn parse(file_name: &str) -> Option<Self> {
        let mut parts = file_name.split(['-', '.']);
        let (at, id, build) = (parts.next()?.parse().ok()?, parts.next()?.into(), parts.next()?.into());
        let name = Self { at, id, build, is_bundle: parts.next()? == BUNDLE_EXTENSION };
        (is_id(&name.id) && name.file_name() == file_name).then_some(name)
    }
}

/// Whether a text has the shape of a replay's id or a build's hash: 128 bits in hexadecimal.
pub fn is_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub(super) fn build_file_name(hash: &str) -> String {
    format!("{hash}.html")
}

pub(super) fn build_of_file(file_name: &str) -> Option<&str> {
    file_name.strip_suffix(".html").filter(|hash| is_id(hash))
}

/// Lists the name and the size of each file. A folder that is not there has none.
pub(super) fn files(folder: &Path) -> io::Result<Vec<(String, u64)>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let describe =
        |file: fs::DirEntry| Some((file.file_name().into_string().ok()?, file.metadata().ok()?.len()));
    Ok(fs::read_dir(folder)?.flatten().filter_map(describe).collect())
}

/// Lists the id and the file of each replay in a folder, newest first.
pub fn list(folder: &Path) -> io::Result<Vec<(String, ReplayName)>> {
    let mut names: Vec<_> = files(folder)?.iter().filter_map(|(file, _)| ReplayName::parse(file)).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.at));
    let replays_in =
        |name: ReplayName| name.read_ids(folder).into_iter().rev().map(move |id| (id, name.clone()));
    Ok(names.into_iter().flat_map(replays_in).collect())
}

/// Writes a file so that it is never seen in part. Syncing costs a millisecond, so it is done only if it `must_last`.
pub(super) fn write(folder: &Path, name: &str, bytes: &[u8], must_last: bool) -> io::Result<()> {
    let partial = folder.join(PARTIAL);
    let attempt = || {
        let mut file = fs::File::create(&partial).or_else(|_| {
            // The data folder itself is not made again, since the relay's own file would not be in it.
            fs::create_dir(folder).ok();
            fs::File::create(&partial)
        })?;
        file.write_all(bytes)?;
        if must_last {
            file.sync_data()?;
        }
        fs::rename(&partial, folder.join(name))
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&partial)))
}

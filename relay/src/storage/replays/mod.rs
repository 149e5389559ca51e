//! The replays that a relay keeps, and the builds that run them. They are files in the data folder's `replays`.
//!
//! They are not in the SQLite file, for two reasons. Deleting a file gives its space back at once, even on a full disk.
//! And a relay checks all of that file when it starts, which replays would make slow.

mod bundle;
mod crashes;
mod folder;
mod index;

pub use crashes::leave_crash_report;
pub use folder::{FOLDER, ReplayName, is_id, list};

use super::leaderboards::Leaderboards;
use crate::{
    games::{GameEntry, ViewerBuild, hash_of_build},
    limits::Policy,
    system::{Live, WarningLimiter, lock, secret},
};
use bytes::Bytes;
use index::Index;
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};
use warpback_core::driver::ReplayFile;

/// Past this, no more replays are taken until the disk has caught up.
const MAX_WAITING_BYTES: usize = 32 << 20;
/// When the disk is full, replays give up this much at a time, and take no more for this long.
const DISK_RELIEF_BYTES: u64 = 256 << 10;
const DISK_RELIEF_TIME: Duration = Duration::from_secs(300);
/// How long a relay of a cluster waits before it asks again for a listed replay that nobody had, or that it has dropped.
const AFTER_MISSING: Duration = Duration::from_secs(60);
const AFTER_DROPPING: Duration = Duration::from_secs(3600);

pub struct Replays {
    folder: PathBuf,
    own_builds: Vec<ViewerBuild>,
    leaderboards: Leaderboards,
    policy: Live<Policy>,
    is_in_cluster: bool,
    warnings: WarningLimiter,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    index: Index,
    /// The replays that are not on disk yet, oldest first. They are served from here meanwhile.
    waiting: VecDeque<Waiting>,
    /// A limit below the quota, and when it ends. It is set when the disk is full, and spares the listed replays.
    ceiling: Option<(u64, Instant)>,
    /// The listed replays that other relays are not to be asked for until a later time.
    given_up: BTreeMap<String, Instant>,
}

#[derive(Clone)]
struct Waiting {
    name: ReplayName,
    bytes: Bytes,
    /// The page of its build, if that is neither this binary's nor on disk.
    build: Option<Bytes>,
    /// Whether a leaderboard names it, so that it must be as safe from a power cut as the entry is.
    is_ranked: bool,
}

impl Replays {
    pub(super) fn open(
        data: &Path,
        games: &[GameEntry],
        leaderboards: Leaderboards,
        policy: Live<Policy>,
        is_in_cluster: bool,
    ) -> Self {
        let folder = data.join(FOLDER);
        let index = Index::read(&folder).unwrap_or_else(|error| {
            tracing::error!("cannot read the replays in {}: {error}", folder.display());
            Index::default()
        });
        Self {
            folder,
            own_builds: games.iter().filter_map(|game| game.viewer.clone()).collect(),
            leaderboards,
            policy,
            is_in_cluster,
            warnings: WarningLimiter::default(),
            state: Mutex::new(State { index, ..State::default() }),
        }
    }

    /// Whether the host has given replays any space.
    pub fn are_wanted(&self) -> bool {
        self.policy.get().max_replay_bytes > 0
    }

    /// Keeps a room's replay, and returns its id, which nobody can guess. Returns `None` if too much is waiting.
    pub fn add(&self, file: &ReplayFile, is_ranked: bool) -> Option<String> {
        let (name, bytes) = (ReplayName::new(secret(), &file.header), file.encode());
        let id = name.id.clone();
        (bytes.len() <= ReplayFile::MAX_BYTES)
            .then(|| self.queue(Waiting { name, bytes: bytes.into(), build: None, is_ranked }))?
            .then_some(id)
    }

    /// Keeps a copy of another relay's listed replay, with the page of its build if this relay lacks that.
    pub fn add_copy(&self, name: ReplayName, bytes: Bytes, build: Option<Bytes>) {
        let build = build.filter(|page| hash_of_build(page) == name.build);
        self.queue(Waiting { name, bytes, build, is_ranked: true });
    }

    /// Returns a replay's file. This reads the disk.
    pub fn read(&self, id: &str) -> Option<Bytes> {
        let state = self.state();
        if let Some(waiting) = state.waiting.iter().find(|waiting| waiting.name.id == id) {
            return Some(waiting.bytes.clone());
        }
        let name = state.index.name_of(id)?.clone();
        drop(state);
        let read = name.read(&self.folder, id);
        // A host takes a replay down by deleting its file.
        if read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            self.remove(&name.id);
        }
        read.ok()
    }

    /// Returns a build's page. This reads the disk.
    pub fn read_build(&self, hash: &str) -> Option<Bytes> {
        if let Some(own) = self.own_build(hash) {
            return Some(own.page());
        }
        let path = is_id(hash).then(|| self.folder.join(folder::build_file_name(hash)))?;
        fs::read(path).ok().filter(|page| hash_of_build(page) == hash).map(Bytes::from)
    }

    pub fn has_build(&self, hash: &str) -> bool {
        self.own_build(hash).is_some() || self.state().index.has_build(hash)
    }

    /// Whether a leaderboard should offer this replay: this relay has it, or another may.
    pub fn is_offered(&self, id: &str) -> bool {
        let state = self.state();
        state.has(id) || self.is_in_cluster && !state.given_up.contains_key(id)
    }

    /// Lists the replays of shown entries that this relay should ask the others for, those of the most played lists first.
    pub fn wanted_copies(&self) -> Vec<String> {
        let mut listed = if self.are_wanted() { self.leaderboards.listed_replays() } else { Vec::new() };
        listed.reverse();
        let mut state = self.state();
        let still_listed = BTreeSet::from_iter(&listed);
        state.given_up.retain(|id, _| still_listed.contains(id));
        listed.retain(|id| {
            !state.has(id) && state.given_up.get(id).is_none_or(|until| *until <= Instant::now())
        });
        listed
    }

    /// Notes that no relay has a listed replay.
    pub fn note_missing(&self, id: String) {
        self.state().given_up.insert(id, Instant::now() + AFTER_MISSING);
    }

    /// Writes what is waiting, and then keeps to the quota. A replay that the disk will not take is lost.
    pub(super) fn write_waiting(&self) {
        while let Some((next, ids)) = self.next_file() {
            let mut written = self.write(&next, &ids);
            while written.as_ref().is_err_and(is_disk_full) && self.free_disk(next.is_ranked) {
                written = self.write(&next, &ids);
            }
            self.state().waiting.retain(|waiting| !ids.contains(&waiting.name.id));
            if let Err(error) = written
                && self.warnings.spend()
            {
                tracing::warn!("cannot keep a replay in {}: {error}", self.folder.display());
            }
        }
        let ceiling = self.state().ceiling.filter(|(_, until)| *until > Instant::now());
        if let Some((bytes, _)) = ceiling {
            self.trim(bytes, false);
        }
        self.trim(self.policy.get().max_replay_bytes, true);
    }

    /// Deletes some replays because the disk is full. Returns false if there were none to delete.
    pub(super) fn free_disk(&self, may_drop_listed: bool) -> bool {
        let before = self.state().index.bytes();
        self.trim(before.saturating_sub(DISK_RELIEF_BYTES), may_drop_listed);
        let mut state = self.state();
        let after = state.index.bytes();
        if after == before {
            return false;
        }
        state.ceiling = Some((after, Instant::now() + DISK_RELIEF_TIME));
        if self.warnings.spend() {
            tracing::warn!("the disk is full, so replays are being deleted to make room");
        }
        true
    }

    /// Deletes replays until they fit: first the oldest that no leaderboard shows, and then those of the least played lists.
    fn trim(&self, limit: u64, may_drop_listed: bool) {
        let is_over = |limit| self.state().index.bytes() > limit;
        if !is_over(limit) {
            return;
        }
        let listed = self.leaderboards.listed_replays();
        let unlisted = self.state().index.oldest_first(&BTreeSet::from_iter(&listed));
        // A little more goes than must, so that the lists are not gone through again for every new replay.
        for id in unlisted.iter().take_while(|_| is_over(limit - limit / 32)) {
            self.remove(id);
        }
        for id in listed.into_iter().take_while(|_| may_drop_listed && is_over(limit)) {
            self.remove(&id);
            if self.is_in_cluster {
                self.state().given_up.insert(id, Instant::now() + AFTER_DROPPING);
            }
        }
    }

    fn remove(&self, id: &str) {
        let files = self.state().index.remove(id);
        for file in files {
            fs::remove_file(self.folder.join(file)).ok();
        }
    }

    fn write(&self, Waiting { name, bytes, build, is_ranked }: &Waiting, ids: &[String]) -> io::Result<()> {
        let lacks_build = !self.state().index.has_build(&name.build);
        if lacks_build && let Some(page) = build.clone().or_else(|| Some(self.own_build(&name.build)?.page()))
        {
            folder::write(&self.folder, &folder::build_file_name(&name.build), &page, true)?;
            self.state().index.add_build(name.build.clone(), page.len() as u64);
        }
        folder::write(&self.folder, &name.file_name(), bytes, *is_ranked)?;
        self.state().index.add(name.clone(), ids.to_vec(), bytes.len() as u64);
        Ok(())
    }

    fn queue(&self, replay: Waiting) -> bool {
        let waiting = &mut self.state().waiting;
        let has_space = waiting.iter().map(|waiting| waiting.bytes.len()).sum::<usize>() < MAX_WAITING_BYTES;
        waiting.extend(has_space.then_some(replay));
        has_space
    }

    /// Returns the next file to write, with the ids of the replays in it: the oldest that waits, and those that can join it.
    fn next_file(&self) -> Option<(Waiting, Vec<String>)> {
        let state = self.state();
        let mut next = state.waiting.front()?.clone();
        let can_share = |it: &&Waiting| {
            !it.is_ranked && it.bytes.len() <= bundle::MAX_REPLAY_BYTES && it.name.build == next.name.build
        };
        let sharing = state.waiting.iter().filter(can_share).take(bundle::MAX_REPLAYS);
        let sharing: Vec<_> = sharing.map(|it| (it.name.id.as_str(), &it.bytes[..])).collect();
        if sharing.len() < bundle::MIN_REPLAYS || !can_share(&&next) {
            let id = next.name.id.clone();
            return Some((next, vec![id]));
        }
        (next.name.is_bundle, next.bytes) = (true, bundle::encode(&sharing).into());
        Some((next, sharing.iter().map(|(id, _)| id.to_string()).collect()))
    }

    fn own_build(&self, hash: &str) -> Option<&ViewerBuild> {
        self.own_builds.iter().find(|build| build.hash() == hash)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl State {
    fn has(&self, id: &str) -> bool {
        self.index.name_of(id).is_some() || self.waiting.iter().any(|waiting| waiting.name.id == id)
    }
}

fn is_disk_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

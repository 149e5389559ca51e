//! Finds a replay or a build on any relay of a cluster.
//!
//! A replay is kept by the relay whose room it was. Each relay also copies those of the entries that the leaderboards
//! show, so a record outlasts the relay on which it was set, and is in every relay's backup.

use super::{Admin, questions::Question};
use crate::storage::replays::{ReplayName, is_id};
use base64::prelude::*;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::{
    task::spawn_blocking,
    time::{sleep, timeout},
};
use warpback_core::driver::ReplayFile;

/// How many files this relay asks the others for at once, and how long a request waits for its turn.
pub const MAX_LOOKUPS: usize = 8;
const TURN_TIMEOUT: Duration = Duration::from_secs(3);
const COPY_INTERVAL: Duration = Duration::from_secs(2);
const COPIES_PER_ROUND: usize = 16;

/// A file of the folder of replays.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplayKey {
    /// The replay that has this id.
    Replay(String),
    /// The build that has this hash.
    Build(String),
}

/// Why a file was not found.
#[derive(PartialEq)]
pub enum NotFound {
    NobodyHasIt,
    /// A relay that may have it has not answered.
    Unanswered,
}

impl Admin {
    pub async fn find_replay_file(&self, key: ReplayKey) -> Result<Bytes, NotFound> {
        let (ReplayKey::Replay(id) | ReplayKey::Build(id)) = &key;
        if !is_id(id) {
            return Err(NotFound::NobodyHasIt);
        }
        if let Some(file) = self.read_own(key.clone()).await {
            return Ok(file);
        }
        let _turn =
            timeout(TURN_TIMEOUT, self.replay_lookups.acquire()).await.map_err(|_| NotFound::Unanswered)?;
        let answers = self.mail.ask_others(&json!(Question::File(key))).await;
        let file_in = |answer: &Value| BASE64_STANDARD.decode(answer["file"].as_str()?).ok();
        let silent = answers.iter().filter(|(_, answer)| answer.is_none()).count();
        match answers.iter().find_map(|(_, answer)| file_in(answer.as_ref()?)) {
            Some(file) => Ok(file.into()),
            // A relay that has no mailbox has no replays either.
            None if silent <= self.mail.count_without_mailbox() => Err(NotFound::NobodyHasIt),
            None => Err(NotFound::Unanswered),
        }
    }

    /// Answers another relay's question.
    pub(super) async fn offer_replay_file(&self, key: ReplayKey) -> Value {
        self.read_own(key).await.map_or(json!({}), |file| json!({ "file": BASE64_STANDARD.encode(file) }))
    }

    pub(super) async fn keep_copying_listed_replays(&self) {
        while self.relay().cluster.uses_redis() {
            sleep(COPY_INTERVAL).await;
            let replays = &self.relay().storage.replays;
            for id in replays.wanted_copies().into_iter().take(COPIES_PER_ROUND) {
                match self.copy(&id).await {
                    Err(NotFound::NobodyHasIt) => replays.note_missing(id),
                    Err(NotFound::Unanswered) => break,
                    Ok(()) => {}
                }
            }
        }
    }

    async fn copy(&self, id: &str) -> Result<(), NotFound> {
        let replays = &self.relay().storage.replays;
        let bytes = self.find_replay_file(ReplayKey::Replay(id.into())).await?;
        // A newer relay's format is left to the relays that can read it.
        let file = ReplayFile::decode(&bytes).map_err(|_| NotFound::NobodyHasIt)?;
        let name = ReplayName::new(id.into(), &file.header);
        let build = match replays.has_build(&name.build) {
            true => None,
            false => match self.find_replay_file(ReplayKey::Build(name.build.clone())).await {
                Err(NotFound::Unanswered) => return Err(NotFound::Unanswered),
                found => found.ok(),
            },
        };
        replays.add_copy(name, bytes, build);
        Ok(())
    }

    async fn read_own(&self, key: ReplayKey) -> Option<Bytes> {
        let replays = self.relay().storage.replays.clone();
        let read = spawn_blocking(move || match key {
            ReplayKey::Replay(id) => replays.read(&id),
            ReplayKey::Build(hash) => replays.read_build(&hash),
        });
        read.await.ok()?
    }
}

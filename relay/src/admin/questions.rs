//! The part of the admin's work that each relay must do for itself.

use super::{Admin, gathered::Gathered, looking::Search, replays::ReplayKey};
use crate::{
    cluster::url_of,
    identity::Scope,
    rooms::{
        matchmaking::is_world_elsewhere,
        orders::{Order, PageNotice, RoomView},
    },
    storage::{
        moderation::Target,
        worlds::{Rewound, WorldSaver},
    },
};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

/// A room that is still loading its world is not waited for. This is half of what one relay gives another.
const ROOM_TIMEOUT: Duration = Duration::from_secs(1);
pub const MAX_ACTIONS_LISTED: usize = 500;

/// Relays send these to each other as JSON. One that a relay does not know is answered with nothing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Load {
        minutes: u32,
    },
    Players(Search),
    Rooms(Search),
    Room {
        game: String,
        room: String,
    },
    Reports,
    Dismiss(String),
    Log,
    Worlds,
    Versions {
        game: String,
        room: String,
    },
    Restore {
        game: String,
        room: String,
        at: f64,
    },
    Kick(Target, Scope),
    Announce(String, Scope),
    End {
        game: String,
        room: String,
    },
    File(ReplayKey),
    /// There are new records in the registry, which should not wait for the next heartbeat.
    Sync,
}

impl Admin {
    pub(super) async fn ask_all(&self, question: Question) -> Gathered {
        let letter = json!(question);
        let (own, others) = tokio::join!(self.answer(question), self.mail.ask_others(&letter));
        let mut gathered = Gathered::default();
        gathered.add(url_of(&self.relay().cluster.me), own);
        for (relay, answer) in others {
            gathered.add(&relay, answer.unwrap_or_else(|| json!({ "unanswered": [relay] })));
        }
        gathered
    }

    pub(super) async fn answer_other_relay(&self, question: Value) -> Value {
        match serde_json::from_value(question) {
            Ok(question) => self.answer(question).await,
            Err(_) => json!({}),
        }
    }

    /// Describes this relay's rooms that are within the scope.
    pub(super) async fn view_rooms(&self, scope: &Scope, in_depth: bool) -> Vec<RoomView> {
        self.ask_rooms(scope, |answer| Order::Describe { in_depth, answer }).await
    }

    async fn answer(&self, question: Question) -> Value {
        let (relay, moderation) = (self.relay(), &self.relay().storage.moderation);
        match question {
            Question::Load { minutes } => {
                let ((clients, rooms), policy) = (self.count(), relay.policy.get());
                json!({ "relays": [{
                    "clients": clients, "rooms": rooms, "max_clients": policy.max_clients, "max_rooms": policy.max_rooms,
                    "problems": self.problems(), "load": self.load.last(minutes),
                }] })
            }
            Question::Players(search) => search.find_players(self.view_rooms(&search.scope(), false).await),
            Question::Rooms(search) => search.find_rooms(self.view_rooms(&search.scope(), false).await),
            Question::Room { game, room } => {
                match self.view_rooms(&Scope::of_room(&game, &room), true).await.pop() {
                    Some(RoomView { summary, present, left, chat }) => json!({
                        "game": summary.game, "room": summary.room, "players": present, "left": left, "chat": chat,
                    }),
                    None if relay.has_open_room(&game, &room) => {
                        json!({ "failure": "the room is too busy to answer" })
                    }
                    None => json!({}),
                }
            }
            Question::Reports => json!({ "reports": Vec::from_iter(moderation.reports().into_iter().rev()) }),
            Question::Dismiss(id) => {
                moderation.dismiss(&id).map_or(json!({}), |report| json!({ "dismissed": report }))
            }
            Question::Log => json!({ "log": moderation.last_actions(MAX_ACTIONS_LISTED) }),
            Question::Worlds => self.with_worlds(list_worlds).await,
            // A relay may store an unused copy of a world that another relay has.
            Question::Versions { ref game, ref room } | Question::Restore { ref game, ref room, .. }
                if is_world_elsewhere(relay, game, room).await =>
            {
                json!({})
            }
            Question::Versions { game, room } => {
                self.with_worlds(move |worlds| {
                    Ok(worlds
                        .versions(&game, &room)?
                        .map_or(json!({}), |versions| json!({ "versions": versions })))
                })
                .await
            }
            Question::Restore { game, room, at } => {
                // The last changes must be in the history, so that the restore can be undone in its turn.
                relay.storage.writer.flush().await;
                self.with_worlds(move |worlds| {
                    Ok(match worlds.rewind(&game, &room, at)? {
                        Rewound::To(at) => json!({ "at": at }),
                        Rewound::NothingToUndo => json!({ "at": null }),
                        Rewound::NoSuchWorld => json!({}),
                    })
                })
                .await
            }
            Question::Kick(target, scope) => {
                let closed = self.ask_rooms(&scope, |answer| Order::Kick(target.clone(), answer)).await;
                json!({ "closed": closed.iter().sum::<usize>() })
            }
            Question::Announce(text, scope) => {
                let message = PageNotice::Announcement { text: &text }.encode();
                let told = self.ask_rooms(&scope, |answer| Order::Broadcast(message.clone(), answer)).await;
                json!({ "told": told.iter().sum::<usize>() })
            }
            Question::End { game, room } => {
                relay.end_room(&game, &room).await;
                json!({})
            }
            Question::File(key) => self.offer_replay_file(key).await,
            Question::Sync => {
                relay.sync_records().await.ok();
                json!({})
            }
        }
    }

    async fn ask_rooms<T>(&self, scope: &Scope, order: impl Fn(oneshot::Sender<T>) -> Order) -> Vec<T> {
        let (relay, deadline, mut answers) = (self.relay(), Instant::now() + ROOM_TIMEOUT, Vec::new());
        relay.table.order_each(|key| {
            scope.includes(relay.games[key.game].name, &key.name).then(|| {
                let (sender, answer) = oneshot::channel();
                answers.push(timeout_at(deadline, answer));
                order(sender)
            })
        });
        join_all(answers).await.into_iter().flatten().flatten().collect()
    }

    async fn with_worlds(
        &self,
        work: impl FnOnce(&WorldSaver) -> anyhow::Result<Value> + Send + 'static,
    ) -> Value {
        let worlds = self.relay().storage.worlds.clone();
        let done =
            tokio::task::spawn_blocking(move || work(&worlds)).await.map_err(anyhow::Error::from).flatten();
        done.unwrap_or_else(
            |error| json!({ "failure": format!("the relay cannot use its data folder: {error}") }),
        )
    }
}

fn list_worlds(worlds: &WorldSaver) -> anyhow::Result<Value> {
    let lines = worlds.list()?.into_iter().map(|world| {
        json!({
            "game": world.game, "room": world.name, "read_only": world.read_only, "bytes": world.bytes,
            "changed_at": world.changed_at,
        })
    });
    Ok(json!({ "worlds": Vec::from_iter(lines) }))
}

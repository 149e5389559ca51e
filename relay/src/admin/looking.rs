//! What the host can find out.

use super::{
    Admin,
    error::{AdminError, Answer},
    questions::{MAX_ACTIONS_LISTED, Question},
};
use crate::{
    games::{GameEntry, describe_options},
    identity::Scope,
    rooms::orders::RoomView,
    storage::moderation::{Kind, Sanction},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::cmp::Reverse;
use unicode_normalization::UnicodeNormalization;

/// Which players or rooms are wanted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Search {
    game: Option<String>,
    room: Option<String>,
    q: Option<String>,
    limit: Option<usize>,
}

impl Search {
    pub(super) fn scope(&self) -> Scope {
        Scope { game: self.game.clone(), room: self.room.clone() }
    }

    /// Lists the people in these rooms who are wanted, the latest to arrive first.
    pub(super) fn find_players(&self, rooms: Vec<RoomView>) -> Value {
        let mut players: Vec<_> = rooms.into_iter().flat_map(|room| room.present).collect();
        players
            .retain(|it| self.matches(|| format!("{}\n{}\n{}\n{}", it.name, it.player, it.room, it.address)));
        players.sort_by_key(|player| Reverse(player.since));
        self.list("players", players)
    }

    pub(super) fn find_rooms(&self, rooms: Vec<RoomView>) -> Value {
        let mut rooms: Vec<_> = rooms.into_iter().map(|room| room.summary).collect();
        let opener = |address: Option<std::net::IpAddr>| address.map(|it| it.to_string()).unwrap_or_default();
        rooms.retain(|it| self.matches(|| format!("{}\n{}\n{}", it.game, it.room, opener(it.opened_by))));
        rooms.sort_by(|a, b| b.cpu.total_cmp(&a.cpu));
        self.list("rooms", rooms)
    }

    fn matches(&self, text: impl FnOnce() -> String) -> bool {
        let fold = |text: &str| text.trim().nfkc().collect::<String>().to_lowercase();
        self.q.as_deref().is_none_or(|wanted| fold(&text()).contains(&fold(wanted)))
    }

    fn list(&self, key: &str, items: Vec<impl Serialize>) -> Value {
        let shown = &items[..items.len().min(self.limit.unwrap_or(usize::MAX))];
        json!({ key: shown, "total": items.len() })
    }
}

impl Admin {
    pub async fn overview(&self, minutes: u32) -> Answer {
        let mut overview = self.ask_all(Question::Load { minutes }).await.into_json();
        overview["title"] = self.title.as_str().into();
        overview["games"] = self.relay().games.iter().map(describe_game).collect();
        Ok(overview)
    }

    pub async fn players(&self, search: Search) -> Answer {
        let search = self.check_search(search)?;
        Ok(self
            .ask_all(Question::Players(search.clone()))
            .await
            .top("players", "since", search.limit)
            .into_json())
    }

    pub async fn rooms(&self, search: Search) -> Answer {
        let search = self.check_search(search)?;
        Ok(self.ask_all(Question::Rooms(search.clone())).await.top("rooms", "cpu", search.limit).into_json())
    }

    pub async fn room(&self, scope: Scope) -> Answer {
        let (game, room) = self.check_room(scope)?;
        let found = self.ask_all(Question::Room { game, room }).await;
        Ok(found.with("room", AdminError::not_found("open room"))?.into_json())
    }

    pub async fn reports(&self) -> Answer {
        Ok(self.ask_all(Question::Reports).await.top("reports", "at", None).into_json())
    }

    pub async fn actions(&self) -> Answer {
        Ok(self.ask_all(Question::Log).await.top("log", "at", Some(MAX_ACTIONS_LISTED)).into_json())
    }

    pub async fn worlds(&self) -> Answer {
        let found = self.ask_all(Question::Worlds).await.with("worlds", AdminError::not_found("list"))?;
        Ok(found.top("worlds", "changed_at", None).into_json())
    }

    pub async fn versions(&self, scope: Scope) -> Answer {
        let (game, room) = self.check_room(scope)?;
        let found = self.ask_all(Question::Versions { game, room }).await;
        Ok(found.with("versions", AdminError::not_found("world"))?.into_json())
    }

    /// Lists the sanctions of these kinds that are in force, the newest first.
    pub fn sanctions(&self, kinds: &[Kind]) -> Vec<Sanction> {
        let sanctions =
            self.relay().storage.moderation.sanctions.in_force(|sanction| kinds.contains(&sanction.kind));
        sanctions.into_iter().rev().collect()
    }

    fn check_search(&self, search: Search) -> Result<Search, AdminError> {
        let Scope { game, room } = self.check_scope(search.scope())?;
        Ok(Search { game, room, ..search })
    }
}

fn describe_game(game: &GameEntry) -> Value {
    let levels = game.levels.as_ref().map(|levels| levels.listed()).unwrap_or_default();
    json!({
        "name": game.name,
        "seats": [game.seats.least(), game.seats.usual(), game.seats.most()],
        "turns": game.mode.is_turn_based,
        "options": describe_options(game.options),
        "worlds": game.has_worlds,
        "ranked": game.scoring.is_some(),
        "courses": Vec::from_iter(levels.iter().map(|level| &level.name)),
    })
}

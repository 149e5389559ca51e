//! Makes a room for a site's back end. It is then an ordinary room, which is parked whenever it is empty.

use super::{
    Admin,
    acting::check_player,
    error::{AdminError, Answer},
};
use crate::{
    games::GameEntry,
    identity::{Scope, Subject},
    limits::shares::TOO_MANY_ROOMS,
    limits::work::WorkShare,
    room_names::{is_public, new_code},
    rooms::{RoomKey, SiteRoom, matchmaking::claim_new_name},
    storage::moderation::{Action, Actor, Kind, LogEntry},
    system::secret,
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use warpback_core::{
    Level,
    driver::{Fault, LevelSpec, PlayerId, TURN_SECONDS, check_options},
};

const MAX_GUESTS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomRequest {
    game: String,
    room: Option<String>,
    seats: Option<u16>,
    turn_seconds: Option<u16>,
    options: Option<Options>,
    course: Option<String>,
    #[serde(default)]
    reversed: bool,
    players: Option<Vec<String>>,
    subjects: Option<Vec<Subject>>,
}

/// A room's options, as an object or as a query string.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give options as an object, or as a query string such as \"laps=5&bots=off\"")]
enum Options {
    Query(String),
    Values(BTreeMap<String, Value>),
}

impl Admin {
    pub async fn make_room(&self, actor: &Actor, request: RoomRequest) -> Answer {
        let index = self.find_game(&request.game)?;
        let (relay, game) = (self.relay(), &self.relay().games[index]);
        let (_, name) =
            self.check_room(Scope::of_room(game.name, &request.room.clone().unwrap_or_else(new_code)))?;
        if is_public(&name) {
            return Err(AdminError::Invalid("a name such as public-1 is kept for quick match".into()));
        }
        let world_key = secret();
        let site_room = SiteRoom {
            seats: request.seats(game)?,
            options: request.options(game)?,
            turn_seconds: request.turn_seconds(game)?,
            guests: request.guests()?,
            level: request.level(game).await?,
            world_key: world_key.clone(),
        };
        if !relay.table.takes_rooms() {
            return Err(failed(TOO_MANY_ROOMS));
        }
        if !relay.storage.moderation.sanctions.in_room(Kind::Closure, game.name, &name).is_empty() {
            return Err(AdminError::Conflict(format!("{name:?} is closed; lift that closure first")));
        }
        let key = RoomKey { game: index, name: name.clone() };
        let is_free = claim_new_name(relay, &key).await.map_err(failed)?;
        if !is_free || !self.router.make_site_room(key, site_room).await.map_err(failed)? {
            return Err(AdminError::Conflict(format!("there is a room called {name:?} already")));
        }
        self.log(LogEntry::new(actor, Action::MakeRoom, &Scope::of_room(game.name, &name)));
        let mut answer = json!({ "game": game.name, "room": name });
        if game.has_worlds {
            answer["key"] = world_key.into();
        }
        Ok(answer)
    }
}

impl RoomRequest {
    fn seats(&self, game: &GameEntry) -> Result<u16, AdminError> {
        let (granted, least, most) = (game.seats.grant(self.seats), game.seats.least(), game.seats.most());
        if self.seats.is_some_and(|seats| seats != granted) {
            return Err(AdminError::Invalid(format!(
                "a room of {} has from {least} to {most} seats",
                game.name
            )));
        }
        Ok(granted)
    }

    fn options(&self, game: &GameEntry) -> Result<String, AdminError> {
        let pair = |(key, value): (&String, &Value)| match value {
            Value::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        };
        let query = match &self.options {
            None => String::new(),
            Some(Options::Query(query)) => query.clone(),
            Some(Options::Values(values)) => Vec::from_iter(values.iter().map(pair)).join("&"),
        };
        check_options(game.options, &query).map_err(AdminError::Invalid)
    }

    fn turn_seconds(&self, game: &GameEntry) -> Result<Option<u8>, AdminError> {
        let Some(seconds) = self.turn_seconds else { return Ok(None) };
        if !game.mode.is_turn_based {
            return Err(AdminError::Invalid(format!(
                "{} has no turns, so it takes no turn_seconds",
                game.name
            )));
        }
        let (least, most) = TURN_SECONDS.into_inner();
        let seconds = u8::try_from(seconds).ok().filter(|seconds| TURN_SECONDS.contains(seconds));
        seconds.map(Some).ok_or(AdminError::Invalid(format!("give turn_seconds from {least} to {most}")))
    }

    fn guests(&self) -> Result<Option<Vec<PlayerId>>, AdminError> {
        if self.players.is_none() && self.subjects.is_none() {
            return Ok(None);
        }
        let by_id = self.players.iter().flatten().map(|id| check_player(id));
        let by_subject =
            self.subjects.iter().flatten().map(|subject| Ok(PlayerId::of_subject(&subject.text())));
        let guests: Vec<_> = by_id.chain(by_subject).collect::<Result<_, _>>()?;
        if !(1..=MAX_GUESTS).contains(&guests.len()) {
            return Err(AdminError::Invalid(format!(
                "list from 1 to {MAX_GUESTS} players and subjects, or leave both out"
            )));
        }
        Ok(Some(guests))
    }

    async fn level(&self, game: &GameEntry) -> Result<Option<Level>, AdminError> {
        if self.course.is_none() && !self.reversed {
            return Ok(None);
        }
        let levels = game.levels.as_ref().filter(|levels| levels.reverses || !self.reversed);
        let levels = levels.ok_or(AdminError::Invalid(format!("{} has no such courses", game.name)))?;
        let listed = levels.listed();
        let is_wanted = |spec: &&LevelSpec| {
            self.course.as_ref().is_none_or(|course| {
                spec.name.to_lowercase() == course.to_lowercase() || spec.id() == *course
            })
        };
        let spec = listed.iter().find(is_wanted).ok_or_else(|| {
            let names: Vec<_> = listed.iter().map(|spec| spec.name.as_str()).collect();
            AdminError::Invalid(format!("there is no such course; the courses are: {}", names.join(", ")))
        })?;
        levels
            .prepare_listed(LevelSpec { is_reversed: self.reversed, ..spec.clone() }, &WorkShare::default())
            .await
            .map(Some)
            .map_err(failed)
    }
}

fn failed(fault: Fault) -> AdminError {
    AdminError::Failed(fault.1.into())
}

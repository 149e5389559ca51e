//! What the host and the moderators can do. Each action is checked, carried out on every relay, and logged.

use super::{
    Admin,
    error::{AdminError, Answer},
    questions::Question,
};
use crate::{
    identity::Scope,
    limits::AddressRange,
    room_names::is_public,
    storage::moderation::{Action, Actor, Kind, LogEntry, Sanction, Target},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use warpback_core::driver::{PlayerId, TextCleaner};

const MAX_SECONDS: i64 = 10 * 366 * 24 * 3600;
const DEFAULT_CLOSURE_SECONDS: i64 = 300;
/// The most characters of an announcement or a reason.
const MAX_TEXT: usize = 300;

/// Who is to be kicked, banned or muted, or which room is to be closed.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SanctionRequest {
    pub player: Option<String>,
    pub address: Option<AddressRange>,
    pub seconds: Option<i64>,
    pub name: Option<String>,
    pub reason: Option<String>,
    pub game: Option<String>,
    pub room: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    pub game: String,
    pub room: String,
    pub at: f64,
}

/// A sanction that has just been imposed or lifted.
#[derive(Serialize)]
pub struct Applied {
    #[serde(flatten)]
    pub sanction: Sanction,
    /// The relays that may not know of it yet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unanswered: Vec<String>,
}

impl SanctionRequest {
    fn scope(&self) -> Scope {
        Scope { game: self.game.clone(), room: self.room.clone() }
    }

    fn target(&self) -> Result<Target, AdminError> {
        let player = self.player.as_deref().map(check_player).transpose()?.map(PlayerId::text);
        if player.is_none() && self.address.is_none() {
            return Err(AdminError::Invalid("give player, address or both".into()));
        }
        Ok(Target { player, address: self.address })
    }

    fn sanction(&self, kind: Kind, scope: Scope, actor: &Actor) -> Result<Sanction, AdminError> {
        let seconds = self.seconds.or((kind == Kind::Closure).then_some(DEFAULT_CLOSURE_SECONDS));
        let seconds = seconds.filter(|seconds| (1..=MAX_SECONDS).contains(seconds));
        let seconds = seconds.ok_or(AdminError::Invalid(format!("give seconds, from 1 to {MAX_SECONDS}")))?;
        let (name, reason) = (check_text("name", &self.name)?, check_text("reason", &self.reason)?);
        Ok(Sanction { name, reason, ..Sanction::new(kind, scope, &actor.by, seconds) })
    }
}

impl Admin {
    pub async fn kick(&self, actor: &Actor, request: SanctionRequest) -> Answer {
        let (target, scope) = (request.target()?, self.check_scope(request.scope())?);
        let (name, text) = (check_text("name", &request.name)?, check_text("reason", &request.reason)?);
        let Target { player, address } = target.clone();
        self.log(LogEntry { player, address, name, text, ..LogEntry::new(actor, Action::Kick, &scope) });
        Ok(self.ask_all(Question::Kick(target, scope)).await.into_json())
    }

    /// Bans or mutes someone.
    pub async fn punish(
        &self,
        actor: &Actor,
        kind: Kind,
        request: SanctionRequest,
    ) -> Result<Applied, AdminError> {
        let (target, scope) = (request.target()?, self.check_scope(request.scope())?);
        let sanction = Sanction { target, ..request.sanction(kind, scope, actor)? };
        self.impose(&sanction)?;
        self.log(entry_for(actor, if kind == Kind::Ban { Action::Ban } else { Action::Mute }, &sanction));
        Ok(Applied { sanction, unanswered: self.share_and_store().await })
    }

    /// Ends a room, and keeps it closed for a time. A public room only ends, since quick match would go on choosing its name.
    pub async fn close_room(&self, actor: &Actor, request: SanctionRequest) -> Result<Applied, AdminError> {
        let (game, room) = self.check_room(request.scope())?;
        let mut closure = request.sanction(Kind::Closure, Scope::of_room(&game, &room), actor)?;
        if is_public(&room) {
            closure.until = closure.at;
        } else {
            self.impose(&closure)?;
        }
        self.log(entry_for(actor, Action::Close, &closure));
        let (_, unanswered) =
            tokio::join!(self.ask_all(Question::End { game, room }), self.share_and_store());
        Ok(Applied { sanction: closure, unanswered })
    }

    pub async fn lift(
        &self,
        actor: &Actor,
        id: &str,
        may_lift: impl Fn(&Sanction) -> bool,
    ) -> Result<Applied, AdminError> {
        let lifted = self.relay().storage.moderation.sanctions.lift(id, may_lift);
        let lifted = lifted.ok_or(AdminError::not_found("sanction in force"))?;
        let action = match lifted.kind {
            Kind::Ban => Action::LiftBan,
            Kind::Mute => Action::LiftMute,
            Kind::Closure | Kind::Deletion => Action::LiftClosure,
        };
        self.log(LogEntry { seconds: None, ..entry_for(actor, action, &lifted) });
        Ok(Applied { sanction: lifted, unanswered: self.share_and_store().await })
    }

    pub async fn announce(&self, actor: &Actor, text: String, scope: Scope) -> Answer {
        let scope = self.check_scope(scope)?;
        let text = check_text("text", &Some(text))?.ok_or(AdminError::Invalid("the text is blank".into()))?;
        self.log(LogEntry { text: Some(text.clone()), ..LogEntry::new(actor, Action::Announce, &scope) });
        Ok(self.ask_all(Question::Announce(text, scope)).await.into_json())
    }

    pub async fn remove_scores(&self, actor: &Actor, player: &str, game: Option<String>) -> Answer {
        let (player, scope) = (check_player(player)?.text(), self.check_scope(Scope { game, room: None })?);
        // Another relay may have a score of theirs which has not reached this one yet.
        self.share_and_store().await;
        self.relay().sync_records().await.ok();
        let removed = self.relay().storage.leaderboards.remove_player(&player, scope.game.as_deref());
        let name = removed.first().cloned();
        self.log(LogEntry {
            player: Some(player),
            name,
            ..LogEntry::new(actor, Action::RemoveScores, &scope)
        });
        self.share_and_store().await;
        Ok(json!({ "removed": removed.len() }))
    }

    pub async fn dismiss_report(&self, actor: &Actor, id: &str) -> Answer {
        let answer = self
            .ask_all(Question::Dismiss(id.into()))
            .await
            .with("dismissed", AdminError::not_found("report"))?;
        let answer = answer.into_json();
        let text = |key: &str| answer["dismissed"][key].as_str().map(String::from);
        let entry =
            LogEntry::new(actor, Action::DismissReport, &Scope { game: text("game"), room: text("room") });
        self.log(LogEntry { player: text("player"), name: text("name"), ..entry });
        Ok(answer)
    }

    pub async fn restore(&self, actor: &Actor, Restore { game, room, at }: Restore) -> Answer {
        let (game, room) = self.check_room(Scope::of_room(&game, &room))?;
        let scope = Scope::of_room(&game, &room);
        let answer = self
            .ask_all(Question::Restore { game, room, at })
            .await
            .with("at", AdminError::not_found("world"))?;
        let to = answer.get("at").and_then(|at| at.as_f64());
        to.ok_or(AdminError::Conflict("the world has not changed since that time".into()))?;
        self.log(LogEntry { to, ..LogEntry::new(actor, Action::Restore, &scope) });
        Ok(answer.into_json())
    }

    pub fn watch(&self, actor: &Actor, scope: Scope) -> Answer {
        let (game, room) = self.check_room(scope)?;
        let tickets = self.authenticator.watch_tickets.as_ref().ok_or(AdminError::not_found("key"))?;
        let ticket = tickets.sign(&game, &room).map_err(|error| AdminError::Failed(error.to_string()))?;
        self.log(LogEntry::new(actor, Action::Watch, &Scope::of_room(&game, &room)));
        Ok(json!({ "ticket": ticket }))
    }

    pub(super) fn log(&self, entry: LogEntry) {
        self.relay().storage.moderation.log(entry);
    }

    fn impose(&self, sanction: &Sanction) -> Result<(), AdminError> {
        if self.relay().storage.moderation.sanctions.add(sanction.clone()) {
            Ok(())
        } else {
            Err(AdminError::Conflict("as many sanctions are in force as there may be; lift one".into()))
        }
    }

    /// Waits until a change is on the disk, and every relay that answers has it. Returns the URLs of the rest, which
    /// will find it in the registry.
    async fn share_and_store(&self) -> Vec<String> {
        let share = async {
            self.relay().sync_records().await.ok();
            self.mail.ask_others(&json!(Question::Sync)).await
        };
        let (answers, ()) = tokio::join!(share, self.relay().storage.writer.flush());
        answers.into_iter().filter(|(_, answer)| answer.is_none()).map(|(relay, _)| relay).collect()
    }
}

pub(super) fn check_player(id: &str) -> Result<PlayerId, AdminError> {
    PlayerId::parse(id.trim()).ok_or_else(|| {
        AdminError::Invalid(format!(
            "{id:?} is not a player's id, which is g- or t- and 24 hexadecimal digits"
        ))
    })
}

/// Cleans a text, and refuses one that is too long rather than cut it. A blank one is none.
pub(super) fn check_text(key: &str, typed: &Option<String>) -> Result<Option<String>, AdminError> {
    let clean = |length| TextCleaner::NATIVE.clean(typed.as_deref().unwrap_or_default(), length);
    // A cut that falls after a space drops the space too, so two more characters are needed to see that there are more.
    let text = clean(MAX_TEXT);
    if text != clean(MAX_TEXT + 2) {
        return Err(AdminError::Invalid(format!("{key} may have {MAX_TEXT} characters")));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

fn entry_for(actor: &Actor, action: Action, sanction: &Sanction) -> LogEntry {
    let Sanction { target: Target { player, address }, scope, name, reason, at, until, .. } =
        sanction.clone();
    LogEntry {
        player,
        address,
        name,
        text: reason,
        seconds: Some(until - at),
        ..LogEntry::new(actor, action, &scope)
    }
}

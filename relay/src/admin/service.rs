//! Answers what a page's script asks over its socket: anyone's report, a moderator's tools, and a world's history for its
//! owner. The room has established who is asking. `www/wasm.d.ts` has the types of these messages.

use super::{
    Admin,
    acting::{Restore, SanctionRequest, check_text},
    error::{AdminError, Answer},
};
use crate::{
    identity::Scope,
    limits::{AddressRateLimiter, Network},
    rooms::{
        ServiceRequest,
        orders::{OnlinePlayer, Order},
    },
    storage::moderation::{Actor, Kind, QuotedLine, Report, Sanction, new_id},
    system::unix_seconds,
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::atomic::Ordering;
use warpback_core::driver::Rate;

const REPORTS: Rate = Rate { burst: 10, interval_ms: 60_000.0 };
/// A restore rewrites a whole world, and interrupts everyone in it.
const RESTORES: Rate = Rate { burst: 5, interval_ms: 10_000.0 };
/// An answer must fit in a connection's queue.
const MAX_SANCTIONS_LISTED: usize = 50;

pub struct ServiceLimits {
    reports: AddressRateLimiter,
    restores: AddressRateLimiter,
}

impl Default for ServiceLimits {
    fn default() -> Self {
        Self { reports: AddressRateLimiter::new(REPORTS), restores: AddressRateLimiter::new(RESTORES) }
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum PageRequest {
    Report { player: String, reason: Option<String> },
    Versions,
    Restore { at: f64 },
    Ban(Penalty),
    Mute(Penalty),
    Sanctions,
    Lift { sanction: String },
    RemoveScores { player: String },
    Announce { text: String },
    CloseRoom,
}

#[derive(Deserialize)]
struct Penalty {
    player: String,
    seconds: i64,
    #[serde(default)]
    with_address: bool,
}

impl ServiceRequest {
    fn room(&self) -> Scope {
        Scope::of_room(&self.asker.game, &self.asker.room)
    }

    /// A moderator may lift what a moderator has imposed within their own ticket's game and room.
    fn may_lift(&self, sanction: &Sanction) -> bool {
        matches!(sanction.kind, Kind::Ban | Kind::Mute)
            && !sanction.is_by_host()
            && self.scope.covers(&sanction.scope)
    }
}

impl Admin {
    pub(super) async fn serve_page(&self, request: ServiceRequest) {
        let body: Value = serde_json::from_str(&request.text).unwrap_or_default();
        let Some(id) = body["id"].as_f64() else { return };
        let answer = match serde_json::from_value(body) {
            Ok(wanted) => self.carry_out(&request, wanted).await,
            Err(error) => Err(AdminError::Invalid(error.to_string())),
        };
        let mut reply = answer.unwrap_or_else(|error| json!({ "error": code_of(&error) }));
        reply["type"] = "reply".into();
        reply["id"] = id.into();
        self.relay().table.order(&request.key, Order::Tell(request.connection, reply.to_string()));
    }

    async fn carry_out(&self, request: &ServiceRequest, wanted: PageRequest) -> Answer {
        let ServiceRequest { asker, scope, .. } = request;
        let is_allowed = match wanted {
            PageRequest::Report { .. } => true,
            PageRequest::Versions | PageRequest::Restore { .. } => {
                request.has_world_key || asker.is_moderator
            }
            // A leaderboard is the whole game's.
            PageRequest::RemoveScores { .. } => asker.is_moderator && scope.room.is_none(),
            _ => asker.is_moderator,
        };
        if !is_allowed {
            return Err(forbidden());
        }
        let actor =
            &Actor { by: asker.player.clone(), by_name: Some(asker.name.clone()), from: asker.address };
        let (game, room) = (asker.game.clone(), asker.room.clone());
        match wanted {
            PageRequest::Report { player, reason } => self.take_report(request, &player, reason).await,
            PageRequest::Versions => self.versions(request.room()).await,
            PageRequest::Restore { .. } if !self.service_limits.restores.spend(request.counted_address) => {
                Err(too_many())
            }
            PageRequest::Restore { at } => self.restore(actor, Restore { game, room, at }).await,
            PageRequest::Ban(penalty) => self.punish_in_room(request, actor, Kind::Ban, penalty).await,
            PageRequest::Mute(penalty) => self.punish_in_room(request, actor, Kind::Mute, penalty).await,
            PageRequest::Sanctions => {
                let sanctions = self.sanctions(&[Kind::Ban, Kind::Mute]);
                let listed =
                    sanctions.iter().filter(|sanction| request.may_lift(sanction)).take(MAX_SANCTIONS_LISTED);
                Ok(json!({ "sanctions": Vec::from_iter(listed.map(for_moderator)) }))
            }
            PageRequest::Lift { sanction } => {
                Ok(for_moderator(&self.lift(actor, &sanction, |it| request.may_lift(it)).await?.sanction))
            }
            PageRequest::RemoveScores { player } => {
                self.find_subordinate(request, &player).await?;
                self.remove_scores(actor, &player, scope.game.clone()).await
            }
            PageRequest::Announce { text } => self.announce(actor, text, scope.clone()).await,
            PageRequest::CloseRoom => {
                let closure =
                    SanctionRequest { game: Some(game), room: Some(room), ..SanctionRequest::default() };
                self.close_room(actor, closure).await.map(|_| json!({}))
            }
        }
    }

    async fn take_report(&self, request: &ServiceRequest, player: &str, reason: Option<String>) -> Answer {
        let reason = check_text("reason", &reason)?.unwrap_or_default();
        let (OnlinePlayer { player, name, game, room, address, .. }, chat) =
            self.find_in_room(request, player).await?;
        if !self.service_limits.reports.spend(request.counted_address) {
            return Err(too_many());
        }
        tracing::info!(player, game, "a player has been reported");
        let (reporter, reporter_name) = (request.asker.player.clone(), request.asker.name.clone());
        let (id, at, network) = (new_id(), unix_seconds(), Some(Network::of(request.counted_address)));
        let report = Report {
            id,
            at,
            game,
            room,
            player,
            name,
            address,
            reason,
            reporter,
            reporter_name,
            network,
            chat,
        };
        self.relay().storage.moderation.report(report);
        Ok(json!({}))
    }

    async fn punish_in_room(
        &self,
        request: &ServiceRequest,
        actor: &Actor,
        kind: Kind,
        penalty: Penalty,
    ) -> Answer {
        let OnlinePlayer { player, name, address, .. } =
            self.find_subordinate(request, &penalty.player).await?;
        let Scope { game, room } = request.scope.clone();
        // Behind a proxy that is not trusted, everyone has this address, which a moderator cannot see.
        let is_everyones = self.has_unknown_proxy.load(Ordering::Relaxed) && address == request.asker.address;
        let address = (penalty.with_address && !is_everyones).then(|| address.into());
        let (player, name, seconds) = (Some(player), Some(name), Some(penalty.seconds));
        let wanted = SanctionRequest { player, address, seconds, name, reason: None, game, room };
        Ok(for_moderator(&self.punish(actor, kind, wanted).await?.sanction))
    }

    async fn find_subordinate(
        &self,
        request: &ServiceRequest,
        player: &str,
    ) -> Result<OnlinePlayer, AdminError> {
        let (attendee, _) = self.find_in_room(request, player).await?;
        if attendee.is_moderator { Err(forbidden()) } else { Ok(attendee) }
    }

    /// Finds someone who is in the asker's room or has lately been, and returns them with the room's chat.
    async fn find_in_room(
        &self,
        request: &ServiceRequest,
        player: &str,
    ) -> Result<(OnlinePlayer, Vec<QuotedLine>), AdminError> {
        let view = self.view_rooms(&request.room(), true).await.pop().ok_or(AdminError::not_found("room"))?;
        let windows = view.present.into_iter().chain(view.left).filter(|attendee| attendee.player == player);
        let found = windows.max_by_key(|attendee| (attendee.is_moderator, attendee.seat.is_some()));
        Ok((found.ok_or(AdminError::not_found("player"))?, view.chat))
    }
}

/// A moderator is never shown an address.
fn for_moderator(Sanction { id, kind, target, name, until, .. }: &Sanction) -> Value {
    json!({
        "sanction": id, "kind": kind, "player": target.player, "name": name, "until": until,
        "with_address": target.address.is_some(),
    })
}

fn forbidden() -> AdminError {
    AdminError::Unauthorised("their role does not allow that".into())
}

fn too_many() -> AdminError {
    AdminError::TooMany("their address has asked for that too often".into())
}

/// The page has its own sentence for each of these, in its own language.
fn code_of(error: &AdminError) -> &'static str {
    match error {
        AdminError::Invalid(_) => "invalid",
        AdminError::Unauthorised(_) => "forbidden",
        AdminError::NotFound(_) => "not_found",
        AdminError::Conflict(_) => "unchanged",
        AdminError::TooMany(_) => "too_many",
        AdminError::Failed(_) => "failed",
    }
}

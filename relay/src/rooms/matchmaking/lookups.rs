//! Questions that may be about a game which this relay lacks, but another relay of the cluster has.

use super::search::world_folders;
use crate::{
    cluster::{LeaseRequest, Referral, RelayId, RelayStatus, lease_name, url_of},
    room_names::is_public,
    rooms::{local_relay::LocalRelay, table::RoomKey},
};
use std::collections::BTreeSet;
use warpback_core::driver::{CloseCode, Fault, RulesId};

/// For a page whose game or rules this relay lacks, makes a redirect to a relay that has them.
pub fn redirect_for_other_game(
    local: &LocalRelay,
    game: &str,
    rules: RulesId,
    room: Option<&str>,
) -> Option<String> {
    let state = local.cluster_state();
    let if_able =
        |(relay, status): (&RelayId, &RelayStatus)| status.offers(game, rules).then(|| relay.clone());
    let named = room.filter(|room| !is_public(room));
    let relay = match named.and_then(|room| state.live().find(|(_, status)| status.has_room(game, room))) {
        // If the room is open somewhere, no other relay will do.
        Some(holder) => if_able(holder),
        None => state
            .least_loaded(game, rules)
            .or_else(|| state.presumed_up().filter(|(_, status)| status.takes_clients).find_map(if_able)),
    };
    relay.map(|relay| Referral::None.address_at(url_of(&relay)))
}

/// Leases a name to this relay for a room that a site is making. Returns false if any relay has a room or a world of that name.
pub async fn claim_new_name(
    local: &LocalRelay,
    RoomKey { game: index, name }: &RoomKey,
) -> Result<bool, Fault> {
    let (cluster, game) = (&local.cluster, &local.games[*index]);
    if game.has_worlds && cluster.uses_redis() {
        let settled_at = cluster.state().settled_at;
        tokio::time::sleep_until(settled_at).await;
        local.sync_records().await.ok();
    }
    if world_folders(local, game, name).await?.contains_key(name) || local.is_put_away(*index, name).await {
        return Ok(false);
    }
    let request =
        LeaseRequest { name: lease_name(game.name, name), relay: Some(cluster.me.clone()), slots: None };
    let grant = cluster.claim(&[request], &[]).await;
    let grant = grant
        .map_err(|_| Fault(CloseCode::Away, "Redis is away, so the name may be in use on another relay"))?;
    Ok(grant.is_some_and(|grant| grant.holder == cluster.me))
}

/// Whether the world of this name that is in use belongs to another relay's data folder.
pub async fn is_world_elsewhere(local: &LocalRelay, game: &str, name: &str) -> bool {
    let Some(index) = local.find_game(game) else { return false };
    let folders = world_folders(local, &local.games[index], name).await.unwrap_or_default();
    folders.get(name).is_some_and(|folder_id| *folder_id != local.cluster.folder_id)
}

/// The private room that a code is for.
pub struct CodeMatch {
    pub game: String,
    /// If this relay lacks the game, the URL of the relay that has the room.
    pub relay_url: Option<String>,
}

pub async fn find_code(local: &LocalRelay, code: &str) -> Option<CodeMatch> {
    for (index, game) in local.games.iter().enumerate() {
        if local.table.is_open(index, code)
            || local.is_parked(index, code)
            || world_folders(local, game, code).await.is_ok_and(|folders| folders.contains_key(code))
        {
            return Some(CodeMatch { game: game.name.into(), relay_url: None });
        }
    }
    let games: Vec<_> = local.games.iter().map(|game| game.name).collect();
    if let Some(game) = local.cluster.find_deposit(&games, code).await {
        return Some(CodeMatch { game: game.into(), relay_url: None });
    }
    let (game, holder) = find_code_elsewhere(local, code).await?;
    let relay_url = local.find_game(&game).is_none().then(|| url_of(&holder).into());
    Some(CodeMatch { game, relay_url })
}

/// Returns the game and the relay of a private room that is open on another relay.
async fn find_code_elsewhere(local: &LocalRelay, code: &str) -> Option<(String, RelayId)> {
    let cluster = &local.cluster;
    let mut games = BTreeSet::new();
    for (relay, status) in cluster.state().presumed_up().filter(|(relay, _)| **relay != cluster.me) {
        for game in status.games.keys() {
            if status.has_room(game, code) {
                return Some((game.clone(), relay.clone()));
            }
            games.insert(game.clone());
        }
    }
    // The room may be newer than the statuses, so the registry is asked for its lease in each game.
    let requests: Vec<_> = games
        .iter()
        .map(|game| LeaseRequest { name: lease_name(game, code), relay: None, slots: None })
        .collect();
    let grant = cluster.claim(&requests, &[]).await.ok()??;
    let game = games.into_iter().nth(grant.index)?;
    (grant.holder != cluster.me).then_some((game, grant.holder))
}

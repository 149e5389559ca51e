//! The JSON routes under `/api`: the lobby's list of rooms, private rooms' codes, and leaderboards.

use super::{
    app_state::AppState,
    response::{Response, reply},
};
use crate::{identity::Scope, limits::admission::Peer, room_names, rooms::matchmaking::find_code};
use hyper::{HeaderMap, StatusCode, header::AUTHORIZATION};
use serde_json::json;

/// Answers `/api/rooms` with the rooms of the whole cluster, in the order of this relay's games.
pub fn rooms(headers: HeaderMap, app: AppState) -> Response {
    let relay = &app.router.relay;
    let mut rooms = relay.cluster_state().list_rooms();
    let visible = visible_rooms(&headers, &app);
    rooms.retain(|listing| is_visible(&visible, &listing.game, &listing.room));
    rooms.sort_by_key(|room| relay.find_game(&room.game).unwrap_or(usize::MAX));
    let list = serde_json::to_string(&rooms).unwrap_or_default();
    reply(StatusCode::OK, "application/json", format!(r#"{{"rooms":{list}}}"#))
}

/// Answers `/api/rooms/CODE` with the game that a private room's code is for.
pub async fn room_by_code(typed: String, headers: HeaderMap, peer: Peer, app: AppState) -> Response {
    let guesses = &app.router.code_guesses;
    let mut answer = None;
    if guesses.may_guess(peer.address)
        && let Ok(code) = room_names::clean(&typed)
        && room_names::is_private(&code)
        && let Some(found) = find_code(&app.router.relay, &code).await
        && is_visible(&visible_rooms(&headers, &app), &found.game, &code)
    {
        let room = answer.insert(json!({ "game": found.game, "room": code }));
        if let Some(url) = found.relay_url {
            room["relay"] = url.into();
        }
    }
    match (guesses.count(peer.address, answer.is_some()), answer) {
        (Err(fault), _) => reply(StatusCode::TOO_MANY_REQUESTS, "text/plain", format!("{}\n", fault.1)),
        (Ok(()), Some(room)) => reply(StatusCode::OK, "application/json", room.to_string()),
        (Ok(()), None) => reply(StatusCode::NOT_FOUND, "text/plain", "no room has that code\n"),
    }
}

/// With `require_ticket`, a request is told only of the rooms that the ticket in its `Authorization` header may enter.
fn visible_rooms(headers: &HeaderMap, app: &AppState) -> Option<Scope> {
    let authorization = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    app.authenticator.visible_rooms(authorization.and_then(|value| value.strip_prefix("Bearer ")))
}

fn is_visible(visible: &Option<Scope>, game: &str, room: &str) -> bool {
    visible.as_ref().is_some_and(|scope| scope.check(game, Some(room)).is_ok())
}

#[derive(serde::Deserialize)]
pub struct LeaderboardQuery {
    level: Option<String>,
    player: Option<String>,
}

/// Answers `/api/rankings/GAME`.
pub fn leaderboard(game: String, query: LeaderboardQuery, app: AppState) -> Response {
    let relay = &app.router.relay;
    let game = relay.find_game(&game).map(|index| &relay.games[index]);
    match game.and_then(|game| relay.storage.leaderboards.json(game, query.level, query.player.as_deref())) {
        Some(board) => reply(StatusCode::OK, "application/json", board.to_string()),
        None => reply(StatusCode::NOT_FOUND, "text/plain", "this relay ranks no game of that name\n"),
    }
}

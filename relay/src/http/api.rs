//! The JSON routes for private rooms' codes and for leaderboards.

use super::{
    app_state::AppState,
    response::{Response, bearer_token, reply, too_many_requests},
};
use crate::{
    identity::Scope,
    limits::{Peer, guesses::GUESSING},
    room_names,
    rooms::matchmaking::find_code,
};
use hyper::{HeaderMap, StatusCode};
use serde_json::json;

/// Answers `/api/rooms/CODE` with the game that a private room's code is for.
pub async fn room_by_code(typed: String, headers: HeaderMap, peer: Peer, app: AppState) -> Response {
    let guesses = &app.router.code_guesses;
    let mut answer = None;
    if guesses.may_guess(&peer)
        && let Ok(code) = room_names::clean(&typed)
        && room_names::is_private(&code)
        && let Some(found) = find_code(&app.router.relay, &code).await
        && visible_rooms(&headers, &app).is_some_and(|scope| scope.includes(&found.game, &code))
    {
        let room = answer.insert(json!({ "game": found.game, "room": code }));
        if let Some(url) = found.relay_url {
            room["relay"] = url.into();
        }
    }
    match (guesses.count(&peer, answer.is_some()), answer) {
        (Err(_), _) => too_many_requests(GUESSING.1),
        (Ok(()), Some(room)) => reply(StatusCode::OK, "application/json", room.to_string()),
        (Ok(()), None) => reply(StatusCode::NOT_FOUND, "text/plain", "no room has that code\n"),
    }
}

/// With `require_ticket`, a request is told only of the rooms that the ticket in its `Authorization` header may enter.
pub fn visible_rooms(headers: &HeaderMap, app: &AppState) -> Option<Scope> {
    app.authenticator.visible_rooms(bearer_token(headers))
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
    let (leaderboards, is_kept) =
        (&relay.storage.leaderboards, |id: &str| relay.storage.replays.is_offered(id));
    match game.and_then(|game| leaderboards.json(game, query.level, query.player.as_deref(), is_kept)) {
        Some(board) => reply(StatusCode::OK, "application/json", board.to_string()),
        None => reply(StatusCode::NOT_FOUND, "text/plain", "this relay ranks no game of that name\n"),
    }
}

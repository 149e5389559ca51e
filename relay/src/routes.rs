//! What answers at each path.

use crate::{
    codes::is_private,
    directory::Directory,
    door, metrics,
    server::Peer,
    site::{HASHED_FOLDER, Site},
};
use bytes::Bytes;
use hyper::{StatusCode, header::*, upgrade::OnUpgrade};
use std::sync::Arc;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use warp::{Filter, Rejection, Reply, path::Tail};

type Response = hyper::http::Result<hyper::Response<Bytes>>;

pub fn all(
    site: Site,
    directory: Directory,
) -> impl Filter<Extract = (impl Reply,), Error = Rejection> + Clone {
    let site = Arc::new(site);
    let directory = warp::any().map(move || directory.clone());

    // Not `warp::ws()`: its 128 KiB read buffer for each socket cannot be made smaller.
    let socket = warp::path!("ws")
        .and(warp::header::optional("sec-websocket-key"))
        .and(warp::ext::optional())
        .and(warp::ext::get())
        .and(directory.clone())
        .map(upgrade);
    let health = warp::path!("healthz").map(|| reply(StatusCode::OK, "text/plain", "ok\n"));
    let rooms = warp::path!("api" / "rooms").and(directory.clone()).map(|directory: Directory| {
        reply(
            StatusCode::OK,
            "application/json",
            serde_json::json!({ "rooms": directory.list() }).to_string(),
        )
    });
    let rankings =
        warp::path!("api" / "rankings" / String).and(warp::query()).and(directory.clone()).map(rankings);
    let code = warp::path!("api" / "rooms" / String).and(warp::ext::get()).and(directory.clone()).then(code);
    let metrics = warp::path!("metrics")
        .and(directory)
        .map(|directory: Directory| reply(StatusCode::OK, metrics::CONTENT_TYPE, directory.scrape()));
    let files = warp::path::tail().map(move |path: Tail| file(&site, path.as_str()));

    let api = health.or(rooms).unify().or(code).unify().or(rankings).unify().or(metrics).unify();
    warp::get().or(warp::head()).unify().and(socket.or(api).unify().or(files).unify())
}

fn upgrade(key: Option<String>, upgrade: Option<OnUpgrade>, peer: Peer, directory: Directory) -> Response {
    let Some((key, upgrade)) = key.zip(upgrade) else {
        return reply(StatusCode::UPGRADE_REQUIRED, "text/plain", "this address takes WebSockets only\n");
    };
    directory.spawn(door::receive(upgrade, peer, directory.clone()));
    hyper::Response::builder()
        .status(StatusCode::SWITCHING_PROTOCOLS)
        .header(CONNECTION, "upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes()))
        .body(Bytes::new())
}

/// Says which game a private room's code is for.
async fn code(code: String, peer: Peer, directory: Directory) -> Response {
    let mut found = None;
    if let Some(code) = door::room_name(&code).ok().filter(|code| is_private(code)) {
        for (index, game) in directory.games().iter().enumerate() {
            if directory.is_open(index, &code) || directory.is_stored(index, &code).await {
                found = Some(serde_json::json!({ "game": game.name, "room": code }));
            }
        }
    }
    match (directory.guesses().count(peer.address, found.is_some()), found) {
        (Err(fault), _) => reply(StatusCode::TOO_MANY_REQUESTS, "text/plain", format!("{}\n", fault.1)),
        (_, Some(room)) => reply(StatusCode::OK, "application/json", room.to_string()),
        (_, None) => reply(StatusCode::NOT_FOUND, "text/plain", "no room has that code\n"),
    }
}

#[derive(serde::Deserialize)]
struct RankingsQuery {
    level: Option<String>,
}

fn rankings(game: String, query: RankingsQuery, directory: Directory) -> Response {
    let game = directory.games().iter().find(|hosted| hosted.name == game);
    match game.and_then(|game| directory.rankings().json(game, query.level)) {
        Some(board) => reply(StatusCode::OK, "application/json", board.to_string()),
        None => reply(StatusCode::NOT_FOUND, "text/plain", "this relay ranks no game of that name\n"),
    }
}

fn file(site: &Site, path: &str) -> Response {
    let path = if path.is_empty() { "index.html" } else { path };
    let Some(contents) = site.get(path) else {
        return reply(StatusCode::NOT_FOUND, "text/plain", "not found\n");
    };
    let mut response =
        reply(StatusCode::OK, mime_guess::from_path(path).first_or_octet_stream().as_ref(), contents)?;
    if path.starts_with(HASHED_FOLDER) {
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("max-age=31536000, immutable"));
    }
    Ok(response)
}

/// Everything here is public, and a game embedded on another origin must be able to read it.
fn reply(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(CONTENT_TYPE, content_type)
        .header(CACHE_CONTROL, "no-cache")
        .header(ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(body.into())
}

//! What answers at each path.

use crate::{
    cluster::{self, Referral},
    http::files::StaticFiles,
    http::handshake,
    http::qr,
    limits::admission::Peer,
    metrics,
    room_names::is_private,
    rooms::table::Directory,
};
use bytes::Bytes;
use hyper::{HeaderMap, StatusCode, header::*, upgrade::OnUpgrade};
use std::sync::Arc;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use warp::{
    Filter, Rejection, Reply,
    path::{FullPath, Tail},
};

pub type Response = hyper::http::Result<hyper::Response<Bytes>>;

pub fn all(
    site: StaticFiles,
    directory: Directory,
) -> impl Filter<Extract = (impl Reply,), Error = Rejection> + Clone {
    let (site, prefix) = (Arc::new(site), directory.config().prefix.clone());
    let directory = warp::any().map(move || directory.clone());

    let raw_query = warp::query::raw().or(warp::any().map(String::new)).unify();

    // Not `warp::ws()`: its 128 KiB read buffer for each socket cannot be made smaller.
    let socket = warp::path!("ws")
        .and(warp::header::headers_cloned())
        .and(raw_query)
        .and(warp::ext::optional())
        .and(warp::ext::get())
        .and(directory.clone())
        .map(upgrade);
    let health = warp::path!("healthz").and(directory.clone()).map(health);
    let rooms = warp::path!("api" / "rooms").and(directory.clone()).map(rooms);
    let rankings =
        warp::path!("api" / "rankings" / String).and(warp::query()).and(directory.clone()).map(rankings);
    let code = warp::path!("api" / "rooms" / String).and(warp::ext::get()).and(directory.clone()).then(code);
    let metrics = warp::path!("metrics")
        .and(directory)
        .map(|directory: Directory| reply(StatusCode::OK, metrics::CONTENT_TYPE, directory.scrape()));
    let qr = warp::path!("qr").and(raw_query).then(qr::answer);
    let files = warp::path::tail().and(warp::header::headers_cloned()).then(move |path: Tail, headers| {
        let site = site.clone();
        async move { site.answer(path.as_str(), &headers).await }
    });

    let api =
        health.or(rooms).unify().or(code).unify().or(rankings).unify().or(metrics).unify().or(qr).unify();
    let under_prefix = prefix
        .folders()
        .iter()
        .fold(warp::any().boxed(), |path, folder| path.and(warp::path(folder.clone())).boxed());
    let routes =
        outside(prefix.path()).or(under_prefix.and(socket.or(api).unify().or(files).unify())).unify();
    warp::get().or(warp::head()).unify().and(routes)
}

/// Answers what is not under the prefix. Without its last slash, the page would look for its files outside it.
fn outside(prefix: String) -> impl Filter<Extract = (Response,), Error = Rejection> + Clone {
    let query = warp::query::raw().map(|query| format!("?{query}")).or(warp::any().map(String::new)).unify();
    warp::path::full().and(query).and_then(move |path: FullPath, query: String| {
        std::future::ready(if path.as_str().starts_with(&prefix) {
            Err(warp::reject())
        } else if path.as_str() == prefix.trim_end_matches('/') {
            let moved = hyper::Response::builder().status(StatusCode::FOUND);
            Ok(moved.header(LOCATION, format!("{prefix}{query}")).body(Bytes::new()))
        } else {
            Ok(reply(StatusCode::NOT_FOUND, "text/plain", format!("this relay answers under {prefix}\n")))
        })
    })
}

fn upgrade(
    headers: HeaderMap,
    query: String,
    upgrade: Option<OnUpgrade>,
    peer: Peer,
    directory: Directory,
) -> Response {
    let Some((key, upgrade)) = headers.get(SEC_WEBSOCKET_KEY).zip(upgrade) else {
        return reply(StatusCode::UPGRADE_REQUIRED, "text/plain", "this address takes WebSockets only\n");
    };
    // A page cannot read a refused upgrade's answer, so it is let in to be told why not.
    let is_allowed = super::origin::is_allowed(directory.config(), &headers)
        || headers
            .get(ORIGIN)
            .and_then(|it| it.to_str().ok())
            .is_some_and(|it| directory.cluster().view().has_served(it));
    directory.spawn(handshake::receive(
        upgrade,
        peer,
        Referral::from_query(&query),
        is_allowed,
        directory.clone(),
    ));
    hyper::Response::builder()
        .status(StatusCode::SWITCHING_PROTOCOLS)
        .header(CONNECTION, "upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes()))
        .body(Bytes::new())
}

/// Only a relay that drains is other than 200. After the other faults it still plays, and a restart would not help.
fn health(directory: Directory) -> Response {
    let redis = directory.cluster().view().trouble.clone();
    let faults = [
        directory.is_draining().then(|| "draining: matches are ending, and no new room opens here\n".into()),
        directory
            .has_stopped_saving()
            .then(|| "saving has stopped, and play goes on; the log says why\n".into()),
        redis.map(|cause| format!("Redis is away, and play goes on in this relay's rooms: {cause}\n")),
    ];
    let text =
        faults.into_iter().flatten().reduce(|all: String, fault| all + &fault).unwrap_or("ok\n".into());
    reply(
        if directory.is_draining() { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK },
        "text/plain",
        text,
    )
}

fn rooms(directory: Directory) -> Response {
    let mut rooms = directory.view().list();
    rooms.sort_by_key(|room| {
        directory.games().iter().position(|game| game.name == room.game).unwrap_or(usize::MAX)
    });
    let list = serde_json::to_string(&rooms).unwrap_or_default();
    reply(StatusCode::OK, "application/json", format!(r#"{{"rooms":{list}}}"#))
}

/// Says which game a private room's code is for.
async fn code(code: String, peer: Peer, directory: Directory) -> Response {
    let (mut found, may_ask) = (None, directory.guesses().count(peer.address, true).is_ok());
    if let Some(code) = handshake::room_name(&code).ok().filter(|code| may_ask && is_private(code))
        && let Some((game, relay)) = cluster::find_code(&directory, &code).await
    {
        let room = found.insert(serde_json::json!({ "game": game, "room": code }));
        relay.into_iter().for_each(|relay| room["relay"] = relay.into());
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
    let game = directory.games().iter().find(|entry| entry.name == game);
    match game.and_then(|game| directory.rankings().json(game, query.level)) {
        Some(board) => reply(StatusCode::OK, "application/json", board.to_string()),
        None => reply(StatusCode::NOT_FOUND, "text/plain", "this relay ranks no game of that name\n"),
    }
}

/// Everything here is public, and a game embedded on another origin must be able to read it.
pub fn reply(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(CONTENT_TYPE, content_type)
        .header(CACHE_CONTROL, "no-cache")
        .header(ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        .header("cross-origin-resource-policy", "cross-origin")
        .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(body.into())
}

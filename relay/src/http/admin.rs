//! The routes under `/api/admin`. `docs/admin-api.md` describes them.

use super::{
    app_state::AppState,
    response::{Response, bearer_token, private_reply},
};
use crate::{
    admin::{Admin, AdminError, Answer},
    identity::Scope,
    limits::Peer,
    storage::moderation::{Actor, HOST, Kind},
};
use bytes::{Buf, BufMut};
use futures::{Stream, StreamExt};
use hyper::{
    HeaderMap, Method, StatusCode,
    header::{HeaderValue, WWW_AUTHENTICATE},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use std::pin::pin;

const MAX_BODY_BYTES: usize = 64 * 1024;
const NO_TOKEN: &str = "this relay is in a cluster and has no admin_token, so its admin routes are off";

/// A request without its body.
pub struct Head {
    pub method: Method,
    /// What follows `/api/admin/`.
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub peer: Peer,
}

#[derive(Deserialize)]
struct Span {
    minutes: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Announcement {
    text: String,
    game: Option<String>,
    room: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Watch {
    game: String,
    room: String,
}

/// The token is checked before anything else is looked at, so that without it every request gets the same answer.
pub async fn answer(
    head: Head,
    body: impl Stream<Item = Result<impl Buf, warp::Error>>,
    app: AppState,
) -> Response {
    let answering = async {
        let token = app.admin.token.as_ref().ok_or(AdminError::Unauthorised(NO_TOKEN.into()))?;
        token.check(bearer_token(&head.headers), &head.peer)?;
        let body = read(body).await?;
        // An action is seen through and logged, even if whoever asked for it hangs up.
        let admin = app.admin.clone();
        let work = tokio::spawn(async move { route(&admin, &head, &body).await });
        work.await.map_err(|error| AdminError::Failed(error.to_string()))?
    };
    let (status, cause) = match answering.await {
        Ok(answer) => return private_reply(StatusCode::OK, "application/json", answer.to_string()),
        Err(AdminError::Invalid(cause)) => (StatusCode::BAD_REQUEST, cause),
        Err(AdminError::Unauthorised(cause)) => (StatusCode::UNAUTHORIZED, cause),
        Err(AdminError::NotFound(cause)) => (StatusCode::NOT_FOUND, cause),
        Err(AdminError::Conflict(cause)) => (StatusCode::CONFLICT, cause),
        Err(AdminError::TooMany(cause)) => (StatusCode::TOO_MANY_REQUESTS, cause),
        Err(AdminError::Failed(cause)) => (StatusCode::SERVICE_UNAVAILABLE, cause),
    };
    let mut response = private_reply(status, "application/json", json!({ "error": cause }).to_string())?;
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    Ok(response)
}

async fn route(admin: &Admin, Head { method, path, query, peer, .. }: &Head, body: &[u8]) -> Answer {
    let host = &Actor { by: HOST.into(), by_name: None, from: peer.address };
    let segments: Vec<_> = path.split('/').collect();
    match (method.as_str(), &segments[..]) {
        ("GET", ["overview"]) => admin.overview(from_query::<Span>(query)?.minutes.unwrap_or(60)).await,
        ("GET", ["players"]) => admin.players(from_query(query)?).await,
        ("GET", ["rooms"]) => admin.rooms(from_query(query)?).await,
        ("GET", ["room"]) => admin.room(from_query(query)?).await,
        ("GET", ["reports"]) => admin.reports().await,
        ("GET", ["log"]) => admin.actions().await,
        ("GET", ["worlds"]) => admin.worlds().await,
        ("GET", ["versions"]) => admin.versions(from_query(query)?).await,
        ("GET", [list @ ("bans" | "mutes" | "closures")]) => {
            Ok(json!({ *list: admin.sanctions(kinds_in(list)) }))
        }
        ("POST", ["kicks"]) => admin.kick(host, from_body(body)?).await,
        ("POST", ["bans"]) => Ok(json!(admin.punish(host, Kind::Ban, from_body(body)?).await?)),
        ("POST", ["mutes"]) => Ok(json!(admin.punish(host, Kind::Mute, from_body(body)?).await?)),
        ("POST", ["closures"]) => Ok(json!(admin.close_room(host, from_body(body)?).await?)),
        ("POST", ["announcements"]) => {
            let Announcement { text, game, room } = from_body(body)?;
            admin.announce(host, text, Scope { game, room }).await
        }
        ("POST", ["rooms"]) => admin.make_room(host, from_body(body)?).await,
        ("POST", ["restores"]) => admin.restore(host, from_body(body)?).await,
        ("POST", ["watches"]) => {
            let Watch { game, room } = from_body(body)?;
            admin.watch(host, Scope::of_room(&game, &room))
        }
        ("DELETE", [list @ ("bans" | "mutes" | "closures"), id]) => {
            Ok(json!(admin.lift(host, id, |sanction| kinds_in(list).contains(&sanction.kind)).await?))
        }
        ("DELETE", ["scores", player]) => {
            admin.remove_scores(host, player, from_query::<Scope>(query)?.game).await
        }
        ("DELETE", ["reports", id]) => admin.dismiss_report(host, id).await,
        _ => Err(AdminError::not_found("route")),
    }
}

fn kinds_in(list: &str) -> &'static [Kind] {
    match list {
        "bans" => &[Kind::Ban],
        "mutes" => &[Kind::Mute],
        _ => &[Kind::Closure, Kind::Deletion],
    }
}

async fn read(body: impl Stream<Item = Result<impl Buf, warp::Error>>) -> Result<Vec<u8>, AdminError> {
    let (mut body, mut bytes) = (pin!(body), Vec::new());
    while let Some(chunk) = body.next().await {
        bytes.put(chunk.map_err(|_| AdminError::Invalid("the body was cut short".into()))?);
        if bytes.len() > MAX_BODY_BYTES {
            return Err(AdminError::Invalid("the body is over 64 KiB".into()));
        }
    }
    Ok(bytes)
}

fn from_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, AdminError> {
    let (text, ..) = encoding_rs::UTF_8.decode(body);
    serde_json::from_str(&text).map_err(|error| AdminError::Invalid(format!("cannot read the JSON: {error}")))
}

fn from_query<T: DeserializeOwned>(query: &str) -> Result<T, AdminError> {
    serde_urlencoded::from_str(query)
        .map_err(|error| AdminError::Invalid(format!("cannot read the query: {error}")))
}

//! Which handler answers at each path. `docs/reference.md` describes the routes.

use super::{
    api,
    app_state::AppState,
    files::StaticFiles,
    handshake, monitoring, qr,
    response::{Response, preflight, reply},
};
use bytes::Bytes;
use hyper::{StatusCode, header::LOCATION};
use std::sync::Arc;
use warp::{
    Filter, Rejection, Reply,
    path::{FullPath, Tail},
};

pub fn all(
    site: StaticFiles,
    app: AppState,
) -> impl Filter<Extract = (impl Reply,), Error = Rejection> + Clone {
    let site = Arc::new(site);
    let prefix = app.config.prefix.clone();
    let app = warp::any().map(move || app.clone());
    let raw_query = warp::query::raw().or(warp::any().map(String::new)).unify();

    // This does not use `warp::ws()`, whose 128 KiB read buffer for each socket cannot be made smaller.
    let socket = warp::path!("ws")
        .and(warp::header::headers_cloned())
        .and(raw_query)
        .and(warp::ext::optional())
        .and(warp::ext::get())
        .and(app.clone())
        .map(handshake::upgrade);
    let health = warp::path!("healthz").and(app.clone()).map(monitoring::health);
    let metrics = warp::path!("metrics").and(app.clone()).map(monitoring::metrics);
    let rooms =
        warp::path!("api" / "rooms").and(warp::header::headers_cloned()).and(app.clone()).map(api::rooms);
    let code = warp::path!("api" / "rooms" / String)
        .and(warp::header::headers_cloned())
        .and(warp::ext::get())
        .and(app.clone())
        .then(api::room_by_code);
    let rankings = warp::path!("api" / "rankings" / String).and(warp::query()).and(app).map(api::leaderboard);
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
        outside_prefix(prefix.path()).or(under_prefix.and(socket.or(api).unify().or(files).unify())).unify();
    warp::get().or(warp::head()).unify().and(routes).or(warp::options().map(preflight)).unify()
}

/// Answers any path that is not under the prefix. The prefix without its last slash is redirected, because a page that
/// was served there would look for its files outside the prefix.
fn outside_prefix(prefix: String) -> impl Filter<Extract = (Response,), Error = Rejection> + Clone {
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

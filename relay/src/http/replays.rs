//! The routes of replays, and of the builds that run them.

use super::{
    app_state::AppState,
    cached::CachedBody,
    compression::Effort,
    response::{Response, reply},
};
use crate::{
    admin::{NotFound, ReplayKey},
    system::lock,
};
use hyper::{HeaderMap, StatusCode, header::*};
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};
use warpback_core::driver::ReplayFile;

/// A build is old code, which may have faults that have been mended since. So however it is opened, it has an origin of
/// its own, with none of the site's storage, and can reach no address.
const SANDBOX: &str = "sandbox allow-scripts; default-src 'none'; script-src data: 'unsafe-inline' 'wasm-unsafe-eval'; \
                       connect-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const MAX_CACHED_BUILDS: usize = 8;

/// The builds that were last served, by their hashes. One has half a megabyte, which is too much to compress for each request.
#[derive(Default)]
pub struct BuildCache(Mutex<VecDeque<(String, Arc<CachedBody>)>>);

impl BuildCache {
    fn get(&self, hash: &str) -> Option<Arc<CachedBody>> {
        lock(&self.0).iter().find(|(its_hash, _)| its_hash == hash).map(|(_, page)| page.clone())
    }

    fn add(&self, hash: String, page: CachedBody) -> Arc<CachedBody> {
        let (mut builds, page) = (lock(&self.0), Arc::new(page));
        builds.push_front((hash, page.clone()));
        builds.truncate(MAX_CACHED_BUILDS);
        page
    }
}

/// Answers `/api/replays/ID`.
pub async fn replay(id: String, app: AppState) -> Response {
    let file = match app.admin.find_replay_file(ReplayKey::Replay(id.clone())).await {
        Ok(file) => file,
        Err(cause) => return not_found("replay", cause),
    };
    let mut response = reply(StatusCode::OK, "application/octet-stream", file)?;
    let saved_as = format!("attachment; filename=\"{id}.{}\"", ReplayFile::EXTENSION);
    response.headers_mut().insert(CONTENT_DISPOSITION, saved_as.try_into()?);
    Ok(response)
}

/// Answers `/api/builds/HASH`.
pub async fn build(hash: String, request: HeaderMap, app: AppState) -> Response {
    let page = match app.builds.get(&hash) {
        Some(page) => page,
        None => match app.admin.find_replay_file(ReplayKey::Build(hash.clone())).await {
            Ok(page) => app.builds.add(hash, CachedBody::new(page, Effort::Quick)),
            Err(cause) => return not_found("build", cause),
        },
    };
    let mut response = page.answer("text/html", &request).await?;
    let headers = response.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(SANDBOX));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("public, max-age=31536000, immutable"));
    Ok(response)
}

fn not_found(what: &str, cause: NotFound) -> Response {
    match cause {
        NotFound::NobodyHasIt => {
            reply(StatusCode::NOT_FOUND, "text/plain", format!("no such {what} is kept\n"))
        }
        NotFound::Unanswered => {
            let text = format!("a relay that may have the {what} does not answer\n");
            reply(StatusCode::SERVICE_UNAVAILABLE, "text/plain", text)
        }
    }
}

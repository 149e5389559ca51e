//! The headers that every response has, and the reading of a request's.

use bytes::Bytes;
use hyper::{HeaderMap, StatusCode, header::*};

pub type Response = hyper::http::Result<hyper::Response<Bytes>>;

/// Makes a response that any origin may read. A game may be embedded on another site.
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

/// Refuses a request that is over one of its address's limits.
pub fn too_many_requests(reason: &str) -> Response {
    reply(StatusCode::TOO_MANY_REQUESTS, "text/plain", format!("{reason}\n"))
}

/// Makes a response for the host alone. No other site may read, embed or frame it, and no cache may keep it.
pub fn private_reply(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(CONTENT_TYPE, content_type)
        .header(CACHE_CONTROL, "no-store")
        .header(CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'")
        .header(X_FRAME_OPTIONS, "DENY")
        // The games share the admin page's origin. With this, a page that opens it gets no handle on its window.
        .header("cross-origin-opener-policy", "same-origin")
        .header("cross-origin-resource-policy", "same-origin")
        .header(REFERRER_POLICY, "no-referrer")
        .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(body.into())
}

/// Lists the items of a header that is a list, over all its lines.
pub fn items_of(request: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    request
        .get_all(name)
        .into_iter()
        .flat_map(|line| line.to_str().unwrap_or_default().split(','))
        .map(str::trim)
}

pub fn bearer_token(request: &HeaderMap) -> Option<&str> {
    let (scheme, token) = request.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// Answers a CORS preflight, which a page on another origin sends before a request that has a ticket.
pub fn preflight() -> Response {
    hyper::Response::builder()
        .status(StatusCode::NO_CONTENT)
        .header(ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        .header(ACCESS_CONTROL_ALLOW_HEADERS, "authorization")
        .header(ACCESS_CONTROL_MAX_AGE, "7200")
        .body(Bytes::new())
}

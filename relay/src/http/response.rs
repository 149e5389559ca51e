//! The headers that every response has.

use bytes::Bytes;
use hyper::{StatusCode, header::*};

pub type Response = hyper::http::Result<hyper::Response<Bytes>>;

/// Makes a response that any origin may read. Everything here is public, and a game may be embedded on another site.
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

/// Answers a CORS preflight, which a page on another origin sends before a request that has a ticket.
pub fn preflight() -> Response {
    hyper::Response::builder()
        .status(StatusCode::NO_CONTENT)
        .header(ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        .header(ACCESS_CONTROL_ALLOW_HEADERS, "authorization")
        .header(ACCESS_CONTROL_MAX_AGE, "7200")
        .body(Bytes::new())
}

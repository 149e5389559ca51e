//! A response's body that is served many times, with its ETag and its compressed forms.

use super::{
    compression::{Compressed, Effort, Encoding},
    response::{Response, items_of, reply},
};
use crate::site;
use bytes::Bytes;
use hyper::{HeaderMap, StatusCode, header::*};

pub struct CachedBody {
    pub plain: Bytes,
    /// The ETag's quoted part. It is sent as a weak tag, because one stands for every encoding.
    tag: String,
    compressed: Compressed,
}

impl CachedBody {
    pub fn new(plain: Bytes, effort: Effort) -> Self {
        Self {
            tag: format!("\"{}\"", site::hash(&plain)),
            compressed: Compressed::new(&plain, effort),
            plain,
        }
    }

    pub async fn answer(&self, content_type: &str, request: &HeaderMap) -> Response {
        // `If-None-Match` compares weakly, and some caches drop the `W/`.
        let is_cached = items_of(request, IF_NONE_MATCH)
            .any(|tag| tag == "*" || tag.trim_start_matches("W/") == self.tag);
        let (status, (body, encoding)) = if is_cached {
            (StatusCode::NOT_MODIFIED, (Bytes::new(), None))
        } else {
            (StatusCode::OK, self.encode(Encoding::negotiate(items_of(request, ACCEPT_ENCODING))).await)
        };
        let mut response = reply(status, content_type, body)?;
        let headers = response.headers_mut();
        headers.insert(ETAG, format!("W/{}", self.tag).try_into()?);
        headers.insert(VARY, HeaderValue::from_static("accept-encoding"));
        headers
            .extend(encoding.map(|encoding| (CONTENT_ENCODING, HeaderValue::from_static(encoding.name()))));
        Ok(response)
    }

    /// Returns the bytes to send and their encoding, which is the `wanted` one unless that makes the body no smaller.
    async fn encode(&self, wanted: Option<Encoding>) -> (Bytes, Option<Encoding>) {
        if let Some(encoding) = wanted
            && let Some(packed) = self.compressed.get(encoding).await
        {
            return (packed, wanted);
        }
        (self.plain.clone(), None)
    }
}

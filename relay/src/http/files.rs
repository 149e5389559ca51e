//! The site's files over HTTP: compressed, cached for as long as is safe, and with the page's security headers.

use super::{
    compression::{Compressed, Encoding},
    page_policy::PagePolicy,
    response::{Response, reply},
};
use crate::{
    config::Config,
    site::{self, HASHED_FOLDER, INDEX},
};
use bytes::Bytes;
use hyper::{HeaderMap, StatusCode, header::*};
use std::collections::BTreeMap;

struct File {
    plain: Bytes,
    tag: String,
    compressed: Compressed,
}

pub struct StaticFiles {
    files: BTreeMap<String, File>,
    page_policy: PagePolicy,
}

impl StaticFiles {
    pub fn new(files: site::Files, config: &Config) -> Self {
        // The ETag is weak, because one tag stands for every encoding.
        let file = |plain: Bytes| File {
            tag: format!("W/\"{}\"", site::hash(&plain)),
            compressed: Compressed::new(&plain),
            plain,
        };
        Self {
            files: files.into_iter().map(|(path, plain)| (path, file(plain))).collect(),
            page_policy: PagePolicy::new(config),
        }
    }

    pub async fn answer(&self, path: &str, request: &HeaderMap) -> Response {
        let path = if path.is_empty() { INDEX } else { path };
        let Some(file) = self.files.get(path) else {
            return reply(StatusCode::NOT_FOUND, "text/plain", "not found\n");
        };
        let listed =
            |name| request.get_all(name).iter().flat_map(|line| line.to_str().unwrap_or_default().split(','));
        let is_cached = listed(IF_NONE_MATCH).any(|tag| tag.trim() == file.tag);
        let (status, (body, encoding)) = if is_cached {
            (StatusCode::NOT_MODIFIED, (Bytes::new(), None))
        } else {
            (StatusCode::OK, file.body(Encoding::negotiate(listed(ACCEPT_ENCODING))).await)
        };
        let policy = (path == INDEX).then(|| self.page_policy.header(request));
        let mut response = reply(status, mime_guess::from_path(path).first_or_octet_stream().as_ref(), body)?;
        for (name, value) in [
            (ETAG, Some(file.tag.as_str())),
            (VARY, Some("accept-encoding")),
            (CONTENT_ENCODING, encoding.map(Encoding::name)),
            (CACHE_CONTROL, path.starts_with(HASHED_FOLDER).then_some("public, max-age=31536000, immutable")),
            (CONTENT_SECURITY_POLICY, policy.as_deref()),
            // The page's address may have a private room's code in it.
            (REFERRER_POLICY, (path == INDEX).then_some("no-referrer")),
        ] {
            if let Some(value) = value {
                response.headers_mut().insert(name, value.try_into()?);
            }
        }
        Ok(response)
    }
}

impl File {
    /// Returns the bytes to send and their encoding, which is the `wanted` one unless that makes the file no smaller.
    async fn body(&self, wanted: Option<Encoding>) -> (Bytes, Option<Encoding>) {
        if let Some(encoding) = wanted
            && let Some(packed) = self.compressed.get(encoding).await
        {
            return (packed, wanted);
        }
        (self.plain.clone(), None)
    }
}

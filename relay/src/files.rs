//! The site's files over HTTP: compressed, cached for as long as is safe, and with the page's security headers.

use crate::{
    Hosting,
    routes::{Response, reply},
    site::{self, HASHED_FOLDER, INDEX},
};
use bytes::Bytes;
use hyper::{HeaderMap, StatusCode, header::*};
use libdeflater::{CompressionLvl, Compressor};
use std::collections::BTreeMap;
use tokio::sync::OnceCell;

/// `connect-src` is open because `?relay=` may name any relay, which can supply play but no script.
const PAGE_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src *; \
                           img-src 'self' blob:; base-uri 'none'; form-action 'none'";

struct File {
    plain: Bytes,
    tag: String,
    /// Made when it is first asked for; `None` if it is no smaller.
    gzipped: OnceCell<Option<Bytes>>,
}

pub struct Served {
    files: BTreeMap<String, File>,
    page_policy: String,
}

impl Served {
    pub fn new(files: site::Files, hosting: &Hosting) -> Self {
        // Weak, as it stands for both encodings.
        let file = |plain: Bytes| File {
            tag: format!("W/\"{}\"", site::hash(&plain)),
            plain,
            gzipped: OnceCell::new(),
        };
        let framing = hosting.allowed_origins.as_ref().map_or(String::new(), |origins| {
            origins
                .iter()
                .fold("; frame-ancestors 'self'".into(), |policy, origin| format!("{policy} {}", origin.0))
        });
        Self {
            files: files.into_iter().map(|(path, plain)| (path, file(plain))).collect(),
            page_policy: format!("{PAGE_POLICY}{framing}"),
        }
    }

    pub async fn answer(&self, path: &str, request: &HeaderMap) -> Response {
        let path = if path.is_empty() { INDEX } else { path };
        let Some(file) = self.files.get(path) else {
            return reply(StatusCode::NOT_FOUND, "text/plain", "not found\n");
        };
        let listed =
            |name| request.get_all(name).iter().flat_map(|line| line.to_str().unwrap_or_default().split(','));
        let is_known = listed(IF_NONE_MATCH).any(|tag| tag.trim() == file.tag);
        let gzipped =
            if !is_known && listed(ACCEPT_ENCODING).any(accepts_gzip) { file.gzipped().await } else { None };
        let (status, body) = match is_known {
            true => (StatusCode::NOT_MODIFIED, Bytes::new()),
            false => (StatusCode::OK, gzipped.clone().unwrap_or(file.plain.clone())),
        };
        let mut response = reply(status, mime_guess::from_path(path).first_or_octet_stream().as_ref(), body)?;
        for (name, value, applies) in [
            (ETAG, file.tag.as_str(), true),
            (VARY, "accept-encoding", true),
            (CONTENT_ENCODING, "gzip", gzipped.is_some()),
            (CACHE_CONTROL, "public, max-age=31536000, immutable", path.starts_with(HASHED_FOLDER)),
            (CONTENT_SECURITY_POLICY, &self.page_policy, path == INDEX),
            // The page's address may have a private room's code in it.
            (REFERRER_POLICY, "no-referrer", path == INDEX),
        ] {
            if applies {
                response.headers_mut().insert(name, value.try_into()?);
            }
        }
        Ok(response)
    }
}

impl File {
    async fn gzipped(&self) -> Option<Bytes> {
        let plain = self.plain.clone();
        let compress = move || {
            // libdeflate's gzip is 4% smaller than zlib's. It fails if the result does not fit.
            let mut packed = vec![0; plain.len()];
            let length = Compressor::new(CompressionLvl::best()).gzip_compress(&plain, &mut packed).ok()?;
            Some(Bytes::copy_from_slice(&packed[..length]))
        };
        self.gzipped.get_or_init(async || tokio::task::spawn_blocking(compress).await.ok()?).await.clone()
    }
}

fn accepts_gzip(coding: &str) -> bool {
    let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
    name.trim() == "gzip" && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
}

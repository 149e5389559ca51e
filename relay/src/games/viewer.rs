//! A *build* is a game's replay viewer as one page that needs no other file. A relay keeps each build that a kept replay
//! needs, so the replay still runs when the game has changed.

use super::assets::{Media, Module};
use base64::prelude::*;
use bytes::Bytes;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::sync::{Arc, OnceLock};

/// These scripts import nothing, so that a build can hold them as they are.
const PROJECTOR: &str = include_str!("../../../www/replay/projector.js");
const FRAME: &str = include_str!("../../../www/replay/frame.js");
const SPEAKER: &str = include_str!("../../../www/media/speaker.js");
const LIBRARY: &str = include_str!("../../../www/media/library.js");

/// The build of a game as this binary has it.
#[derive(Clone)]
pub struct ViewerBuild {
    pub module: Module,
    media: Media,
    hash: Arc<OnceLock<String>>,
}

impl ViewerBuild {
    pub(super) fn new(module: Module, media: Media) -> Self {
        Self { module, media, hash: Arc::default() }
    }

    /// Returns the content hash by which replays name this build.
    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| hash_of_build(&self.page()))
    }

    pub fn page(&self) -> Bytes {
        let address = |kind, bytes: &[u8]| format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
        let game = address("text/javascript", self.module.script);
        let [projector, frame, speaker, library] =
            [PROJECTOR, FRAME, SPEAKER, LIBRARY].map(|script| address("text/javascript", script.as_bytes()));
        let file = |(name, bytes): &(&str, &[u8])| {
            ((*name).to_owned(), address("application/octet-stream", bytes).into())
        };
        let media = Value::Object(self.media.iter().map(file).collect());
        let wasm = address("application/wasm", self.module.wasm);
        let page = format!(
            r#"<!doctype html>
<meta charset="utf-8">
<title>Replay</title>
<style>canvas {{ position: fixed; inset: 0; width: 100%; height: 100% }} .backdrop {{ z-index: -1 }}</style>
<canvas></canvas>
<script type="module">
import * as game from "{game}";
import {{ project }} from "{projector}";
import {{ serve }} from "{frame}";
import {{ Speaker }} from "{speaker}";
import {{ loadLibrary }} from "{library}";
serve({{ game, project, Speaker, loadLibrary }}, "{wasm}", {media});
</script>
"#
        );
        page.into()
    }
}

/// Returns the first 128 bits of a page's SHA-256, in hexadecimal.
pub fn hash_of_build(page: &[u8]) -> String {
    Sha256::digest(page)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

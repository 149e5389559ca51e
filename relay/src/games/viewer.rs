//! A *build* is a game's replay viewer as one page that needs no other file. A relay keeps each build that a kept replay
//! needs, so the replay still runs when the game has changed.

use super::assets::Module;
use base64::prelude::*;
use bytes::Bytes;
use sha2::{Digest, Sha256};
use std::sync::{Arc, OnceLock};

/// These two scripts import nothing, so that a build can hold them as they are.
const PROJECTOR: &str = include_str!("../../../www/replay/projector.js");
const FRAME: &str = include_str!("../../../www/replay/frame.js");

/// The build of a game as this binary has it.
#[derive(Clone)]
pub struct ViewerBuild {
    pub module: Module,
    hash: Arc<OnceLock<String>>,
}

impl ViewerBuild {
    pub(super) fn new(module: Module) -> Self {
        Self { module, hash: Arc::default() }
    }

    /// Returns the content hash by which replays name this build.
    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| hash_of_build(&self.page()))
    }

    pub fn page(&self) -> Bytes {
        let address = |kind, bytes: &[u8]| format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
        let [game, projector, frame] = [self.module.script, PROJECTOR.as_bytes(), FRAME.as_bytes()]
            .map(|script| address("text/javascript", script));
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
serve(game, project, "{wasm}");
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

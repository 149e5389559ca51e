//! The program that `tests/fuzz/run` builds.
#![no_main]

use std::{env, fs, path::Path, sync::LazyLock};
use warpback_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS
        .iter()
        .find(|target| target.name == name)
        .expect("the targets are up, down, snapshot, course, world and replay")
});

libfuzzer_sys::fuzz_target!(
    init: {
        let corpus = env::var("FUZZ_CORPUS").expect("run tests/fuzz/run");
        for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("cannot write a seed");
        }
    },
    |bytes: &[u8]| { (TARGET.feed)(bytes); }
);

//! `parity GAME TICKS DIR` plays the parity match natively and prints the result. It also writes the match's wasm into
//! DIR, so that a browser test can play the same match and compare.

use std::{env, fs, path::Path};

fn main() -> anyhow::Result<()> {
    let [_, game, ticks, folder] = &env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: parity GAME TICKS DIR");
    };
    for file in ["parity.js", "parity_bg.wasm"] {
        fs::copy(Path::new(env!("OUT_DIR")).join(file), Path::new(folder).join(file))?;
    }
    println!("{:?}", warpback_parity::play(game, ticks.parse()?));
    Ok(())
}

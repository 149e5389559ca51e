//! `faults GAME FIRST [LAST]` plays those fault seeds, and prints each that fails.

use warpback_tests::faults::play;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let ([game, first, last] | [game, first @ last]) = &arguments[..] else {
        anyhow::bail!("usage: faults GAME FIRST [LAST]")
    };
    let seeds = first.parse()?..=last.parse()?;
    let failures = seeds.clone().filter_map(|seed| play(game, seed, None).err());
    let failed = failures.inspect(|finding| println!("{finding}")).count();
    println!("{game}: {failed} of {} seeds failed", seeds.count());
    anyhow::ensure!(failed == 0, "not every seed passed");
    Ok(())
}

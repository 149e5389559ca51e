//! `versions export DIR [RELAY]` writes the first release's site; `versions serve ADDR` runs the second's relay.

use warpback_relay::{Arcade, assets};
use warpback_versions::Slide;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [command, folder, relay @ ..] if command == "export" => {
            let arcade = Arcade::new().game::<Slide<1>>(assets!("first"));
            arcade.export(folder.as_ref(), relay.first().map(String::as_str))?;
        }
        [command, address] if command == "serve" => {
            let server = Arcade::new().game::<Slide<2>>(assets!("second")).bind(address).await?;
            println!("{}", server.url());
            server.run(std::future::pending()).await;
        }
        _ => anyhow::bail!("give export DIR [RELAY], or serve ADDR"),
    }
    Ok(())
}

//! Serves dots on the address given, or on 127.0.0.1:8080.

use warpback_relay::{Arcade, assets};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:8080".into());
    let server = Arcade::new().game::<dots::Dots>(assets!("dots")).bind(&address).await?;
    println!("Dots is at {}", server.url());
    server.run(std::future::pending()).await;
    Ok(())
}

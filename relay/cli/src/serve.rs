//! `warpback serve`

use crate::{course, games, report::Format};
use std::{io::IsTerminal, path::PathBuf};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

pub const DATA: &str = "warpback-data";

#[derive(clap::Args)]
pub struct Serve {
    /// Where to listen; 0.0.0.0:8080 lets other machines in
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The folder that holds rankings and worlds; it is made if it is missing
    #[arg(long, value_name = "DIR", default_value = DATA)]
    data: PathBuf,
    /// A folder of race courses to list; by default "courses" in the data folder, if it is there
    #[arg(long, value_name = "DIR")]
    courses: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Serve {
    #[tokio::main]
    pub async fn run(self) -> anyhow::Result<()> {
        tracing_subscriber::fmt()
            .with_env_filter(
                EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy(),
            )
            .with_target(false)
            .with_writer(std::io::stderr)
            .with_ansi(std::io::stderr().is_terminal())
            .init();
        let courses = self.courses.or(Some(self.data.join("courses")).filter(|folder| folder.exists()));
        let arcade =
            courses.iter().try_fold(games::arcade(), |arcade, folder| course::add_folder(arcade, folder))?;
        let server = arcade.data(self.data).bind(&self.listen).await?;
        // Listening starts before the address is out, so that a prompt Ctrl-C is a clean stop too.
        let stop = stop_signal()?;
        let url = server.url();
        self.format
            .print(serde_json::json!({ "url": url }), &format!("Warpback is at {url} (Ctrl-C stops it)"))?;
        server.run(stop).await;
        tracing::info!("stopped");
        Ok(())
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

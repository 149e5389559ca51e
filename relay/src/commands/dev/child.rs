//! The supervisor's hold on a relay's process.

use super::messages::{MARK, Order, Report, Serving};
use anyhow::{Context, Result, bail};
use std::{
    io::{Write, stdout},
    path::Path,
    process::Stdio,
    time::Duration,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{self, ChildStdin, ChildStdout, Command},
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::timeout,
};

/// A relay plays a short match as it starts, so rules that never return are found out here.
const START_TIMEOUT: Duration = Duration::from_secs(20);
pub const STOP_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Child {
    process: process::Child,
    orders: ChildStdin,
    reports: UnboundedReceiver<Report>,
}

impl Child {
    /// Starts a relay, and waits until it needs the port and the data folder.
    pub async fn prepare(binary: &Path, listen: &str, data: &Path) -> Result<Self> {
        let mut command = Command::new(binary);
        command.args(["dev", "--listen", listen, "--relay-in"]).arg(data);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut process = command.spawn().with_context(|| format!("cannot run {}", binary.display()))?;
        let (orders, output) = process.stdin.take().zip(process.stdout.take()).context("it has no pipes")?;
        let (sender, reports) = unbounded_channel();
        tokio::spawn(read_output(output, sender));
        let mut child = Self { process, orders, reports };
        child.next_report().await?;
        Ok(child)
    }

    pub async fn serve(&mut self) -> Result<Serving> {
        self.order(&Order::Serve).await;
        match self.next_report().await? {
            Report::Serving(serving) => Ok(serving),
            Report::Prepared => bail!("the relay did not start to serve"),
        }
    }

    /// A relay that does not take the order has ended or is stuck, which is noticed elsewhere.
    pub async fn order(&mut self, order: &Order) {
        if let Ok(line) = serde_json::to_string(order) {
            timeout(STOP_TIMEOUT, self.orders.write_all(format!("{line}\n").as_bytes())).await.ok();
        }
    }

    /// Waits until it ends by itself, and says how.
    pub async fn ended(&mut self) -> String {
        self.process.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string())
    }

    /// Has it store its rooms and stop.
    pub async fn stop(self) {
        let Self { mut process, orders, .. } = self;
        drop(orders);
        if timeout(STOP_TIMEOUT, process.wait()).await.is_err() {
            process.kill().await.ok();
        }
    }

    async fn next_report(&mut self) -> Result<Report> {
        match timeout(START_TIMEOUT, self.reports.recv()).await {
            Ok(Some(report)) => Ok(report),
            Ok(None) => bail!("the relay stopped as it started ({})", self.ended().await),
            Err(_) => bail!("the relay did not start in {} s; do the rules loop?", START_TIMEOUT.as_secs()),
        }
    }
}

/// Picks the reports out of a relay's output, and passes on whatever the game has printed.
async fn read_output(output: ChildStdout, reports: UnboundedSender<Report>) {
    let mut lines = BufReader::new(output).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line);
        match line.split_once(MARK) {
            Some((printed, report)) => {
                write!(stdout(), "{printed}").ok();
                serde_json::from_str(report).map(|report| reports.send(report)).ok();
            }
            None => _ = writeln!(stdout(), "{line}"),
        }
    }
}

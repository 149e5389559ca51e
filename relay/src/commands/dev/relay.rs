//! The relay that the supervisor runs.

use super::{
    child::STOP_TIMEOUT,
    messages::{MARK, Order, Report, Serving},
};
use crate::{
    commands::{log, program::Program, serve::stop_signals},
    config::{Config, ListenAddress, Text},
    http::{AppState, dev},
    net::runtime::runtime,
    server::Server,
};
use anyhow::{Result, anyhow};
use futures::{StreamExt, stream};
use std::{
    fs,
    io::{Write, stdin, stdout},
    path::PathBuf,
    process,
    sync::Arc,
    thread,
};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub fn run(mut program: Program, listen: Text<ListenAddress>, data: PathBuf) -> Result<()> {
    let mut orders = read_orders();
    let _log = log::start();
    // It reads no settings file and no variables, which may name a real relay's data, cluster or webhook.
    let mut config = Config { listen, data, is_dev: true, ..Config::default() };
    program.configure(&mut config)?;
    let (title, media) = (config.title().to_owned(), swappable_media(&program));
    let games = program.games.into_iter().map(|game| (game.entry, game.run_room)).collect();
    runtime()?.block_on(async {
        report(&Report::Prepared)?;
        let Some(Order::Serve) = orders.recv().await else { return Ok(()) };
        let server = Server::bind(games, program.hooks, config).await?;
        let signals = stop_signals()?;
        let (url, lan_urls, port) = (server.url(), server.lan_urls(), server.port());
        report(&Report::Serving(Serving { title, url, lan_urls, port, media }))?;
        let orders_ended = stream::once(obey(orders, server.app().clone())).boxed();
        let no_settings = Arc::new(|| Err(anyhow!("dev has no settings")));
        server.run(stream::select(signals, orders_ended), stream::pending(), no_settings).await
    })
}

/// A name that two games have may stand for two files, so a change to either needs a build.
fn swappable_media(program: &Program) -> Vec<String> {
    let names = program.games.iter().flat_map(|game| game.entry.assets.media).map(|(name, _)| *name);
    let is_unique = |name: &&str| names.clone().filter(|other| other == name).count() == 1;
    names.clone().filter(is_unique).map(str::to_owned).collect()
}

fn read_orders() -> UnboundedReceiver<Order> {
    let (sender, orders) = unbounded_channel();
    thread::spawn(move || {
        for line in stdin().lines().map_while(Result::ok) {
            serde_json::from_str(&line).map(|order| sender.send(order)).ok();
        }
        drop(sender);
        // Rules that never return would keep the relay from stopping, and there may be no supervisor left to kill it.
        thread::sleep(STOP_TIMEOUT);
        process::exit(1);
    });
    orders
}

async fn obey(mut orders: UnboundedReceiver<Order>, app: AppState) {
    while let Some(order) = orders.recv().await {
        match order {
            Order::Serve => {}
            Order::Show(progress) => dev::show(&app, progress),
            Order::Swap(name, file) => match fs::read(&file) {
                Ok(contents) => dev::swap(&app, &name, contents.into()),
                Err(error) => tracing::warn!("cannot read {}: {error}", file.display()),
            },
        }
    }
}

fn report(report: &Report) -> Result<()> {
    Ok(writeln!(stdout().lock(), "{MARK}{}", serde_json::to_string(report)?)?)
}

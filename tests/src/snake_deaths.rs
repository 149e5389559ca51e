//! `snake_deaths WS_URL PLAYERS SOCKETS SECONDS` plays snake on a relay of your own, with scripted players who run 60
//! frames a second as a page does. It prints their deaths, and how many were unfair, as JSON.

use anyhow::{bail, ensure};
use std::{env, time::Duration};
use tokio::time::{Instant, MissedTickBehavior, interval};
use warpback_core::{
    Device,
    driver::{Client, JoinRequest, scripted},
};
use warpback_games::snake::Arena;
use warpback_relay::driver::{Received, Sockets};
use warpback_tests::DeathLog;

const FRAME: Duration = Duration::from_micros(16_667);
/// Players arrive this far apart, which spreads their frames as a crowd's are.
const ARRIVAL_GAP: Duration = Duration::from_millis(21);
const AGAIN_MS: f64 = 1000.0;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let [_, url, players, sockets, seconds] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: snake_deaths WS_URL PLAYERS SOCKETS SECONDS")
    };
    let mut playing = Vec::new();
    for number in 0..players.parse()? {
        playing.push(tokio::spawn(play(url.clone(), number, sockets.parse()?, seconds.parse()?)));
        tokio::time::sleep(ARRIVAL_GAP).await;
    }
    let mut logs = Vec::new();
    for player in playing {
        logs.push(player.await??);
    }
    let (deaths, unfair) = DeathLog::total(&logs);
    println!(r#"{{"deaths": {deaths}, "unfair": {unfair}}}"#);
    Ok(())
}

async fn play(url: String, number: u64, socket_count: usize, seconds: f64) -> anyhow::Result<DeathLog> {
    let name = format!("Script {}", number + 1);
    let mut client = Client::<Arena>::new(JoinRequest { name, unranked: true, ..JoinRequest::default() });
    let device = if number.is_multiple_of(2) { Device::Keys } else { Device::Stick };
    let mut controller = scripted::<Arena>(device, number);
    let mut sockets = Sockets::connect(url, socket_count).await?;
    let mut frames = interval(FRAME);
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let started = Instant::now();
    let now = || started.elapsed().as_secs_f64() * 1000.0;
    let mut log = DeathLog::default();
    let (mut again_at, mut down_bytes, mut most_sockets) = (0.0, 0, 0);

    client.connect(now());
    while now() < seconds * 1000.0 {
        sockets.send(client.take_outgoing().into_iter()).await;
        tokio::select! {
            received = sockets.receive(&mut down_bytes) => match received? {
                Received::Message(bytes) => {
                    client.receive(&bytes, now());
                    if let Some(state) = client.state() {
                        log.note_batch(&state.confirmed, client.seat());
                    }
                }
                Received::Redirects(_) => {}
                Received::Closed(frame) => bail!("the relay closed a connection: {}", frame.reason),
            },
            _ = frames.tick() => {
                let Some(seat) = client.seat() else { continue };
                client.frame(now(), &mut |game, tick| controller(game, seat, tick));
                log.note_frame(&client);
                if now() >= again_at {
                    again_at = now() + AGAIN_MS;
                    client.again();
                }
                client.take_notices();
                sockets.tend().await;
                most_sockets = most_sockets.max(sockets.count());
            }
        }
    }
    ensure!(client.seat().is_some() && client.stats().desyncs == 0, "a player had no seat, or a desync");
    ensure!(
        most_sockets == socket_count,
        "the relay accepted {most_sockets} of a player's {socket_count} sockets"
    );
    Ok(log)
}

//! Measures what a cluster of three relays costs Redis and the relays, for each room and for each join.

use std::{
    net::TcpStream,
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
use warpback_core::driver::{Hello, JoinRequest, Redirects, encode};
use warpback_games::bomber::Bomber;
use warpback_harness::{
    Relay, Usage, eventually,
    redis::{RedisServer, free_port},
    warpback,
};

/// The numbers of rooms to measure at. A turn-based room in which nobody moves costs almost nothing, so what is
/// measured is the cluster's own work.
const ROOMS: [usize; 3] = [0, 600, 6000];
const WINDOW: Duration = Duration::from_secs(10);

/// Returns five running totals: Redis's commands, the relays' script calls, Redis's bytes sent, Redis's CPU time, and
/// the relays' CPU time. Times are in microseconds.
fn counts(redis: &RedisServer, relays: &[Relay]) -> [f64; 5] {
    let info = redis.ask(&["INFO", "all"]);
    let number = |key: &str| -> f64 {
        let rest = info.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        rest.split(',').next().unwrap().parse().unwrap()
    };
    [
        number("total_commands_processed:"),
        number("cmdstat_evalsha:calls="),
        number("total_net_output_bytes:"),
        (number("used_cpu_sys:") + number("used_cpu_user:")) * 1e6,
        relays.iter().map(|relay| Usage::of(relay).cpu_seconds).sum::<f64>() * 1e6,
    ]
}

/// Asks for a quick match and follows any redirect. Returns the socket, and whether it was redirected.
fn join(relay: &Relay) -> (WebSocket<TcpStream>, bool) {
    let mut redirects = Redirects::new(format!("ws://{}/ws", relay.address));
    loop {
        let url = redirects.take().to_owned();
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(256);
        let tcp = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
        let mut socket = tungstenite::client::client_with_config(&url, tcp, Some(config)).unwrap().0;
        socket.send(Message::binary(encode(&(Hello::of::<Bomber>(), JoinRequest::default())))).unwrap();
        let text = socket.read().unwrap().into_text().unwrap().to_string();
        if !text.contains('?') {
            return (socket, url.contains('?'));
        }
        redirects.receive(text);
    }
}

fn main() {
    let redis = RedisServer::start(&[]);
    let relays = [(); 3].map(|()| {
        let address = format!("127.0.0.1:{}", free_port());
        let cluster_flags = ["--redis", &redis.url(), "--public-url", &format!("http://{address}")];
        Relay::start_from(warpback(&["--listen", &address, "--max-rooms", "4000"]).args(cluster_flags))
    });
    relays.iter().for_each(|relay| eventually(3.0, || relay.metric("relays")));
    let mut sockets: Vec<WebSocket<TcpStream>> = Vec::new();
    let keep_alive = |sockets: &mut [WebSocket<TcpStream>]| {
        sockets.iter_mut().for_each(|socket| socket.send(Message::Pong(Default::default())).unwrap())
    };
    for rooms in ROOMS {
        let (joins, before, mut redirected) = (2 * rooms - sockets.len(), counts(&redis, &relays), 0);
        let mut kept_alive_at = Instant::now();
        let began = kept_alive_at;
        for number in 0..joins {
            let (socket, was_redirected) = join(&relays[number % 3]);
            sockets.push(socket);
            redirected += usize::from(was_redirected);
            if kept_alive_at.elapsed() > WINDOW {
                keep_alive(&mut sockets);
                kept_alive_at = Instant::now();
            }
        }
        let (join_seconds, joined) = (began.elapsed().as_secs_f64(), counts(&redis, &relays));
        let listed = || relays[0].json("/api/rooms")["rooms"].as_array().unwrap().len();
        eventually(true, || listed() >= rooms);
        keep_alive(&mut sockets);

        let start = counts(&redis, &relays);
        std::thread::sleep(WINDOW);
        let end = counts(&redis, &relays);
        keep_alive(&mut sockets);
        let [commands, calls, bytes, redis_cpu, relay_cpu] =
            [0, 1, 2, 3, 4].map(|index| (end[index] - start[index]) / WINDOW.as_secs_f64());
        let asked = Instant::now();
        let list_bytes = (0..20).map(|_| relays[0].get("/api/rooms").1.len()).max().unwrap();
        let list_ms = asked.elapsed().as_secs_f64() * 1000.0 / 20.0;
        println!(
            "{} rooms, each second: {calls:.1} calls, {commands:.0} commands, {bytes:.0} B from Redis, {redis_cpu:.0} µs of Redis, \
             {relay_cpu:.0} µs of the relays; /api/rooms is {list_bytes} B in {list_ms:.2} ms",
            listed(),
        );
        if joins > 0 {
            let each = |index: usize| (joined[index] - before[index]) / joins as f64;
            println!(
                "  {joins} joins in {join_seconds:.1} s, {redirected} redirected; each, with the heartbeats meanwhile: {:.1} calls, {:.1} commands, \
                 {:.0} µs of Redis, {:.0} µs of the relays",
                each(1),
                each(0),
                each(3),
                each(4),
            );
        }
    }
}

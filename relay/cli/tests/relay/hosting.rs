//! What a host's settings do, and the headers that files are served with.

use std::{
    io::{BufRead, BufReader, Read},
    process::Stdio,
};
use tokio_tungstenite::tungstenite::{self, Message, client::IntoClientRequest};
use warpback_core::driver::JoinRequest;
use warpback_games::bomber::Bomber;
use warpback_harness::{Relay, await_close, header, warpback};

#[test]
fn files_are_compressed_and_only_hashed_ones_are_cached_for_good() {
    let relay = Relay::start();
    let wasm = format!("/{}", relay.json("/site.json")["games"][0]["wasm"].as_str().unwrap());
    let (head, packed) = relay.get_with(&wasm, "accept-encoding: deflate, gzip;q=0.8");
    let (mut unpacked, (_, plain)) = (Vec::new(), relay.get_with(&wasm, "accept-encoding: gzip;q=0"));
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut unpacked).unwrap();
    assert!(plain.starts_with(b"\0asm") && unpacked == plain && packed.len() < plain.len() / 2);
    assert_eq!(
        ["content-encoding", "vary", "cache-control"].map(|name| header(&head, name)),
        ["gzip", "accept-encoding", "public, max-age=31536000, immutable"]
    );
    for path in ["/", "/warpback.js", "/site.json"] {
        let (head, _) = relay.get(path);
        assert_eq!(
            ["cache-control", "x-content-type-options"].map(|name| header(&head, name)),
            ["no-cache", "nosniff"]
        );
        let (again, body) = relay.get_with(path, &format!("if-none-match: {}", header(&head, "etag")));
        assert!(again.contains("304") && body.is_empty());
    }
}

#[test]
fn every_route_is_under_the_prefix_and_the_last_slash_is_put_back() {
    let relay = Relay::start_with(&["--prefix", "fun/games"]);
    for path in ["", "warpback.js", "healthz", "metrics", "api/rooms", "api/rankings/sumo"] {
        assert!(relay.get(&format!("/fun/games/{path}")).0.contains("200 OK"), "{path}");
        assert_eq!(relay.get(&format!("/{path}")).1, "this relay answers under /fun/games/\n");
    }
    assert_eq!(header(&relay.get("/fun/games?game=race").0, "location"), "/fun/games/?game=race");
}

#[test]
fn the_title_stays_text_and_a_link_preview_has_a_whole_address() {
    let relay =
        Relay::start_with(&["--title", "<b>\"{head}\" & co", "--public-url", "https://games.example/fun"]);
    let page = relay.get("/").1;
    assert!(page.contains(r#"property="og:title" content="&lt;b&gt;&quot;{head}&quot; &amp; co""#), "{page}");
    let state =
        page.split(r#"og:image" content="https://games.example/fun"#).nth(1).unwrap().split('"').next();
    assert_eq!(header(&relay.get(state.unwrap()).0, "content-type"), "image/jpeg");
}

#[test]
fn a_game_that_is_off_and_a_visitor_past_a_limit_are_told_so() {
    let relay = Relay::start_with(&["--games", "sumo", "--max-rooms", "1", "--max-clients", "2"]);
    assert_eq!(await_close(&mut relay.visit::<Bomber>(JoinRequest::default()).socket).0, 4002);
    let mut first = relay.join(Some("one"));
    first.await_welcome();
    assert_eq!(
        await_close(&mut relay.join(Some("two")).socket),
        (1013, "the relay has all the rooms that it can run".into())
    );
    let mut second = relay.join(Some("one"));
    second.await_welcome();
    assert_eq!(
        await_close(&mut relay.join(Some("one")).socket),
        (1013, "the relay has all the clients that it can take".into())
    );
    second.socket.close(None).unwrap();
    while second.socket.read().is_ok() {}
    relay.join(Some("one")).await_welcome();
    first.assert_alive();
}

#[test]
fn only_allowed_origins_may_play_or_frame_the_page() {
    let relay = Relay::start_with(&["--allowed-origins", "capacitor://localhost,https://blog.example"]);
    let answer = |origin: &str| {
        let mut request = format!("ws://{}/ws", relay.address).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        let mut socket = tungstenite::client(request, relay.tcp()).unwrap().0;
        socket.send(Message::binary(&b"not a hello"[..])).unwrap();
        await_close(&mut socket).0
    };
    let own = format!("http://{}", relay.address);
    assert_eq!(
        ["https://blog.example", &own, "https://other.example", "null"].map(answer),
        [4000, 4000, 4015, 4015]
    );
    assert_eq!(
        ["capacitor://localhost", "ionic://localhost", "http://localhost"].map(answer),
        [4000, 4015, 4015]
    );
    assert!(
        header(&relay.get("/").0, "content-security-policy")
            .ends_with("frame-ancestors 'self' capacitor://localhost https://blog.example")
    );
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (proxy, are_apart) in [("127.0.0.1", true), ("10.0.0.0/8", false)] {
        let relay = Relay::start_with(&["--trusted-proxies", proxy]);
        let is_stopped = |from: &str| {
            relay.get_with("/api/rooms/k3x9bq", &format!("x-forwarded-for: {from}")).0.contains("429")
        };
        assert!((0..100).any(|_| is_stopped("192.0.2.1")));
        assert_eq!((0..10).all(|_| !is_stopped("192.0.2.2")), are_apart);
    }
}

#[test]
fn only_a_relay_on_every_interface_prints_addresses_for_other_machines() {
    let lines = |address| {
        let folder = tempfile::tempdir().unwrap();
        let mut command = warpback(&["--listen", address, "--prefix", "fun"]);
        let mut relay = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(relay.stdout.take().unwrap()).lines().map(Result::unwrap);
        let first = lines.next().unwrap();
        relay.kill().unwrap();
        relay.wait().unwrap();
        (first, lines.collect::<Vec<_>>())
    };
    assert_eq!(lines("127.0.0.1:0").1, [""; 0]);

    let (first, others) = lines("0.0.0.0:0");
    let port_and_path =
        first.strip_prefix("Warpback is at http://localhost:").unwrap().split(' ').next().unwrap();
    let interfaces = if_addrs::get_if_addrs().unwrap();
    let mut own = interfaces.iter().filter(|it| it.is_oper_up() && !it.is_loopback() && !it.is_link_local());
    let wanted = own
        .find(|it| it.ip().is_ipv4())
        .map(|it| format!("On your network it is at http://{}:{port_and_path}", it.ip()));
    assert_eq!(others.first(), wanted.as_ref());
}

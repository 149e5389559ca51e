//! Redis passwords, TLS, and cluster settings that cannot work.

use super::{
    cluster::{Cluster, cluster_flags, public_url},
    page::{TestPage, named},
};
use crate::worlds::DataFolder;
use std::{
    fs,
    process::Command,
    time::{Duration, Instant},
};
use warpback_games::sumo::Sumo;
use warpback_harness::{
    Relay, assert_fails_with, eventually, json_of,
    redis::{RedisServer, free_port},
    warpback,
};

const PASSWORD: &str = "hunter2/#?@";
const ESCAPED: &str = "hunter2%2F%23%3F%40";

/// Runs a command that must fail without showing the password, and returns all that it printed.
fn failure(command: &mut Command) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("printed");
    let file = fs::File::create(&path).unwrap();
    command.current_dir(&folder).env("RUST_LOG", "trace").stdout(file.try_clone().unwrap()).stderr(file);
    let (mut process, began) = (command.spawn().unwrap(), Instant::now());
    while process.try_wait().unwrap().is_none() && began.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(20));
    }
    process.kill().unwrap();
    let (status, printed) = (process.wait().unwrap(), fs::read_to_string(path).unwrap());
    assert!(status.code().is_some_and(|code| code != 0) && !printed.contains("hunter"), "{printed}");
    printed
}

#[test]
fn a_password_and_tls_work_and_the_password_is_never_shown() {
    let (data, port) = (DataFolder::new(), free_port());
    let [cert, key] = ["cert.pem", "key.pem"].map(|name| data.path(name));
    let subject = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=redis \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
    let made = Command::new("openssl")
        .args(subject.split_whitespace())
        .args(["-out", &cert, "-keyout", &key])
        .output();
    assert!(made.unwrap().status.success());
    let tls = [
        "--tls-port",
        &port.to_string(),
        "--tls-cert-file",
        &cert,
        "--tls-key-file",
        &key,
        "--tls-auth-clients",
        "no",
    ];
    let mut redis = RedisServer::start(&[&tls[..], &["--requirepass", PASSWORD]].concat());
    let command = |login: &str, trusted: Option<&str>| {
        let mut command = warpback(&[]);
        command
            .args(cluster_flags(&format!("rediss://{login}127.0.0.1:{port}"), free_port()))
            .env("RUST_LOG", "trace");
        command.envs(trusted.map(|file| ("SSL_CERT_FILE", file)));
        command
    };

    let login = format!(":{ESCAPED}@");
    let relays = [(); 2].map(|()| Relay::start_from(&mut command(&login, Some(&cert))));
    eventually(2.0, || relays[0].metric("relays"));
    redis.stop();
    eventually(true, || relays[0].log().contains("cannot use Redis"));
    let shown = [relays[0].log(), relays[0].get("/healthz").1, relays[0].get("/metrics").1].concat();
    assert!(shown.contains(&format!("127.0.0.1:{port}")) && !shown.contains("hunter"), "{shown}");

    redis.start_again();
    eventually("ok\n".into(), || relays[0].get("/healthz").1);
    assert!(failure(&mut command(":hunter3@", Some(&cert))).contains("invalid username-password"));
    assert!(failure(&mut command("", Some(&cert))).to_lowercase().contains("authentication required"));
    assert!(failure(&mut command(&login, None)).contains("certificate"));
    for typed in [PASSWORD, "hunter/2", "hunter#2"] {
        assert!(failure(&mut command(&format!(":{typed}@"), None)).contains("in a password, write"));
    }
}

#[test]
fn neither_help_nor_a_faulty_settings_file_shows_the_password() {
    let help =
        warpback(&["serve", "--help"]).env("WARPBACK_REDIS", "redis://:hunter2@x").output().unwrap().stdout;
    assert!(
        String::from_utf8(help).is_ok_and(|help| help.contains("WARPBACK_REDIS") && !help.contains("hunter"))
    );
    let data = DataFolder::new();
    for line in [
        "redis = redis://:hunter2@x",
        "redis = “redis://:hunter2@x”",
        "redis_url = \"redis://:hunter2@x\"",
        "password = \"hunter2\"",
        "redis://:hunter2@x",
        "max_rooms = \"redis://:hunter2@x\"",
    ] {
        fs::write(data.path("warpback.toml"), format!("title = \"x\"\n{line}\n")).unwrap();
        assert!(failure(&mut warpback(&["--config", &data.path("warpback.toml")])).contains("line 2"));
    }
}

#[test]
fn a_relay_starts_while_redis_is_down_but_not_without_a_public_url() {
    let (mut redis, data) = (RedisServer::start(&[]), DataFolder::new());
    redis.stop();
    assert_fails_with(
        &["--listen", "127.0.0.1:0", "--data", &data.path(""), "--redis", &redis.url()],
        "give public_url too",
    );
    let relay = Relay::start_from(warpback(&[]).args(cluster_flags(&redis.url(), free_port())));
    assert!(relay.get("/healthz").1.contains("Connection refused"));
    TestPage::<Sumo>::open(&relay, named("alone")).await_welcome(1);
    redis.start_again();
    eventually("ok\n".into(), || relay.get("/healthz").1);
}

#[test]
fn a_second_relay_with_the_same_address_or_a_copy_of_the_data_is_refused() {
    let (cluster, copy) = (Cluster::start(), DataFolder::new());
    json_of(&["backup", &copy.path("copy"), "--data", &cluster.data[0].path("")]);
    let (redis, taken) = (cluster.redis.url(), public_url(&cluster.relays[0]));
    std::thread::scope(|scope| {
        let twin = scope.spawn(|| {
            failure(&mut warpback(&["--listen", "127.0.0.1:0", "--redis", &redis, "--public-url", &taken]))
        });
        let copied =
            failure(warpback(&["--data", &copy.path("copy")]).args(cluster_flags(&redis, free_port())));
        assert!(
            copied.contains("a copy of this data folder")
                && twin.join().unwrap().contains("the same public_url")
        );
    });
    assert_eq!(
        (cluster.relays[0].get("/healthz").1.as_str(), cluster.relays[0].metric("relays")),
        ("ok\n", 3.0)
    );
}

#[test]
fn a_redis_error_that_contains_the_password_is_logged_without_it() {
    let redis = RedisServer::start(&["--rename-command", "AUTH", ""]);
    let url = format!("redis://:hunter2@127.0.0.1:{}", redis.port);
    assert!(failure(warpback(&[]).args(cluster_flags(&url, free_port()))).contains("unknown command 'AUTH'"));
}

//! What the relay serves to the kit's own page.

use serde_json::Value;
use std::collections::BTreeSet;
use warpback_harness::{Relay, header, warpback};

#[test]
fn brotli_is_smaller_than_gzip_and_unpacks_to_the_file() {
    let relay = Relay::start();
    let wasm = format!("/{}", relay.json("/site.json")["games"][0]["wasm"].as_str().unwrap());
    let [plain, gzipped, packed] =
        ["identity", "gzip", "br"].map(|name| relay.get_with(&wasm, &format!("accept-encoding: {name}")).1);
    let mut unpacked = Vec::new();
    brotli::BrotliDecompress(&mut &packed[..], &mut unpacked).unwrap();
    assert!(unpacked == plain && packed.len() < gzipped.len());
}

#[test]
fn the_encoding_follows_the_weights_in_the_request() {
    let relay = Relay::start();
    for (accepted, wanted) in [
        ("gzip, deflate, br, zstd", "br"),
        ("gzip, deflate", "gzip"),
        ("br;q=0.5, gzip", "gzip"),
        ("BR; Q=0.9, gzip;q=0.8", "br"),
        ("*", "br"),
        ("br;q=0, *", "gzip"),
        ("br;q=0, gzip;q=0.000", ""),
        ("identity, br;q=0.5", ""),
        ("br;q=much", ""),
        ("", ""),
    ] {
        let (head, _) = relay.get_with("/", &format!("accept-encoding: {accepted}"));
        assert_eq!(header(&head, "content-encoding"), wanted, "{accepted}");
    }
}

/// Returns the text between each `opening` in `text` and the next double quote.
fn quoted<'a>(text: &'a str, opening: &str) -> Vec<&'a str> {
    text.split(opening).skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

/// Returns the paths of the modules that the served module at `path` imports statically.
fn imports(relay: &Relay, path: &str) -> Vec<String> {
    let (head, code) = relay.get(&format!("/{path}"));
    assert!(head.contains("200 OK"), "{path}");
    let resolve = |specifier: &str| {
        let mut parts: Vec<_> = path.split('/').collect();
        parts.truncate(parts.len() - 1 - specifier.matches("../").count());
        parts.push(specifier.trim_start_matches(['.', '/']));
        parts.join("/")
    };
    ["from\"", "import\"", "import \""]
        .iter()
        .flat_map(|opening| quoted(&code, opening))
        .map(resolve)
        .collect()
}

/// Follows static imports from `entry`, as a browser does.
fn needed_by(relay: &Relay, entry: &str) -> BTreeSet<String> {
    let (mut needed, mut waiting) = (BTreeSet::new(), imports(relay, entry));
    while let Some(path) = waiting.pop() {
        if needed.insert(path.clone()) {
            waiting.extend(imports(relay, &path));
        }
    }
    needed
}

#[test]
fn the_page_and_the_element_name_just_the_modules_that_they_need_at_once() {
    let relay = Relay::start();
    let page = relay.get("/").1;
    let preloads: BTreeSet<_> =
        quoted(&page, r#"modulepreload" href=""#).into_iter().map(String::from).collect();
    let scripts = quoted(&page, r#"type="module" src=""#);
    assert_eq!(preloads, scripts.iter().flat_map(|script| needed_by(&relay, script)).collect());
    assert!(preloads.iter().any(|path| path.ends_with("/files.js")));

    let named = imports(&relay, "warpback.js");
    assert!(named[0].ends_with("/warpback.js"));
    assert_eq!(needed_by(&relay, &named[0]), named[1..].iter().cloned().collect());
}

#[test]
fn the_policy_spells_out_the_address_of_the_page() {
    let relay = Relay::start_with(&["--public-url", "https://games.example/fun"]);
    let (head, _) = relay.get("/");
    let own = "'self' http://relay https://relay https://games.example";
    let start = format!(
        "default-src {own}; script-src {own} 'wasm-unsafe-eval'; connect-src *; img-src {own} blob:;"
    );
    assert!(header(&head, "content-security-policy").starts_with(&start), "{head}");
}

#[test]
fn a_qr_code_is_a_bare_square_of_limited_text_that_is_never_logged() {
    let mut relay =
        Relay::start_from(warpback(&["--listen", "127.0.0.1:0", "--prefix", "fun"]).env("RUST_LOG", "trace"));
    let (head, body) = relay.get("/fun/qr?text=https%3A%2F%2Fa.example%2F%3Froom%3Dk3x9bq");
    assert_eq!(header(&head, "access-control-allow-origin"), "*");
    let rows: Vec<String> =
        serde_json::from_value(serde_json::from_str::<Value>(&body).unwrap()["rows"].take()).unwrap();
    // Thirty bytes fit version 2, which is 25 modules wide. Three of its corners have a finder pattern.
    assert_eq!(rows.iter().map(String::len).collect::<Vec<_>>(), [25; 25]);
    assert_eq!([&rows[0][..8], &rows[0][17..], &rows[24][..8]], ["11111110", "01111111", "11111110"]);

    let longest = "k3x9bq%E3%81%82a".repeat(102) + "abcd";
    assert!(relay.get(&format!("/fun/qr?text={longest}")).0.contains("200 OK"));
    for query in [&format!("?text={longest}e"), "?text=", "?room=k3x9bq", ""] {
        let (head, body) = relay.get(&format!("/fun/qr{query}"));
        assert!(head.contains("400 Bad Request") && body.contains("1024 bytes"), "{head}");
    }
    relay.interrupt();
    assert!(relay.log().contains("stopped") && !relay.log().contains("k3x9bq"));
}

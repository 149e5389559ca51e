//! `blocked_words`, on a real relay. `relay/src/blocked_words.rs` tests what counts as a match.

use super::{column, guest, refusal, say, seat};
use serde_json::{Value, json};
use warpback_harness::Relay;

#[test]
fn a_blocked_word_is_kept_out_of_names_room_names_and_chat() {
    let relay = Relay::start_with_admin(&["--blocked-words", "bad,ばか"]);
    let blocked = |what| json!({ "type": "blocked", "what": what });
    assert_eq!(
        ["ＢＡＤ room", "badger"].map(|room| refusal(&relay, 1, guest("Ann", room))),
        [Some(4025), None]
    );

    // A name is cut to 16 characters, which here leaves the blocked word.
    let mut rude = seat(&relay, 1, guest("twelve chars badge", "den"));
    rude.client.rename("ﾊﾞｶ".into());
    assert_eq!(rude.await_service(), blocked("name"));
    assert_eq!(
        [say(&mut rude, "b\u{200b} a d!"), say(&mut rude, "nice badge")],
        [Err(blocked("chat")), Ok(())]
    );
    let room = relay.admin("GET room?game=sumo&room=den", Value::Null);
    assert_eq!(
        (column(&room["players"], "name"), column(&room["chat"], "text")),
        (vec![json!("Player")], vec![json!("nice badge")])
    );
}

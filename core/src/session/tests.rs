//! A session on its own, with no game and no connections.

use super::*;
use crate::protocol::{decode_exactly, encode};

const CLEANER: TextCleaner = TextCleaner::NATIVE;

fn admit(session: &mut Session, name: &str, token: Option<&str>, source: u64) -> Member {
    let request = JoinRequest { name: name.into(), token: token.map(Into::into), ..JoinRequest::default() };
    let applicant = Applicant { request: &request, fresh_token: format!("token of {name}"), source };
    session.admit(applicant, std::iter::empty(), CLEANER).unwrap()
}

#[test]
fn a_session_goes_on_from_its_serialised_form() {
    let mut session = Session::new("friends", 3);
    session.ownership.make_private();
    let [ann, mut bo, cy] =
        [("Ann", 1), ("Bo", 2), ("Cy", 3)].map(|(name, source)| admit(&mut session, name, None, source));
    session.ownership.add_world_owner(Seat(1));
    session.ownership.set_world_lock(bo.seat, true);
    session.bans.add("Cy", Some(&cy), ann.source);
    session.seating.get_mut(Seat(2)).unwrap().give_up();
    while session.chat.say(&mut bo, "hello", CLEANER, 0.0).is_ok() {}
    session.chat.remember_limiter(&bo, 0.0);
    session.seating.get_mut(Seat(0)).unwrap().mark_away(0.0);

    let mut copy: Session = decode_exactly(&encode(&session)).unwrap();

    let mut bo = admit(&mut copy, "Someone else", Some("token of Bo"), 2);
    assert_eq!((bo.seat, bo.name.as_str()), (Some(Seat(1)), "Bo"));
    assert_eq!(copy.chat.history().len(), 5);
    assert_eq!(copy.chat.say(&mut bo, "again", CLEANER, 1.0), Err(ChatRefusal::RateLimited));
    assert!(copy.bans.bars("Another name", 3, CLEANER) && !copy.bans.bars("Bo", 2, CLEANER));
    assert!(copy.ownership.may_edit_world(Seat(1)) && !copy.ownership.may_edit_world(Seat(0)));

    assert_eq!(copy.vacate_expired(1.0).map(|vacated| vacated.seat), Some(Seat(2)));
    assert!(copy.vacate_expired(19_999.0).is_none() && copy.ownership.owns_room(ann.seat));
    assert!(copy.vacate_expired(20_000.0).unwrap().was_room_owner);
    assert!(copy.ownership.owns_room(bo.seat));
}

#[test]
fn the_next_holder_of_a_seat_inherits_neither_its_token_nor_its_world() {
    let mut session = Session::new("world", 1);
    admit(&mut session, "Ann", None, 1);
    session.ownership.add_world_owner(Seat(0));
    session.seating.get_mut(Seat(0)).unwrap().give_up();
    assert_eq!(session.seating.seat_with_token("token of Ann"), None);
    session.vacate_expired(0.0).unwrap();

    let bo = admit(&mut session, "Bo", None, 2);
    assert_eq!(bo.seat, Some(Seat(0)));
    assert!(!session.ownership.set_world_lock(bo.seat, true));
}

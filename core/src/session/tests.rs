//! A session on its own, with no game and no connections.

use super::*;
use crate::protocol::{PlayerId, decode_exactly, encode};

const CLEANER: TextCleaner = TextCleaner::NATIVE;

fn request(name: &str, token: Option<&str>) -> JoinRequest {
    JoinRequest {
        name: name.into(),
        secret: Some(name.into()),
        token: token.map(Into::into),
        ..JoinRequest::default()
    }
}

/// Seats a guest whose secret is their name, and whose new token would be `fresh_token`.
fn admit(session: &mut Session, name: &str, token: Option<&str>, fresh_token: &str) -> Member {
    let request = request(name, token);
    let applicant = Applicant { request: &request, identity: Identity::guest(name, 1), fresh_token };
    session.admit(applicant, std::iter::empty(), CLEANER).unwrap()
}

#[test]
fn a_session_goes_on_from_its_serialised_form() {
    let mut session = Session::new("friends", 3);
    let [ann, mut bo, cy] = ["Ann", "Bo", "Cy"].map(|name| admit(&mut session, name, None, name));
    session.ownership.make_private(Some(ann.identity.player));
    session.admission.ban(cy.identity.player, false, Role::Owner);
    session.seating.get_mut(Seat(2)).unwrap().give_up();
    while session.chat.say(&mut bo, "hello", CLEANER, 0.0).is_ok() {}
    session.chat.remember_limiter(&bo, 0.0);
    session.seating.get_mut(Seat(0)).unwrap().mark_away(0.0);

    let mut copy: Session = decode_exactly(&encode(&session)).unwrap();

    let mut bo = admit(&mut copy, "Bo", Some("Bo"), "unused");
    assert_eq!((bo.seat, bo.name.shown.as_str()), (Some(Seat(1)), "Bo"));
    assert_eq!(copy.chat.history().len(), 5);
    assert_eq!(copy.chat.say(&mut bo, "again", CLEANER, 1.0), Err(ChatRefusal::RateLimited));
    assert_eq!(copy.check_admission(&request("Cy", Some("Cy")), &cy.identity), Err(KICKED));
    assert_eq!(
        [&ann, &bo].map(|member| copy.ownership.role_of(&member.identity)),
        [Role::Owner, Role::Member]
    );

    assert_eq!(copy.seating.take_expired(1.0).map(|(seat, _)| seat), Some(Seat(2)));
    assert!(copy.seating.take_expired(19_999.0).is_none() && copy.seating.take_expired(20_000.0).is_some());
}

#[test]
fn a_seat_that_is_taken_back_by_id_forgets_the_old_tabs_token() {
    let mut session = Session::new("friends", 3);
    admit(&mut session, "Ann", None, "first tab");
    session.seating.get_mut(Seat(0)).unwrap().mark_away(0.0);
    assert_eq!(admit(&mut session, "Ann", None, "second tab").seat, Some(Seat(0)));
    assert_eq!(admit(&mut session, "Ann", Some("first tab"), "third").seat, Some(Seat(1)));
}

#[test]
fn a_token_gives_its_seat_to_a_guest_who_has_lost_their_secret_but_not_to_another_account() {
    let mut session = Session::new("friends", 3);
    let ann = admit(&mut session, "Ann", None, "the tab's");
    let forgetful = admit(&mut session, "Ann's new secret", Some("the tab's"), "another");
    assert_eq!((forgetful.seat, forgetful.identity.player), (ann.seat, ann.identity.player));

    let member = Identity {
        player: PlayerId::of_subject("bo"),
        account: Some(Account::default()),
        ..Identity::default()
    };
    assert_eq!(session.seat_for_token(&request("Bo", Some("the tab's")), &member), None);
    let applicant =
        Applicant { request: &request("Bo", None), identity: member, fresh_token: "the member's" };
    session.admit(applicant, std::iter::empty(), CLEANER).unwrap();
    assert_eq!(session.seat_for_token(&request("Ann", Some("the member's")), &ann.identity), None);
}

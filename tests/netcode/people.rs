//! Player ids, and the roles, bans and names that hang on them.

use super::*;
use warpback_core::{
    Level,
    driver::{
        Account, AttendeeStatus, CloseCode, Identity, KICKED, LevelSpec, Moderation, OwnerAction, PlayerId,
        Role,
    },
};
use warpback_games::{race::Race, voxel::Voxel};

/// The address that everyone in these tests shares, unless a test says otherwise.
const HOME: u64 = 1;

fn guest(secret: &str) -> Identity {
    Identity::guest(secret, HOME)
}

fn id(secret: &str) -> PlayerId {
    PlayerId::of_secret(secret)
}

fn member(name: &str, is_moderator: bool) -> Identity {
    let account = Account { subject: name.into(), name: name.into(), is_moderator };
    Identity { player: PlayerId::of_subject(name), account: Some(account), ..guest("") }
}

fn watching(name: &str) -> JoinRequest {
    JoinRequest { spectate: true, ..named(name) }
}

fn kick(secret: &str) -> OwnerAction {
    OwnerAction::Kick { player: id(secret), bans_address: false }
}

/// A room, and the things that a test does to it. Each action lets enough time pass to take effect.
struct Scene<G: warpback_core::Game>(Stepper<G>);

impl<G: warpback_core::Game> Scene<G> {
    /// Opens a private room that the guest with the secret "ann" has made.
    fn private() -> Self {
        let mut stepper = Stepper::new(8, 1);
        stepper.room.make_private(Some(id("ann")));
        Self(stepper)
    }

    fn enter(&mut self, identity: Identity, request: JoinRequest) -> usize {
        let peer = self.0.add_as(identity, request, lag(0.0));
        self.0.run(100);
        peer
    }

    /// Seats the guest whose secret and name are both this.
    fn seat(&mut self, name: &str) -> usize {
        self.enter(guest(name), named(name))
    }

    fn ask(&mut self, peer: usize, action: OwnerAction) {
        self.0.peers[peer].client.moderate(action);
        self.0.run(100);
    }

    fn refusal(&self, peer: usize) -> Option<CloseCode> {
        self.0.peers[peer].fault.map(|fault| fault.0)
    }

    /// Returns why this guest would be refused now, if they would.
    fn try_entering(&mut self, identity: Identity) -> Option<CloseCode> {
        let peer = self.enter(identity, watching("someone"));
        self.refusal(peer)
    }

    fn moderation(&self, peer: usize) -> Moderation {
        let latest = self.0.peers[peer].notices.iter().rev().find_map(|notice| match notice {
            Notice::Moderation(moderation) => Some(*moderation),
            _ => None,
        });
        latest.unwrap()
    }

    fn role(&self, peer: usize) -> Role {
        self.moderation(peer).role
    }

    fn names(&self, peer: usize) -> Vec<&str> {
        self.0.peers[peer].client.people().iter().map(|person| person.name.as_str()).collect()
    }

    /// Reads every page of the list of people, and sorts it by name.
    fn list(&mut self, peer: usize) -> Vec<(String, AttendeeStatus)> {
        let (mut listed, mut after) = (Vec::new(), None);
        loop {
            self.0.peers[peer].client.list_people(after);
            self.0.run(100);
            let page = self.0.peers[peer].notices.iter().rev().find_map(|notice| match notice {
                Notice::People(page) => Some(page),
                _ => None,
            });
            let page = page.unwrap();
            after = page.people.last().map(|person| person.player);
            listed.extend(page.people.iter().map(|person| (person.name.clone(), person.status)));
            if page.is_last {
                listed.sort();
                return listed;
            }
        }
    }
}

#[test]
fn a_second_window_gets_a_second_seat_but_a_reopened_tab_gets_its_own_back() {
    let mut scene = Scene::<Sumo>::private();
    let [first, second] = ["ann"; 2].map(|name| scene.seat(name));
    assert_eq!(scene.names(second), ["ann", "ann 2"]);
    scene.0.disconnect(first);
    scene.0.run(15_000);
    let reopened = scene.seat("ann");
    assert_eq!(
        (scene.0.peers[reopened].client.seat(), scene.names(second)),
        (Some(Seat(0)), vec!["ann", "ann 2"])
    );
}

#[test]
fn a_private_room_is_its_makers_while_they_only_watch_and_whoever_sits_first() {
    let mut scene = Scene::<Sumo>::private();
    let at_prompt = scene.enter(guest("ann"), watching(""));
    let bo = scene.seat("bo");
    assert_eq!([at_prompt, bo].map(|peer| scene.role(peer)), [Role::Owner, Role::Member]);
    // Giving a name replaces the connection, and nobody stands in for that moment.
    scene.0.disconnect(at_prompt);
    scene.0.run(1000);
    assert_eq!(scene.role(bo), Role::Member);
    let ann = scene.seat("ann");
    assert_eq!(scene.role(ann), Role::Owner);
}

#[test]
fn a_stand_in_has_lesser_powers_and_gives_them_back() {
    let mut scene = Scene::<Sumo>::private();
    let [ann, bo, cy, _] = ["ann", "bo", "cy", "di"].map(|name| scene.seat(name));
    scene.0.disconnect(ann);
    scene.0.run(19_000);
    assert_eq!(scene.role(bo), Role::Member);
    scene.0.run(2000);
    assert_eq!([bo, cy].map(|peer| scene.role(peer)), [Role::StandIn, Role::Member]);

    let bar_everyone = OwnerAction::Kick { player: id("di"), bans_address: true };
    for action in [kick("ann"), OwnerAction::HandOver(id("bo")), OwnerAction::Close(true), bar_everyone] {
        scene.ask(bo, action);
    }
    assert_eq!(scene.names(bo), ["bo", "cy"]);
    let back = scene.seat("ann");
    assert_eq!([back, bo].map(|peer| scene.role(peer)), [Role::Owner, Role::Member]);
}

#[test]
fn the_owner_can_hand_the_room_to_someone_who_is_in_it() {
    let mut scene = Scene::<Sumo>::private();
    let [ann, bo] = ["ann", "bo"].map(|name| scene.seat(name));
    scene.ask(ann, OwnerAction::HandOver(id("nobody")));
    assert_eq!(scene.role(ann), Role::Owner);
    scene.ask(ann, OwnerAction::HandOver(id("bo")));
    scene.ask(ann, kick("bo"));
    assert_eq!(
        ([ann, bo].map(|peer| scene.role(peer)), scene.refusal(bo)),
        ([Role::Member, Role::Owner], None)
    );
}

#[test]
fn a_guest_who_enters_a_private_world_before_its_keys_holder_has_no_powers() {
    let mut scene = Scene::<Voxel>::private();
    let early = scene.seat("ann");
    scene.0.run(21_000);
    let owner = scene.enter(Identity { has_world_key: true, ..guest("bo") }, named("bo"));
    scene.ask(early, kick("bo"));
    assert_eq!(
        ([early, owner].map(|peer| scene.role(peer)), scene.refusal(owner)),
        ([Role::Member, Role::WorldOwner], None)
    );
    scene.ask(owner, kick("ann"));
    assert_eq!(scene.refusal(early), Some(CloseCode::Kicked));
}

#[test]
fn a_ban_hits_one_id_under_any_name_and_can_be_undone() {
    let mut scene = Scene::<Sumo>::private();
    let ann = scene.seat("ann");
    let [innocent, offender] =
        ["innocent", "offender"].map(|secret| scene.enter(guest(secret), named("Guest")));
    let namesake = scene.enter(guest("namesake"), watching("Sam"));
    let second_window = scene.enter(guest("offender"), named("Sam"));
    scene.ask(innocent, kick("offender"));
    scene.ask(ann, kick("ann"));
    assert_eq!(scene.names(ann).len(), 4);

    scene.ask(ann, kick("offender"));
    let faults = [innocent, namesake, offender, second_window].map(|peer| scene.0.peers[peer].fault);
    assert_eq!(faults, [None, None, Some(KICKED), Some(KICKED)]);
    let [renamed, later] = ["offender", "later"].map(|secret| scene.enter(guest(secret), named("guest")));
    assert_eq!([renamed, later].map(|peer| scene.refusal(peer)), [Some(CloseCode::Kicked), None]);

    let is_banned = |(_, status): &(String, AttendeeStatus)| *status == AttendeeStatus::Banned;
    assert_eq!([ann, innocent].map(|peer| scene.list(peer).iter().any(is_banned)), [true, false]);
    scene.ask(ann, OwnerAction::Unban(id("offender")));
    assert_eq!(scene.try_entering(guest("offender")), None);
}

#[test]
fn a_nameless_spectator_and_someone_who_is_away_or_gone_stay_out_too() {
    let mut scene = Scene::<Sumo>::private();
    let [ann, away] = ["ann", "away"].map(|name| scene.seat(name));
    let [_, gone] = ["nameless", "gone"].map(|secret| scene.enter(guest(secret), watching("")));
    scene.0.disconnect(away);
    scene.0.disconnect(gone);
    for secret in ["nameless", "away", "gone"] {
        scene.ask(ann, kick(secret));
        assert_eq!(scene.try_entering(guest(secret)), Some(CloseCode::Kicked), "{secret}");
    }
    scene.0.connect(away);
    scene.0.run(100);
    assert_eq!((scene.refusal(away), scene.names(ann)), (Some(CloseCode::Kicked), vec!["ann"]));
}

#[test]
fn barring_an_address_or_closing_the_room_stops_newcomers_and_nobody_else() {
    let mut scene = Scene::<Sumo>::private();
    let [ann, ..] = ["ann", "friend", "offender"].map(|name| scene.seat(name));
    scene.ask(ann, OwnerAction::Kick { player: id("offender"), bans_address: true });
    assert_eq!(scene.try_entering(guest("cleared storage")), Some(CloseCode::Closed));
    assert_eq!([guest("friend"), Identity::guest("far", 2)].map(|who| scene.try_entering(who)), [None; 2]);

    scene.ask(ann, OwnerAction::Close(true));
    assert_eq!(scene.try_entering(Identity::guest("on mobile data", 3)), Some(CloseCode::Closed));
    assert_eq!(scene.try_entering(Identity::guest("far", 2)), None);
    scene.ask(ann, OwnerAction::Close(false));
    assert_eq!(scene.try_entering(Identity::guest("on mobile data", 3)), None);
}

#[test]
fn a_moderator_has_powers_in_any_room_and_over_its_owner() {
    for mut scene in [Scene::<Sumo>::private(), Scene(Stepper::new(8, 1))] {
        let ann = scene.seat("ann");
        let moderator = scene.enter(member("Mo", true), watching(""));
        scene.ask(ann, OwnerAction::Kick { player: PlayerId::of_subject("Mo"), bans_address: false });
        scene.ask(moderator, kick("ann"));
        assert_eq!([ann, moderator].map(|peer| scene.refusal(peer)), [Some(CloseCode::Kicked), None]);
        assert_eq!(scene.try_entering(guest("ann")), Some(CloseCode::Kicked));
    }
}

#[test]
fn the_list_has_everyone_once_however_many_pages_that_takes() {
    let mut scene = Scene::<Sumo>::private();
    let [ann, _, away] = ["ann", "ann", "away"].map(|name| scene.seat(name));
    scene.0.disconnect(away);
    scene.enter(guest("silent"), watching("silent"));
    let statuses = [AttendeeStatus::Playing, AttendeeStatus::Away, AttendeeStatus::Watching];
    assert_eq!(Vec::from_iter(scene.list(ann).into_iter().map(|(_, status)| status)), statuses);

    for number in 0..250 {
        scene.0.add_as(guest(&number.to_string()), watching(""), lag(0.0));
    }
    scene.0.run(100);
    let mut listed = scene.list(ann);
    listed.dedup();
    assert_eq!(listed.len(), 253);
}

#[test]
fn a_guest_can_change_their_name_but_not_to_one_that_is_taken_or_too_often() {
    let mut scene = Scene::<Sumo>::private();
    let [ann, typo] = ["Ann", "Bpb"].map(|name| scene.seat(name));
    for (typed, shown) in
        [("Bob", "Bob"), ("Ａｎｎ", "Ａｎｎ 2"), ("1", "1"), ("2", "2"), ("Bo", "Bo"), ("again", "Bo")]
    {
        scene.0.peers[typo].client.rename(typed.into());
        scene.0.run(100);
        assert_eq!(scene.names(ann), ["Ann", shown]);
    }
    assert_eq!(count(&scene.0.peers[ann], |notice| matches!(notice, Notice::Renamed { .. })), 5);
    assert_eq!(count(&scene.0.peers[ann], |notice| matches!(notice, Notice::Left(_))), 0);
}

#[test]
fn a_verified_player_keeps_the_sites_name_and_a_guest_who_had_it_gives_way() {
    let mut scene = Scene::<Sumo>::private();
    let impostor = scene.enter(guest("impostor"), named("✓ Ann"));
    let ann = scene.enter(member("Ann", false), named("Somebody else"));
    scene.0.peers[ann].client.rename("Queen".into());
    scene.0.run(100);
    let people = scene.0.peers[impostor].client.people().iter();
    let seen: Vec<_> = people.map(|person| (person.name.as_str(), person.player.is_verified())).collect();
    assert_eq!(seen, [("Ann 2", false), ("Ann", true)]);
}

#[test]
fn a_ban_is_lifted_only_by_a_role_as_great_as_the_one_that_made_it() {
    let mut scene = Scene::<Sumo>::private();
    let [_, bo] = ["ann", "bo"].map(|name| scene.seat(name));
    let moderator = scene.enter(member("mo", true), watching(""));
    scene.ask(moderator, kick("ann"));
    assert_eq!(scene.role(bo), Role::StandIn);
    assert!(scene.list(bo).iter().all(|(name, _)| name != "ann"));
    scene.ask(bo, OwnerAction::Unban(id("ann")));
    assert_eq!(scene.try_entering(guest("ann")), Some(CloseCode::Kicked));
    scene.ask(moderator, OwnerAction::Unban(id("ann")));
    assert_eq!(scene.try_entering(guest("ann")), None);
}

#[test]
fn a_public_room_bars_ids_and_never_newcomers() {
    let mut scene = Scene::<Sumo>(Stepper::new(8, 1));
    scene.0.room.make_public();
    scene.seat("bo");
    let moderator = scene.enter(member("mo", true), watching(""));
    scene.ask(moderator, OwnerAction::Close(true));
    scene.ask(moderator, OwnerAction::Kick { player: id("bo"), bans_address: true });
    assert_eq!(["bo", "cy"].map(|name| scene.try_entering(guest(name))), [Some(CloseCode::Kicked), None]);
}

#[test]
fn a_guest_who_was_away_when_a_verified_player_took_their_name_gives_way_on_return() {
    let mut scene = Scene::<Sumo>::private();
    let away = scene.seat("bo");
    scene.0.disconnect(away);
    let verified = scene.enter(member("bo", false), named(""));
    scene.seat("bo");
    assert_eq!(scene.names(verified), ["bo 2", "bo"]);
}

#[test]
fn a_result_says_when_the_loser_was_sent_out() {
    let mut scene = Scene::<warpback_games::bomber::Bomber>(Stepper::new(2, 1));
    scene.0.room.make_private(Some(id("ann")));
    let [ann, _] = ["ann", "bo"].map(|name| scene.seat(name));
    scene.ask(ann, kick("bo"));
    scene.0.run(1000);
    let result = scene.0.room.take_events().matches.concat();
    let lines = Vec::from_iter(result.iter().map(|line| (line.name.as_str(), line.place, line.was_kicked)));
    assert_eq!(lines, [("ann", 1, false), ("bo", 2, true)]);
}

#[test]
fn the_owner_chooses_the_level_though_a_friend_sat_down_first() {
    let mut scene = Scene::<Race>::private();
    for name in ["bo", "ann"] {
        scene.seat(name);
    }
    let reversed = LevelSpec { is_reversed: true, ..scene.0.room.level().unwrap().spec().clone() };
    let connections = Vec::from_iter(scene.0.room.seated());
    let outcomes = connections.into_iter().map(|(connection, seat)| {
        scene.0.room.choose_level(
            connection,
            Level::prepare::<Race>(reversed.clone()).unwrap(),
            1,
            scene.0.now,
        );
        (seat, scene.0.room.level().unwrap().spec().is_reversed)
    });
    assert_eq!(Vec::from_iter(outcomes), [(Seat(0), false), (Seat(1), true)]);
}

//! The sync test passes the five games, and catches games that are broken on purpose.
#![allow(clippy::disallowed_types)]

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
};
use warpback_core::{Game, Mirror, Nearby, Seat, Setup, Stick, Thing, Things, Tick, math::Vec2, sync_test};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};

/// The state and the step of a [`Toy`].
trait Rules: Clone + Default + Serialize + DeserializeOwned + Send + 'static {
    fn step(&mut self, tick: u32);
}

/// Makes a Mirror game of some [`Rules`], so that each test need only write its bug.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Toy<R>(R);

impl<R: Rules> Game for Toy<R> {
    const NAME: &'static str = "toy";
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self(R::default())
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        self.0.step(tick.number());
    }
}

/// Checks that the sync test fails for `G`, with a message that contains each of `parts`.
#[track_caller]
fn assert_finds<G: Game>(parts: &[&str]) {
    let finding = *std::panic::catch_unwind(sync_test::<G>).unwrap_err().downcast::<String>().unwrap();
    assert!(parts.iter().all(|part| finding.contains(part)), "{finding}");
}

#[test]
fn the_mirrored_games_are_in_sync() {
    sync_test::<Sumo>();
    sync_test::<Race>();
    sync_test::<Bomber>();
}

#[test]
fn the_large_games_are_in_sync() {
    sync_test::<Arena>();
    sync_test::<Voxel>();
}

#[test]
fn hidden_state_is_caught() {
    thread_local!(static SHOTS: Cell<u32> = const { Cell::new(0) });
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Hidden {
        calm: u32,
        shots: Vec<u32>,
    }
    impl Rules for Hidden {
        fn step(&mut self, tick: u32) {
            self.calm += 1;
            if tick == 40 {
                self.shots = vec![7, SHOTS.replace(SHOTS.get() + 1)];
            }
        }
    }
    assert_finds::<Toy<Hidden>>(&[
        "at tick 40: `shots[1]` is 0 in the room, but 1 when the tick is run again",
        "a static",
    ]);
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Owners<M> {
    owners: M,
}

impl<M: FromIterator<(u32, u32)> + Clone + Default + Serialize + DeserializeOwned + Send + 'static> Rules
    for Owners<M>
{
    fn step(&mut self, tick: u32) {
        if tick == 9 {
            self.owners = (0..30).map(|cell| (cell, cell % 3)).collect();
        }
    }
}

#[test]
fn the_order_of_a_map_is_caught_and_the_fix_passes() {
    assert_finds::<Toy<Owners<HashMap<u32, u32>>>>(&["at tick 9: `owners[", "Use BTreeMap"]);
    sync_test::<Toy<Owners<BTreeMap<u32, u32>>>>();
}

#[test]
fn a_field_left_out_of_the_snapshot_is_caught() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Skipped {
        height: u32,
        #[serde(skip)]
        speed: u32,
    }
    impl Rules for Skipped {
        fn step(&mut self, tick: u32) {
            self.height += self.speed;
            self.speed += u32::from(tick == 100);
        }
    }
    assert_finds::<Toy<Skipped>>(&[
        "at tick 101: `height` is 1 in the room, but 0 in a page that joined",
        "serde(skip)",
    ]);
}

#[test]
fn a_nan_is_caught() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Aimless {
        aim: Vec2,
    }
    impl Rules for Aimless {
        fn step(&mut self, tick: u32) {
            self.aim = (Vec2::X * (5.0 - tick as f32)).normalize();
        }
    }
    assert_finds::<Toy<Aimless>>(&["at tick 5: `aim[0]` is NaN", "normalize_or_zero"]);
}

/// A Nearby game with one entity, which the room changes at tick 20 without sending a delta (a note).
#[derive(Clone)]
struct MissingDelta(Option<u32>);

impl Game for MissingDelta {
    const NAME: &'static str = "untold";
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Nearby;

    fn new(_: &Setup) -> Self {
        Self(Some(0))
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        self.0 = self.0.map(|height| height + u32::from(tick.number() == 20));
    }
}

impl Things for MissingDelta {
    const HALF_SIDE: f32 = 100.0;
    const MARGIN: f32 = 10.0;
    type Whole = u32;
    type Note = ();
    type Overview = ();
    type Personal = ();

    fn cover(&self, mut cover: impl FnMut(Thing, Vec2, f32)) {
        cover(Thing::new(3, 0), Vec2::ZERO, 1.0);
    }
    fn sight(&self, _: Option<Seat>) -> (Vec2, f32) {
        (Vec2::ZERO, 50.0)
    }
    fn notes(&self) -> &[(Thing, ())] {
        &[]
    }
    fn overview(&self) {}
    fn personal(&self, _: Seat) {}
    fn whole(&self, _: u16) -> Option<u32> {
        self.0
    }
    fn unseen() -> Self {
        Self(None)
    }
    fn enter(&mut self, _: u16, whole: u32) {
        self.0 = Some(whole);
    }
    fn forget(&mut self, _: u16) {
        self.0 = None;
    }
    fn survey(&mut self, (): (), _: Option<(Seat, ())>) {}
    fn follow(&mut self, _: &[(u16, ())], _: &mut Tick<Self>) {}
    fn guess(&mut self, _: &mut Tick<Self>) {}
}

#[test]
fn a_change_with_no_delta_is_caught() {
    assert_finds::<MissingDelta>(&[
        "at tick 21: in thing 3",
        "is 1 in the room, but 0 in a page",
        "Send a note",
    ]);
}

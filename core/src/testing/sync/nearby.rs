//! The sync test of a game whose pages hold only the things near them.

use super::{HIDDEN_STATE, crowd::Crowd, fields::Fields};
use crate::{
    Ghosts, Seat, Setup, Step, Things,
    api::state::{Change, GameState, ticks_per_batch},
    protocol::encode,
    replication::nearby::{NearbyReplica, NearbyReplicator, Thing},
    replication::{Replica, Replicator},
};

const SECONDS: u32 = 10;
const VIEWER: Option<Seat> = Some(Seat(0));
const UNTOLD: &str = "Things::follow must do to a thing what Game::step did. Send a note for whatever a page cannot \
    work out, and put all that it needs into the whole.";

/// Moves a person whose input the step itself does not get.
type Haunt<G> = fn(&mut GameState<G>, Seat, <G as crate::Game>::Input);

pub fn haunt<G: Ghosts>(world: &mut GameState<G>, seat: Seat, input: G::Input) {
    if world.game.body(seat).is_some() {
        world.game.haunt(seat, &Step { tick: world.tick, seen: world.tick - 1, input, claim: None });
    }
}

pub fn test<G: Things>(haunt: Option<Haunt<G>>) -> Result<(), String> {
    let (setup, mut crowd) = (Setup::new(G::SEATS.usual(), 1), Crowd::new(1));
    let (mut world, mut feed) = (GameState::<G>::new(&setup), NearbyReplicator::default());
    feed.finish(&world);
    let mut stayer = Page::join(&world, &mut feed, &setup)?;
    while world.tick < SECONDS * G::TICK_HZ {
        let (mut joiner, mut rewound) = (Page::join(&world, &mut feed, &setup)?, world.clone());
        Replicator::<G>::begin(&mut feed);
        for _ in 0..ticks_per_batch::<G>() {
            let changes = crowd.changes(&world)?;
            advance(&mut world, &changes, haunt);
            feed.stepped(&mut world);
            advance(&mut rewound, &changes, haunt);
        }
        feed.finish(&world);
        if world.checksum() != rewound.checksum() {
            let mut ids = Vec::new();
            [&world, &rewound].iter().for_each(|world| world.game.cover(|thing, _, _| ids.push(thing.id)));
            compare(&world, &rewound, &ids, "when the ticks are run again", HIDDEN_STATE)?;
        }
        joiner.follow(&world, &mut feed)?;
        stayer.follow(&world, &mut feed)?;
    }
    Ok(())
}

fn advance<G: Things>(world: &mut GameState<G>, changes: &[Change<G>], haunt: Option<Haunt<G>>) {
    let mut steps = Vec::new();
    for change in changes {
        match (change, haunt) {
            (Change::Input(seat, input), Some(haunt)) => steps.push((haunt, *seat, *input)),
            _ => world.apply(change),
        }
    }
    world.step(&mut Vec::new());
    steps.into_iter().for_each(|(haunt, seat, input)| haunt(world, seat, input));
}

struct Page<G: Things> {
    /// The room's list of what it knows, and its own.
    viewer: Vec<Thing>,
    known: NearbyReplica,
    world: GameState<G>,
}

impl<G: Things> Page<G> {
    fn join(room: &GameState<G>, feed: &mut NearbyReplicator, setup: &Setup) -> Result<Self, String> {
        let (mut viewer, mut bytes) = (Vec::new(), Vec::new());
        feed.write_snapshot(room, VIEWER, &mut viewer, &mut bytes);
        let Ok((known, mut world)) = <NearbyReplica as Replica<G>>::from_snapshot(&bytes, VIEWER) else {
            let mut unseen = GameState { game: G::unseen(), ..room.clone() };
            let ids: Vec<_> = viewer.iter().map(|thing| thing.id).collect();
            for (id, whole) in ids.iter().filter_map(|id| Some((*id, room.game.whole(*id)?))) {
                unseen.game.enter(id, whole);
            }
            compare(
                room,
                &unseen,
                &ids,
                "in a page that has just joined",
                "Things::enter must keep all of a whole.",
            )?;
            return Err(format!(
                "at tick {}: a snapshot cannot be read back. Use plain serde derives.",
                room.tick
            ));
        };
        setup.level::<G>().inspect(|level| world.game.set_level(level));
        Ok(Self { viewer, known, world })
    }

    fn follow(&mut self, room: &GameState<G>, feed: &mut NearbyReplicator) -> Result<(), String> {
        let mut bytes = Vec::new();
        feed.write_batch(room, VIEWER, &mut self.viewer, &mut bytes);
        let followed = self.known.apply_batch(&mut self.world, &bytes, &mut |_, events| events.clear());
        compare(room, &self.world, &self.known.ids, "in a page", UNTOLD)?;
        followed.map_err(|_| {
            format!("at tick {}: a note cannot be read back, or two digests of one whole differ.", room.tick)
        })
    }
}

fn compare<G: Things>(
    room: &GameState<G>,
    other: &GameState<G>,
    ids: &[u16],
    there: &str,
    cause: &str,
) -> Result<(), String> {
    let wholes = |id: &u16| [room, other].map(|world| world.game.whole(*id));
    let differs = |[own, others]: [_; 2]| encode(&own) != encode(&others);
    let Some(id) = ids.iter().find(|id| differs(wholes(id))) else { return Ok(()) };
    let [own, others] = wholes(id).map(|whole| Fields::of("the whole", &whole));
    Err(format!(
        "at tick {}: in thing {id}, {}. {cause}",
        room.tick,
        own.difference("in the room", &others, there)
    ))
}

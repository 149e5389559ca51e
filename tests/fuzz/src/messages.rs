//! The fuzz targets for messages between a client and a room.
//!
//! An input's first byte picks the game. The first byte of each message is the wait before it.

use crate::{SEPARATOR, pieces};
use std::sync::OnceLock;
use warpback_core::{
    Device, Game, Level, Scripted, Setup,
    driver::{
        Arrival, Client, Hello, Identity, JoinRequest, PlayerId, Room, TextCleaner, at_random, encode,
        scripted,
    },
};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};

const SEATS: u16 = 4;
/// The unit of the byte that gives a wait.
const WAIT_UNIT_MS: f64 = 5.0;
/// The wait before each message of a recording, which is one send interval.
const RECORDED_WAIT: u8 = 10;
const RECORDED_BATCHES: u32 = 30;
/// Messages after this time are dropped, so that no input is slow because of its waits alone.
const MAX_MS: f64 = 6000.0;

/// The messages that a real client and a real room exchanged, which seed the corpus.
pub struct Recording {
    level: Option<Level>,
    up: Vec<Vec<u8>>,
    down: Vec<Vec<u8>>,
}

/// Which of the messages a target replaces with the fuzzer's bytes.
pub trait Direction {
    fn feed<G: Game>(bytes: &[u8], recording: &Recording) -> bool;
    fn seed(recording: &Recording) -> &[Vec<u8>];
}

pub fn feed<D: Direction>(bytes: &[u8]) -> bool {
    let Some((game, bytes)) = bytes.split_first() else { return false };
    let feeds = [D::feed::<Sumo>, D::feed::<Arena>, D::feed::<Race>, D::feed::<Bomber>, D::feed::<Voxel>];
    feeds
        .iter()
        .zip(recordings())
        .nth(usize::from(*game))
        .is_some_and(|(feed, recording)| feed(bytes, recording))
}

pub fn seeds<D: Direction>() -> Vec<Vec<u8>> {
    recordings()
        .iter()
        .zip(0..)
        .map(|(recording, game)| [vec![game], D::seed(recording).join(SEPARATOR)].concat())
        .collect()
}

fn recordings() -> &'static [Recording; 5] {
    static ALL: OnceLock<[Recording; 5]> = OnceLock::new();
    ALL.get_or_init(|| {
        [record::<Sumo>(), record::<Arena>(), record::<Race>(), record::<Bomber>(), record::<Voxel>()]
    })
}

/// Strips each message's wait, and pairs the rest with its time of arrival.
fn timed<'a>(messages: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = (f64, &'a [u8])> {
    messages.filter_map(<[u8]>::split_first).scan(0.0, |now, (wait, message)| {
        *now += f64::from(*wait) * WAIT_UNIT_MS;
        (*now <= MAX_MS).then_some((*now, message))
    })
}

fn open<G: Game>(level: &Option<Level>) -> Room<G> {
    let mut room = Room::new(
        "k3x-9bq",
        &Setup::new(G::SEATS.most().min(SEATS), 1).on(level.clone()),
        TextCleaner::NATIVE,
        0.0,
    );
    room.make_private(Some(PlayerId::of_secret("1")));
    room
}

/// Gives the room one message, and returns whether it was accepted. A hello opens a new connection, to which the
/// following messages belong.
fn deliver<G: Game>(room: &mut Room<G>, id: &mut u64, message: &[u8], now: f64) -> bool {
    let Ok((_, request)) = Hello::parse(message) else {
        return *id > 0 && room.receive(*id, message, now).inspect_err(|_| room.leave(*id, now)).is_ok();
    };
    *id += 1;
    let has_joined = room
        .join(
            Arrival {
                id: *id,
                request: &request,
                fresh_token: id.to_string(),
                identity: Identity::guest(&(*id % 3).to_string(), *id % 2),
            },
            now,
        )
        .is_ok();
    room.grant_owner(*id, None);
    has_joined
}

fn record<G: Scripted>() -> Recording {
    let mut recording = Recording { level: Level::usual::<G>(), up: Vec::new(), down: Vec::new() };
    let (mut room, mut id, mut controller) =
        (open::<G>(&recording.level), 0, scripted::<G>(Device::Stick, 1));
    let mut client = Client::<G>::new(JoinRequest { name: "Ann".into(), ..JoinRequest::default() });
    client.connect(0.0);
    client.chat("hello");
    // The message with the level is cut from the recording, because preparing a level would take most of the fuzzer's
    // time. `play` gives the client the prepared level instead.
    let level_notice = recording.level.as_ref().map(|level| encode(&(9_u8, level.spec())));
    for batch in 1..=RECORDED_BATCHES {
        let now = f64::from(batch * u32::from(RECORDED_WAIT)) * WAIT_UNIT_MS;
        for message in client.take_outgoing() {
            deliver(&mut room, &mut id, &message, now);
            recording.up.push([&[RECORDED_WAIT], &message[..]].concat());
        }
        room.advance(now, &mut |_, message| {
            client.receive(message, now);
            let mut message = [&[RECORDED_WAIT], message].concat();
            if let Some((notice, at)) =
                level_notice.as_ref().and_then(|it| Some((it, memchr::memmem::find(&message, it)?)))
            {
                message.drain(at..at + notice.len());
            }
            recording.down.push(message);
        });
        let seat = client.seat().unwrap_or_default();
        client.frame(now, &mut |game, tick| controller(game, seat, tick));
    }
    recording
}

/// Gives a client the messages, plays a frame after each, and queries the rules as a page does. Returns whether the
/// client ends with a state and no desync.
fn play<'a, G: Game>(messages: impl Iterator<Item = &'a [u8]>, recording: &Recording) -> bool {
    let (mut client, mut controller) =
        (Client::<G>::new(JoinRequest::default()), at_random::<G>(Device::Stick, 1));
    client.connect(0.0);
    for (now, message) in timed(messages) {
        client.receive(message, now);
        if let (None, Some(level), Some(state)) =
            (client.level().cloned(), &recording.level, client.state_mut())
        {
            state.confirmed.game.set_level(level);
        }
        let seat = client.seat().unwrap_or_default();
        client.frame(now, &mut |game, tick| controller(game, seat, tick));
        client.again();
        if let Some(state) = client.state() {
            for seat in state.predicted.seats().chain([seat]) {
                std::hint::black_box((state.position(seat), state.confirmed.game.standing(seat)));
            }
        }
        drop((client.take_outgoing(), client.take_notices()));
    }
    client.state().is_some() && client.stats().desyncs == 0
}

/// Fuzzes everything that clients send to a room.
pub struct Up;

impl Direction for Up {
    fn feed<G: Game>(bytes: &[u8], recording: &Recording) -> bool {
        let (mut room, mut id, mut is_good, mut last) = (open::<G>(&recording.level), 0, true, 0.0);
        for (now, message) in timed(pieces(bytes)) {
            is_good &= deliver(&mut room, &mut id, message, now);
            room.advance(now, &mut |_, _| {});
            drop((room.take_kicked(), room.take_events(), room.save()));
            last = now;
        }
        room.advance(last + 200.0, &mut |_, _| {});
        is_good
    }

    fn seed(recording: &Recording) -> &[Vec<u8>] {
        &recording.up
    }
}

/// Fuzzes what a client receives after a valid snapshot.
pub struct Down;

impl Direction for Down {
    fn feed<G: Game>(bytes: &[u8], recording: &Recording) -> bool {
        play::<G>([&recording.down[0][..]].into_iter().chain(pieces(bytes)), recording)
    }

    fn seed(recording: &Recording) -> &[Vec<u8>] {
        &recording.down[1..]
    }
}

/// Fuzzes the snapshot that a client receives first. A few valid batches follow it.
pub struct Snapshot;

impl Direction for Snapshot {
    fn feed<G: Game>(bytes: &[u8], recording: &Recording) -> bool {
        play::<G>(pieces(bytes).chain(recording.down[1..].iter().take(6).map(Vec::as_slice)), recording)
    }

    fn seed(recording: &Recording) -> &[Vec<u8>] {
        &recording.down[..1]
    }
}

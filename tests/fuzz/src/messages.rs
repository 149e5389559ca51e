//! Messages in both directions. An input's first byte picks the game, and each message's first the wait before it.

use crate::{SEPARATOR, pieces};
use std::sync::OnceLock;
use warpback_core::{
    Device, Game, Level, Scripted, Setup,
    driver::{Arrival, Client, Hello, JoinRequest, Room, TextCleaner, at_random, encode, scripted},
};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};

const SEATS: u16 = 4;
const MS_A_WAIT: f64 = 5.0;
/// In a recording.
const WAIT: u8 = 10;
const BEATS: u32 = 30;
/// So that no input is slow for its waits alone.
const MAX_MS: f64 = 6000.0;

/// A real page's talk with a real room.
pub struct Recording {
    level: Option<Level>,
    up: Vec<Vec<u8>>,
    down: Vec<Vec<u8>>,
}

pub trait Direction {
    fn feed<G: Game>(bytes: &[u8], real: &Recording) -> bool;
    fn seed(real: &Recording) -> &[Vec<u8>];
}

pub fn feed<D: Direction>(bytes: &[u8]) -> bool {
    let Some((game, bytes)) = bytes.split_first() else { return false };
    let feeds = [D::feed::<Sumo>, D::feed::<Arena>, D::feed::<Race>, D::feed::<Bomber>, D::feed::<Voxel>];
    feeds.iter().zip(recordings()).nth(usize::from(*game)).is_some_and(|(feed, real)| feed(bytes, real))
}

pub fn seeds<D: Direction>() -> Vec<Vec<u8>> {
    recordings()
        .iter()
        .zip(0..)
        .map(|(real, game)| [vec![game], D::seed(real).join(SEPARATOR)].concat())
        .collect()
}

fn recordings() -> &'static [Recording; 5] {
    static ALL: OnceLock<[Recording; 5]> = OnceLock::new();
    ALL.get_or_init(|| {
        [record::<Sumo>(), record::<Arena>(), record::<Race>(), record::<Bomber>(), record::<Voxel>()]
    })
}

fn timed<'a>(messages: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = (f64, &'a [u8])> {
    messages.filter_map(<[u8]>::split_first).scan(0.0, |now, (wait, message)| {
        *now += f64::from(*wait) * MS_A_WAIT;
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
    room.make_private();
    room
}

/// A greeting makes a new member, whose messages the next ones are.
fn deliver<G: Game>(room: &mut Room<G>, id: &mut u64, message: &[u8], now: f64) -> bool {
    let Ok((_, request)) = Hello::parse(message) else {
        return *id > 0 && room.receive(*id, message, now).inspect_err(|_| room.leave(*id, now)).is_ok();
    };
    *id += 1;
    let is_in = room
        .join(Arrival { id: *id, request: &request, fresh_token: id.to_string(), source: *id % 2 }, now)
        .is_ok();
    room.grant_owner(*id, None);
    is_in
}

fn record<G: Scripted>() -> Recording {
    let mut real = Recording { level: Level::usual::<G>(), up: Vec::new(), down: Vec::new() };
    let (mut room, mut id, mut hands) = (open::<G>(&real.level), 0, scripted::<G>(Device::Stick, 1));
    let mut client = Client::<G>::new(JoinRequest { name: "Ann".into(), ..JoinRequest::default() });
    client.connect(0.0);
    client.chat("hello");
    // Preparing a level would take all of a page's time, so `play` hands it over instead.
    let level_notice = real.level.as_ref().map(|level| encode(&(9_u8, level.spec())));
    for beat in 1..=BEATS {
        let now = f64::from(beat * u32::from(WAIT)) * MS_A_WAIT;
        for message in client.take_outgoing() {
            deliver(&mut room, &mut id, &message, now);
            real.up.push([&[WAIT], &message[..]].concat());
        }
        room.advance(now, &mut |_, message| {
            client.receive(message, now);
            let mut message = [&[WAIT], message].concat();
            if let Some((notice, at)) =
                level_notice.as_ref().and_then(|it| Some((it, memchr::memmem::find(&message, it)?)))
            {
                message.drain(at..at + notice.len());
            }
            real.down.push(message);
        });
        let seat = client.seat().unwrap_or_default();
        client.frame(now, &mut |game, tick| hands(game, seat, tick));
    }
    real
}

/// Has a page hear the messages, play between them, and ask the rules all that the kit asks.
fn play<'a, G: Game>(messages: impl Iterator<Item = &'a [u8]>, real: &Recording) -> bool {
    let (mut client, mut hands) =
        (Client::<G>::new(JoinRequest::default()), at_random::<G>(Device::Stick, 1));
    client.connect(0.0);
    for (now, message) in timed(messages) {
        client.receive(message, now);
        if let (None, Some(level), Some(picture)) = (client.level().cloned(), &real.level, client.state_mut())
        {
            picture.confirmed.game.set_level(level);
        }
        let seat = client.seat().unwrap_or_default();
        client.frame(now, &mut |game, tick| hands(game, seat, tick));
        client.again();
        if let Some(picture) = client.state() {
            for seat in picture.predicted.seats().chain([seat]) {
                std::hint::black_box((picture.position(seat), picture.confirmed.game.standing(seat)));
            }
        }
        drop((client.take_outgoing(), client.take_notices()));
    }
    client.state().is_some() && client.stats().desyncs == 0
}

/// All that pages say to a room.
pub struct Up;

impl Direction for Up {
    fn feed<G: Game>(bytes: &[u8], real: &Recording) -> bool {
        let (mut room, mut id, mut is_good, mut last) = (open::<G>(&real.level), 0, true, 0.0);
        for (now, message) in timed(pieces(bytes)) {
            is_good &= deliver(&mut room, &mut id, message, now);
            room.advance(now, &mut |_, _| {});
            drop((room.take_kicked(), room.take_events(), room.save()));
            last = now;
        }
        room.advance(last + 200.0, &mut |_, _| {});
        is_good
    }

    fn seed(real: &Recording) -> &[Vec<u8>] {
        &real.up
    }
}

/// What a page hears after a true snapshot.
pub struct Down;

impl Direction for Down {
    fn feed<G: Game>(bytes: &[u8], real: &Recording) -> bool {
        play::<G>([&real.down[0][..]].into_iter().chain(pieces(bytes)), real)
    }

    fn seed(real: &Recording) -> &[Vec<u8>] {
        &real.down[1..]
    }
}

/// What a page hears first, before a few true batches.
pub struct Snapshot;

impl Direction for Snapshot {
    fn feed<G: Game>(bytes: &[u8], real: &Recording) -> bool {
        play::<G>(pieces(bytes).chain(real.down[1..].iter().take(6).map(Vec::as_slice)), real)
    }

    fn seed(real: &Recording) -> &[Vec<u8>] {
        &real.down[..1]
    }
}

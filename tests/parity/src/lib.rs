//! A long match in a full room, where scripted players come and go among bots. It is run both natively and as wasm, and
//! determinism requires the same result from each.

use warpback_core::{
    Device, Dice, Game, Ghosts, Player, Scripted, Seat, Setup, TurnTaking,
    driver::{Change, GameState, Sim},
    math::IVec3,
};
use warpback_games::{
    bomber::{Bomber, Command},
    race::{self, Race},
    snake::{self, Arena},
    sumo::{self, Sumo},
    voxel::{self, Voxel},
};
use wasm_bindgen::prelude::wasm_bindgen;

/// Plays `ticks` of a game, and returns its checksum and then how many joins, leaves and hits there were.
#[wasm_bindgen]
pub fn play(game: &str, ticks: u32) -> Vec<u32> {
    match game {
        Sumo::NAME => play_as::<Sumo>(ticks, |event| matches!(event, sumo::Event::Hit(..))).to_vec(),
        Arena::NAME => play_as::<Arena>(ticks, |event| matches!(event, snake::Event::Died(_))).to_vec(),
        Race::NAME => play_as::<Race>(ticks, |event| matches!(event, race::Event::Hit { .. })).to_vec(),
        Voxel::NAME => play_as::<Voxel>(ticks, |_| false).to_vec(),
        Bomber::NAME => take_turns(ticks).to_vec(),
        "voxel-pages" => walk_with_clients(ticks).to_vec(),
        _ => Vec::new(),
    }
}

fn play_as<G: Scripted>(ticks: u32, is_hit: fn(&G::Event) -> bool) -> [u32; 4] {
    const PEOPLE: u16 = 24;
    let mut state = GameState::<G>::new(&Setup::new(G::SEATS.most(), 2));
    let controls = |seat: u16| if seat.is_multiple_of(2) { Device::Keys } else { Device::Stick };
    let mut players: Vec<_> = (0..PEOPLE).map(|seat| Player::new(controls(seat), seat.into())).collect();
    let (mut dice, mut events) = (Dice::new(3), Vec::new());
    let (mut joins, mut leaves, mut hits) = (0, 0, 0);
    for tick in 0..ticks {
        if dice.chance(0.02) {
            let seat = Seat(dice.below(PEOPLE.into()) as u16);
            let (change, count) = match state.input(seat) {
                None => (Change::Join(seat), &mut joins),
                Some(_) => (Change::Leave(seat), &mut leaves),
            };
            state.apply(&change);
            *count += 1;
        }
        for (seat, player) in state.seats().zip(&mut players) {
            (player.seat, player.tick) = (seat, tick);
            state.apply(&Change::Input(seat, state.game.play(player)));
            G::again().into_iter().for_each(|again| state.apply(&Change::Command(seat, again)));
        }
        state.step(&mut events);
        hits += events.drain(..).filter(|emitted| is_hit(&emitted.event)).count() as u32;
    }
    [state.checksum(), joins, leaves, hits]
}

/// Plays bomber with random legal moves now and then, and otherwise the safest. Returns a hash of every game state, the
/// number of games, and the number of turns on which a bomb went off.
fn take_turns(ticks: u32) -> [u32; 3] {
    let (mut state, mut dice, mut events) =
        (GameState::<Bomber>::new(&Setup::new(2, 2)), Dice::new(3), Vec::new());
    let (mut sum, mut blasts) = (0_u32, 0);
    [0, 1].iter().for_each(|seat| state.apply(&Change::Join(Seat(*seat))));
    for _ in 0..ticks {
        let board = state.game.board;
        if board.is_over() {
            [0, 1].iter().for_each(|seat| state.apply(&Change::Command(Seat(*seat), Command::Rematch)));
        } else {
            let any = board.clicks().nth(dice.below(8) as usize);
            state.apply(&Change::Move(any.unwrap_or_else(|| state.game.default_move())));
            blasts += u32::from(!board.threat(1).is_empty());
        }
        state.step(&mut events);
        events.clear();
        sum = sum.rotate_left(5) ^ state.checksum();
    }
    [sum, state.game.round.into(), blasts]
}

/// Plays voxel with clients too, because its movement is client-side. Returns a hash, the number of bodies in it, and
/// the number of edits. The hash covers every body in the clients and in the room after each batch, and then every
/// block.
fn walk_with_clients(ticks: u32) -> [u32; 3] {
    let mut stepper = Sim::default().stepper::<Voxel>().expect("the default is in range");
    let (mut sum, mut bodies) = (0, 0);
    for _ in 0..ticks / 3 {
        stepper.run(50);
        for (peer, seat) in stepper.peers.iter_mut().zip((0..).map(Seat)) {
            let own = peer.client.state().and_then(|state| state.predicted.game.own_body().copied());
            for body in own.into_iter().chain(stepper.room.state().game.body(seat)) {
                (sum, bodies) = (voxel::hash(sum, body.at), bodies + 1);
            }
            peer.notices.clear();
            peer.client.again();
        }
    }
    let state = stepper.room.state();
    let blocks = (0..voxel::CHUNKS).filter_map(|chunk| state.game.land.cells(chunk)).flatten();
    let sum = blocks.fold(sum ^ state.checksum(), |sum, block| voxel::hash(sum, IVec3::X * *block as i32));
    let edits = state.seats().filter_map(|seat| state.game.standing(seat)).map(|standing| standing.tally);
    [sum, bodies, edits.sum()]
}

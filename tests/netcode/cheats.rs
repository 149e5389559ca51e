//! Clients that cheat, and messages that are malformed or corrupted.

use super::*;
use proptest::{prelude::*, test_runner::RngSeed};
use warpback_core::{
    Game,
    driver::{ClientMessage, CloseCode, Hello, Sim, encode},
};

#[test]
fn a_tampered_client_is_warped_and_resynced_and_changes_nothing_for_others() {
    let play = |tampers: bool| {
        let mut stepper = Stepper::<Sumo>::new(2, 1);
        for _ in 0..2 {
            let peer = stepper.add(named("Ann"), lag(150.0));
            stepper.peers[peer].controller = Box::new(|_, _, tick| push(Vec2::from_angle(tick as f32 * 0.3)));
        }
        stepper.run(3000);
        if tampers {
            let state = stepper.peers[0].client.state_mut().unwrap();
            for copy in [&mut state.confirmed, &mut state.predicted] {
                let ball = &mut copy.game.balls[0];
                ball.position -= ball.position.normalize() * 200.0;
            }
        }
        stepper.run(3000);
        stepper
    };
    let (honest, tampered) = (play(false), play(true));
    let confirmed = |stepper: &Stepper<Sumo>, peer: usize| {
        stepper.peers[peer].client.state().unwrap().confirmed.checksum()
    };
    let stats = |peer: usize| tampered.peers[peer].client.stats();
    // The cheat's ball jumps twice: when it is moved, and when it is put back.
    assert_eq!((stats(0).desyncs, stats(0).warps, stats(1).desyncs, stats(1).warps), (1, 2, 0, 0));
    assert_eq!(tampered.room.state().checksum(), honest.room.state().checksum());
    assert_eq!([0, 1].map(|peer| confirmed(&tampered, peer)), [0, 1].map(|peer| confirmed(&honest, peer)));
}

#[test]
fn inputs_sent_ten_times_as_fast_move_a_ball_no_faster() {
    let travel = |messages_per_batch: u32| {
        let mut stepper = Stepper::<Sumo>::new(1, 1);
        stepper.add(named("Ann"), lag(0.0));
        stepper.run(SETTLED_MS);
        stepper.peers[0].is_frozen = true;
        let (from, first) = (ball(&stepper, 0).position, stepper.room.state().tick + 1);
        for batch in 0..20 {
            for message in 0..messages_per_batch {
                let confirmed = first + (batch * messages_per_batch + message) * 3;
                let inputs = (0..3).map(|after| (after, push(-from.normalize()))).collect();
                stepper.peers[0].up.send(
                    stepper.now,
                    encode(&ClientMessage::<Sumo>::Inputs { stamp: 0, confirmed, inputs }),
                );
            }
            stepper.run(50);
        }
        assert_eq!(stepper.peers[0].fault, None);
        ball(&stepper, 0).position.distance(from)
    };
    assert!(travel(1) > 400.0);
    assert_eq!(travel(10), travel(1));
}

#[test]
fn a_bad_message_closes_that_connection_alone_with_a_reason() {
    let heartbeat = encode(&ClientMessage::<Sumo>::Inputs { stamp: 0, confirmed: 0, inputs: vec![] });
    for (messages, close_code) in [
        (vec![vec![]], CloseCode::Malformed),
        (vec![vec![0xff; 9]], CloseCode::Malformed),
        (vec![[&heartbeat[..], &[0]].concat()], CloseCode::Malformed),
        (vec![vec![0; 2049]], CloseCode::Oversized),
        (vec![heartbeat.clone(); 1000], CloseCode::Flooding),
    ] {
        let mut stepper = Stepper::<Sumo>::new(8, 1);
        for _ in 0..2 {
            stepper.add(named("Ann"), lag(0.0));
        }
        stepper.run(200);
        messages.into_iter().for_each(|message| stepper.peers[0].up.send(200.0, message));
        stepper.run(2000);
        assert_eq!(stepper.peers[0].fault.map(|fault| fault.0), Some(close_code));
        assert_eq!((stepper.peers[1].fault, stepper.peers[1].client.stats().desyncs), (None, 0));
    }
}

#[test]
fn the_hello_keeps_its_encoding() {
    assert_eq!(
        encode(&Hello::of::<Sumo>()),
        [b"WARP\x02\x04sumo", &[Sumo::RULES_VERSION as u8][..]].concat()
    );
    assert_eq!(
        Hello::parse(b"WARP\x63\x04sumo\x01 anything").err().map(|fault| fault.0),
        Some(CloseCode::Versions)
    );
}

/// Corrupts the first peer's messages in one direction, and then checks that the other peer had no desync. Each entry
/// of `damage` is an offset and the byte to write there.
pub fn survives_damage<G: warpback_core::Scripted>(seed: u64, upwards: bool, damage: &[(usize, u8)]) {
    let mut sim = Sim::default();
    (sim.players, sim.rtt_ms, sim.jitter_ms, sim.seed) = (2, 20, 0, seed);
    sim.sockets = Some(1);
    let mut stepper = sim.stepper::<G>().unwrap();
    for &(at, byte) in damage {
        let peer = &mut stepper.peers[0];
        if peer.fault.is_some() || byte % 4 == 0 {
            stepper.connect(0);
        }
        let until = stepper.now + 120.0;
        let peer = &mut stepper.peers[0];
        if upwards { &mut peer.up } else { &mut peer.down }.stall_until(until + 1.0);
        stepper.run(120);
        let peer = &mut stepper.peers[0];
        let link = if upwards { &mut peer.up } else { &mut peer.down };
        let held: Vec<_> = std::iter::from_fn(|| link.receive(f64::MAX)).collect();
        for (_, mut message) in held {
            let at = at % message.len();
            message[at] = byte;
            link.send(until, message);
        }
        stepper.run(150);
    }
    let bystander = &stepper.peers[1];
    assert_eq!((bystander.fault, bystander.client.stats().desyncs), (None, 0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_messages_panic_neither_side(
        seed: u64, upwards: bool, damage in prop::collection::vec((0..2000_usize, any::<u8>()), 12),
    ) {
        survives_damage::<Sumo>(seed, upwards, &damage);
    }
}

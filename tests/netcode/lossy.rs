//! Links that lose packets: the simulated link's likeness to a real one, the bond of sockets, and the clock.

use super::*;
use warpback_core::{
    Scripted,
    driver::{BondStatus, FIRST_SOCKET, Loss, Sim, SimReport, SimulatedSockets},
};
use warpback_games::{race::Race, snake::Arena, voxel::Voxel};

const CROWDED: Loss = Loss { percent: 3.0, burst_ms: 0.0 };

fn lossy_sim(loss_percent: f64, burst_ms: u32, sockets: u8) -> Sim {
    let mut sim = Sim::default();
    (sim.rtt_ms, sim.jitter_ms, sim.seconds) = (100, 10, 120);
    (sim.loss_percent, sim.burst_ms, sim.sockets) = (loss_percent, burst_ms, Some(sockets));
    sim
}

fn play_sumo(sim: Sim) -> SimReport {
    let report = sim.run::<Sumo>(|| ()).unwrap();
    assert_eq!(report.desyncs, 0);
    report
}

/// Returns a room with one player who circles, and whose page decides for itself how many sockets to have.
fn adaptive() -> Stepper<Sumo> {
    let mut stepper = alone(100.0);
    stepper.peers[0].sockets = SimulatedSockets::new(None);
    stepper
}

/// Returns the same with a page that has this many sockets open.
fn bonded(sockets: usize) -> Stepper<Sumo> {
    let mut stepper = alone(100.0);
    stepper.peers[0].sockets = SimulatedSockets::new(Some(sockets));
    stepper.run(SETTLED_MS);
    assert_eq!(state_of(&stepper), (sockets, BondStatus::Bonded));
    stepper
}

fn set_loss(stepper: &mut Stepper<Sumo>, loss: Loss) {
    (stepper.peers[0].up.loss, stepper.peers[0].down.loss) = (loss, loss);
}

fn state_of(stepper: &Stepper<Sumo>) -> (usize, BondStatus) {
    let peer = &stepper.peers[0];
    (peer.sockets.page.count(), peer.sockets.page.status(peer.clock_ms))
}

/// Runs for this many seconds, and returns the number of sockets at the end of each.
fn counts_over(stepper: &mut Stepper<Sumo>, seconds: u32) -> Vec<usize> {
    let mut count_after_a_second = || {
        stepper.run(1000);
        state_of(stepper).0
    };
    (0..seconds).map(|_| count_after_a_second()).collect()
}

#[test]
fn one_socket_stalls_as_often_and_as_long_as_on_a_real_link() {
    // These are from a run of `tests/lossy/run`, with real packets. The last varies the most, from 175 to 223 ms.
    for (percent, burst_ms, gaps, late_ms) in
        [(1.0, 0, 11.0, 167.0), (3.0, 0, 33.0, 187.0), (3.0, 60, 30.0, 190.0)]
    {
        let report = play_sumo(lossy_sim(percent, burst_ms, 1));
        let ratios = [report.gaps_per_minute / gaps, f64::from(report.late_p99_ms) / late_ms];
        assert!(
            ratios.iter().all(|ratio| (0.8..1.25).contains(ratio)),
            "{percent}%, {burst_ms} ms: {report:?}"
        );
    }
}

#[test]
fn two_sockets_have_a_tenth_of_the_gaps_and_two_fifths_in_bursts() {
    for percent in [1.0, 3.0] {
        let [one, two] = [1, 2].map(|sockets| play_sumo(lossy_sim(percent, 0, sockets)));
        assert!(two.gaps_per_minute <= one.gaps_per_minute / 10.0 && two.late_p99_ms < 80, "{one:?} {two:?}");
    }
    let [one, two] = [1, 2].map(|sockets| play_sumo(lossy_sim(3.0, 60, sockets)));
    assert!(two.gaps_per_minute <= one.gaps_per_minute * 0.4, "{one:?} {two:?}");
}

#[test]
fn on_a_very_lossy_link_four_sockets_do_far_better_than_two() {
    let [two, four] = [2, 4].map(|sockets| play_sumo(lossy_sim(8.0, 0, sockets)));
    assert!(four.gaps_per_minute <= two.gaps_per_minute / 4.0, "{two:?} {four:?}");
}

#[test]
fn with_two_sockets_sumo_is_predicted_as_well_as_on_a_clean_link_of_170_ms() {
    let mut slow = lossy_sim(0.0, 0, 1);
    slow.rtt_ms = 170;
    let [slow, one, two] = [slow, lossy_sim(3.0, 0, 1), lossy_sim(3.0, 0, 2)].map(play_sumo);
    assert!(
        two.drift_p99 <= slow.drift_p99 && two.others_error_p99 <= slow.others_error_p99,
        "{two:?} {slow:?}"
    );
    assert!(two.drift_p99 < one.drift_p99 && two.others_error_p99 < one.others_error_p99, "{two:?} {one:?}");
}

#[test]
fn every_real_time_game_stays_in_step_over_four_lossy_sockets() {
    fn check<G: Scripted>() {
        let mut sim = lossy_sim(5.0, 0, 4);
        (sim.players, sim.seconds) = (2, 20);
        let report = sim.run::<G>(|| ()).unwrap();
        assert!(report.desyncs == 0 && report.sockets_per_client > 3.0, "{}: {report:?}", G::NAME);
    }
    check::<Race>();
    check::<Arena>();
    check::<Voxel>();
}

#[test]
fn a_page_has_a_second_socket_only_while_its_link_loses_packets() {
    let mut stepper = adaptive();
    stepper.peers[0].down.lag.jitter_ms = 60.0;
    assert_eq!(counts_over(&mut stepper, 60), [1; 60]);
    assert!(!stepper.peers[0].sockets.page.is_link_poor(stepper.peers[0].clock_ms));

    stepper.peers[0].down.lag.jitter_ms = 10.0;
    set_loss(&mut stepper, CROWDED);
    stepper.run(15_000);
    assert!(counts_over(&mut stepper, 120).iter().all(|count| *count >= 2));
    assert!(stepper.peers[0].sockets.page.is_link_poor(stepper.peers[0].clock_ms));

    set_loss(&mut stepper, Loss::default());
    stepper.run(35_000);
    assert_eq!((state_of(&stepper), stepper.peers[0].sockets.ids().len()), ((1, BondStatus::Single), 1));
    assert!(!stepper.peers[0].sockets.page.is_link_poor(stepper.peers[0].clock_ms));
    let stats = stepper.peers[0].client.stats();
    assert_eq!((stats.desyncs, stats.snapshots), (0, 1));
}

#[test]
fn stalls_that_go_on_over_two_sockets_call_for_four() {
    let mut stepper = adaptive();
    set_loss(&mut stepper, Loss { percent: 5.0, burst_ms: 100.0 });
    assert_eq!(counts_over(&mut stepper, 60).into_iter().max(), Some(4));
    set_loss(&mut stepper, Loss { percent: 1.0, burst_ms: 0.0 });
    stepper.run(60_000);
    assert_eq!(state_of(&stepper).0, 2);
}

#[test]
fn sockets_that_all_stall_together_are_given_up() {
    let (mut stepper, mut counts) = (adaptive(), Vec::new());
    for _ in 0..40 {
        counts.extend(counts_over(&mut stepper, 3));
        stall(&mut stepper, 250.0);
    }
    counts.dedup();
    assert_eq!((counts, state_of(&stepper).1), (vec![1, 2, 1], BondStatus::NoGain));
}

#[test]
fn three_hiccups_do_not_keep_a_page_from_adding_a_socket_later() {
    let mut stepper = adaptive();
    for _ in 0..3 {
        stepper.run(5000);
        stall(&mut stepper, 700.0);
    }
    stepper.run(40_000);
    assert_eq!(state_of(&stepper), (1, BondStatus::Single));
}

#[test]
fn play_goes_on_over_one_socket_while_others_are_refused() {
    let mut stepper = adaptive();
    stepper.peers[0].sockets.are_refused = true;
    set_loss(&mut stepper, CROWDED);
    assert_eq!(counts_over(&mut stepper, 40), [1; 40]);
    assert_eq!(state_of(&stepper).1, BondStatus::Refused);
    stepper.peers[0].sockets.are_refused = false;
    stepper.run(70_000);
    assert!(state_of(&stepper).0 >= 2);
    let stats = stepper.peers[0].client.stats();
    assert_eq!((stats.desyncs, stats.snapshots), (0, 1));
}

#[test]
fn a_socket_that_dies_or_sticks_is_replaced_and_no_input_is_late() {
    for (socket, is_noticed) in [(FIRST_SOCKET, true), (FIRST_SOCKET, false), (1, true), (1, false)] {
        let mut stepper = bonded(2);
        let peer = &mut stepper.peers[0];
        if is_noticed {
            peer.sockets.close(socket, peer.clock_ms);
        } else {
            peer.sockets.silence(socket);
        }
        assert_eq!(drift_over(&mut stepper, 5000), 0.0);
        let peer = &mut stepper.peers[0];
        assert_eq!((peer.sockets.ids(), peer.sockets.page.count()), (vec![1 - socket, 2], 2));
        assert_eq!((peer.client.stats().desyncs, peer.client.stats().snapshots), (0, 1));
    }
}

#[test]
fn on_a_lossy_link_the_first_socket_can_be_spared_once_it_has_delivered_what_it_had_alone() {
    let survivals = |ms_after_adding| {
        let survives = |seed: &u64| {
            let mut stepper = Stepper::new(1, *seed);
            stepper.add(named("Ann"), lag(100.0));
            stepper.peers[0].sockets = SimulatedSockets::new(None);
            set_loss(&mut stepper, CROWDED);
            let is_added = (0..120_000).any(|_| {
                stepper.run(1);
                state_of(&stepper).0 == 2
            });
            assert!(is_added, "seed {seed}");
            stepper.run(ms_after_adding);
            let peer = &mut stepper.peers[0];
            peer.sockets.close(FIRST_SOCKET, peer.clock_ms);
            peer.sockets.are_whole()
        };
        (0..100).filter(survives).count()
    };
    assert!(survivals(0) < 100, "a message that is lost with its socket must be noticed");
    assert_eq!(survivals(1000), 100);
}

#[test]
fn stalls_on_the_way_up_do_not_raise_the_lead() {
    let mut stepper = alone(100.0);
    stepper.run(5000);
    let clean = lead(&stepper, 0);
    stepper.peers[0].up.loss = CROWDED;
    let mut lead_after_a_while = || {
        stepper.run(200);
        lead(&stepper, 0)
    };
    let raised = (0..600).filter(|_| lead_after_a_while() > clean + 3).count();
    assert!(raised < 60, "the lead was up in {raised} of 600 looks");
}

#[test]
fn one_short_stall_leaves_no_delay() {
    for ms in [60.0, 90.0, 200.0, 600.0] {
        let mut stepper = alone(100.0);
        stepper.run(5000);
        let before = lead(&stepper, 0);
        stall(&mut stepper, ms);
        stepper.run(1500);
        assert!(lead(&stepper, 0) - before <= 1, "after {ms} ms: {before}, then {}", lead(&stepper, 0));
    }
}

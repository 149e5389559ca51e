//! Measures how long a bomber move takes to reach both players, with no spectators and with 1,000 on real sockets.

use std::time::{Duration, Instant};
use warpback_harness::{
    Relay,
    duel::{Duel, await_turn},
};

const MOVES: usize = 50;
/// The pause between moves, which is as short as a move's animation.
const PAUSE: Duration = Duration::from_millis(200);

fn main() {
    let medians = [0, 1000].map(|spectators| {
        let relay = Relay::start();
        let mut duel = Duel::start(&relay, spectators);
        let mut times = [(); MOVES].map(|()| {
            std::thread::sleep(PAUSE);
            let sent = Instant::now();
            let turn = duel.play().turn;
            let taken = sent.elapsed().as_secs_f64() * 1000.0;
            // The first spectator never reads, which must hold up nobody.
            for spectator in duel.spectators.iter_mut().skip(1) {
                await_turn(spectator, turn);
            }
            taken
        });
        times.sort_by(f64::total_cmp);
        println!(
            "{spectators} spectators: median {:.2} ms, worst {:.2} ms",
            times[MOVES / 2],
            times[MOVES - 1]
        );
        times[MOVES / 2]
    });
    println!("ratio of the medians: {:.2}", medians[1] / medians[0]);
}

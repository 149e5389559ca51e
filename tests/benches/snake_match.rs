//! Measures snake's bandwidth and unfair deaths over longer matches than the tests can afford. These are counts, not
//! timings.

use warpback_tests::{bytes_down, snake_match, unfair_deaths};

fn main() {
    for (players, seconds) in [(25, 300), (500, 60)] {
        println!("The fixed population with {players} people, for {seconds} s");
        let rates = bytes_down(players, seconds, 1);
        for length in [100, 300, 800] {
            let rates: Vec<f64> =
                rates.iter().filter(|(of, _)| *of == length).map(|(_, rate)| *rate).collect();
            let mean = rates.iter().sum::<f64>() / rates.len() as f64;
            let most = rates.iter().copied().fold(0.0, f64::max);
            println!("  {length} points: {mean:.0} B/s down on average, {most:.0} at most");
        }
    }
    for (players, seconds) in [(8, 900), (100, 120), (500, 60)] {
        let (deaths, unfair) = unfair_deaths(snake_match(players, 1), seconds);
        let share = 100.0 * f64::from(unfair) / f64::from(deaths);
        println!("{players} people for {seconds} s: {unfair} of {deaths} deaths unfair, {share:.1}%");
    }
}

//! Snake's bytes and fair deaths, at more length than the tests can afford. These are counts, not timings.

use warpback_tests::{bytes_down, snake_match, unfair_deaths};

fn main() {
    let rates = bytes_down(500, 60, 1);
    for length in [100, 300, 800] {
        let rates: Vec<f64> = rates.iter().filter(|(of, _)| *of == length).map(|(_, rate)| *rate).collect();
        let (mean, most) =
            (rates.iter().sum::<f64>() / rates.len() as f64, rates.iter().copied().fold(0.0, f64::max));
        println!(
            "{} people of {length} points: {mean:.0} B/s down on average, {most:.0} at most",
            rates.len()
        );
    }
    for (players, seconds) in [(8, 900), (100, 120), (500, 60)] {
        let (deaths, unfair) = unfair_deaths(snake_match(players, 1), seconds);
        let share = 100.0 * f64::from(unfair) / f64::from(deaths);
        println!("{players} people for {seconds} s: {unfair} of {deaths} deaths unfair, {share:.1}%");
    }
}

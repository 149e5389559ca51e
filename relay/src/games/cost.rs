//! What a room of a game costs while nobody plays in it, by which an address's share of the CPU is counted.
//!
//! Bots fill a room's seats, so an empty room can cost as much as a hundred clients. No author has to declare that: the
//! relay runs one for a moment, the first time that it needs to know.

use cpu_time::ThreadTime;
use tokio::sync::OnceCell;
use warpback_core::{
    Game, Setup,
    driver::{Room, TextCleaner},
};

/// Waking a room and storing it cost about this percentage of a core, whatever its rules do.
const OVERHEAD: f64 = 0.05;
/// The ticks are timed in one go, but a room runs a few at a time, and finds the CPU's caches cold whenever it wakes.
/// Snake's and voxel's rooms then take from 1.5 to 2.6 times as long.
const COLD_CACHES: f64 = 2.0;
/// The first ticks also build things, so they are not timed.
const WARM_UP_MS: f64 = 250.0;
const TIMED_MS: f64 = 500.0;
/// The bots of a turn-based game may move without waiting, so that its time never passes.
const MAX_WAKES: usize = 100;

pub struct RoomCost {
    measure: fn() -> f64,
    per_seat: OnceCell<f64>,
}

impl RoomCost {
    pub fn of<G: Game>() -> Self {
        Self { measure: measure::<G>, per_seat: OnceCell::new() }
    }

    /// Measures the cost, unless that has been done. Rules that panic will do so in their room too, and cost nothing.
    pub async fn learn(&self) {
        let measuring = || async { tokio::task::spawn_blocking(self.measure).await.unwrap_or(0.0) };
        self.per_seat.get_or_init(measuring).await;
    }

    /// Returns the cost of a room of this size in percent of one core, as far as it has been learnt.
    pub fn with_seats(&self, seats: usize) -> f64 {
        OVERHEAD + self.per_seat.get().unwrap_or(&0.0) * seats as f64
    }
}

/// It counts the thread's own time, so the answer is the same on a machine that is busy.
fn measure<G: Game>() -> f64 {
    let seats = G::SEATS.grant(None);
    let mut room = Room::<G>::new("", &Setup::new(seats, 0), TextCleaner::NATIVE, 0.0);
    let mut run_until = |end_ms: f64| {
        for _ in 0..MAX_WAKES {
            if room.next_wake() > end_ms {
                break;
            }
            room.advance(room.next_wake(), &mut |_, _| {});
        }
    };
    run_until(WARM_UP_MS);
    let began = ThreadTime::now();
    run_until(WARM_UP_MS + TIMED_MS);
    let percent = COLD_CACHES * 100.0 * began.elapsed().as_secs_f64() * 1000.0 / TIMED_MS;
    tracing::info!(game = G::NAME, "a room with nobody in it counts as {:.2}% of a core", OVERHEAD + percent);
    percent / f64::from(seats)
}

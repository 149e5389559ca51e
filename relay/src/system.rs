//! What every layer takes from the operating system: locks, random numbers, the time and memory.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};
use tokio::time::Instant;

const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// Locks a mutex even if it is poisoned, because a panic in one room's rules must not end the other rooms.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that can be replaced while it is in use. Its clones share it.
#[derive(Default)]
pub struct Live<T>(Arc<Mutex<Arc<T>>>);

impl<T> Live<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Arc::new(value))))
    }

    pub fn get(&self) -> Arc<T> {
        lock(&self.0).clone()
    }

    pub fn set(&self, value: T) {
        *lock(&self.0) = Arc::new(value);
    }
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Hands freed memory back to the system. glibc otherwise keeps all that lies below the last block in use, so a relay
/// would stay as large as it was at its busiest. Other allocators do this by themselves.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "malloc_trim takes no pointer and may be called from any thread")]
    unsafe {
        libc::malloc_trim(0);
    }
}

pub fn random() -> u64 {
    getrandom::u64().expect("the system gives no random numbers")
}

/// Returns 128 unguessable bits, in hexadecimal.
pub fn secret() -> String {
    let mut bits = [0; 16];
    getrandom::fill(&mut bits).expect("the system gives no random numbers");
    format!("{:032x}", u128::from_be_bytes(bits))
}

pub fn unix_seconds() -> i64 {
    unix_ms() / 1000
}

pub fn unix_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// Allows one warning a minute. It is for a warning that strangers can cause, with which they could fill the log.
#[derive(Default)]
pub struct WarningLimiter {
    warned_at: Mutex<Option<Instant>>,
}

impl WarningLimiter {
    /// Counts one warning and returns true, unless the last was too recent.
    pub fn spend(&self) -> bool {
        let mut warned_at = lock(&self.warned_at);
        let is_allowed = warned_at.is_none_or(|at| at.elapsed() >= WARNING_INTERVAL);
        if is_allowed {
            *warned_at = Some(Instant::now());
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn one_warning_a_minute_is_allowed_and_a_refused_one_does_not_delay_the_next() {
        let warnings = WarningLimiter::default();
        assert_eq!([warnings.spend(), warnings.spend()], [true, false]);
        tokio::time::advance(Duration::from_secs(59)).await;
        assert!(!warnings.spend());
        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!([warnings.spend(), warnings.spend()], [true, false]);
    }
}

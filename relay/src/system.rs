//! What every layer takes from the operating system: locks, random numbers and the time of day.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

/// Locks a mutex even if it is poisoned, because a panic in one room's rules must not end the other rooms.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn random() -> u64 {
    getrandom::u64().expect("the system gives no random numbers")
}

/// Returns 128 unguessable bits, in hexadecimal.
pub fn secret() -> String {
    format!("{:016x}{:016x}", random(), random())
}

pub fn unix_seconds() -> i64 {
    unix_ms() / 1000
}

pub fn unix_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

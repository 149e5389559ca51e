//! The relay: serves the site, and runs the rooms of the games that it is given. A host's whole `main` is:
//!
//! ```no_run
//! # fn host<Tag: warpback_core::Game>(assets: warpback_relay::Assets) -> std::process::ExitCode {
//! warpback_relay::Arcade::new().game::<Tag>(assets).main()
//! # }
//! ```

#[cfg(panic = "abort")]
compile_error!(
    "take panic = \"abort\" out of the profile: with it, a panic in one room would end every room"
);

mod arcade;
mod cluster;
mod commands;
mod config;
mod games;
mod http;
mod limits;
mod metrics;
mod net;
mod room_names;
mod rooms;
mod server;
mod site;
mod storage;

pub use arcade::Arcade;
pub use games::{Assets, Poster};

/// For the `warpback` command and the benchmarks. Not an interface: it changes between releases.
#[doc(hidden)]
pub mod driver {
    pub use crate::{
        commands::report::{Format, table},
        net::connections::Connections,
        net::runtime::runtime,
        net::socket::Socket,
    };
}

use config::Config;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one room's rules must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn random() -> u64 {
    getrandom::u64().expect("the system gives no random numbers")
}

/// 128 unguessable bits, in hexadecimal.
fn secret() -> String {
    format!("{:016x}{:016x}", random(), random())
}

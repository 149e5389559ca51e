//! The real binary, over real sockets on loopback.

#[cfg(unix)]
mod arcade;
mod audience;
mod authority;
mod backup;
mod commands;
mod courses;
#[cfg(target_os = "linux")]
mod crashes;
mod duel;
mod fixtures;
mod harness;
mod hosting;
mod leaving;
#[cfg(target_os = "linux")]
mod limits;
mod load;
mod lobby;
mod new;
mod rankings;
mod rooms;
mod settings;
#[cfg(target_os = "linux")]
mod siege;
mod site;
mod sockets;
mod worlds;

use harness::*;

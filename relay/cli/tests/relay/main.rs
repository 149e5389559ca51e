//! The real binary, over real sockets on loopback.

mod audience;
mod backup;
mod commands;
mod courses;
mod duel;
mod harness;
mod hosting;
mod load;
mod lobby;
mod new;
mod rankings;
mod rooms;
mod settings;
mod sockets;
mod worlds;

use harness::*;

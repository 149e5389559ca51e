//! The real binary, over real sockets on loopback.

mod audience;
mod commands;
mod courses;
mod duel;
mod harness;
mod load;
mod lobby;
mod rankings;
mod rooms;
mod sockets;
mod worlds;

use harness::*;

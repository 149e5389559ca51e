//! Tests of the real binary, over real sockets on loopback. `warpback_harness` starts the relays and their clients.

#[cfg(unix)]
mod arcade;
mod audience;
mod authority;
mod backup;
mod commands;
mod courses;
#[cfg(target_os = "linux")]
mod crashes;
mod fixtures;
mod hosting;
mod leaving;
#[cfg(target_os = "linux")]
mod limits;
mod load;
mod lobby;
mod new;
mod rankings;
#[cfg(unix)]
mod restarts;
mod results;
mod rooms;
mod seed;
mod settings;
mod site;
mod sockets;
mod tickets;
mod worlds;

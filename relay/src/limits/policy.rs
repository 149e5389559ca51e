//! The settings that say what visitors may do, which a running relay can read again.

use crate::{blocked_words::BlockedWords, config::Config};

/// The connections that are allowed beyond the host's `max_clients`, for serving files and refusals.
const SPARE_CONNECTIONS: usize = 2000;
/// The most connections that are being told why they are refused. Any more are just closed.
pub const MAX_REFUSING: usize = 32;
/// The file descriptors that are kept back from sockets, for the database, the log and the runtime.
const RESERVED_FILES: usize = 48;
const USUAL_CLIENTS_PER_ADDRESS: f64 = 256.0;

/// `docs/hosting.md` describes the setting behind each field.
pub struct Policy {
    /// The `max_clients` setting, or less if the system allows too few open files for that.
    pub max_clients: usize,
    /// The sockets that all clients together may have beyond their first.
    pub max_added_sockets: usize,
    pub max_connections: usize,
    pub max_clients_per_address: usize,
    pub max_rooms: usize,
    pub max_rooms_per_address: usize,
    pub max_worlds_per_address: usize,
    /// In percent of one core.
    pub max_cpu_per_address: f64,
    /// What all named and private rooms together may cost, which is half of the machine.
    pub max_cpu_in_named_rooms: f64,
    pub max_history_bytes: i64,
    pub max_replay_bytes: u64,
    pub lists_named_rooms: bool,
    pub blocked_words: BlockedWords,
}

impl Policy {
    pub fn new(config: &Config) -> Self {
        let (max_clients, max_connections) = fit_to_open_files(config.max_clients.get());
        Self {
            max_clients,
            max_added_sockets: fit_added_sockets(max_clients, max_connections),
            max_connections,
            max_clients_per_address: config.max_clients_per_address.get(),
            max_rooms: config.max_rooms.get(),
            max_rooms_per_address: config.max_rooms_per_address.get(),
            max_worlds_per_address: config.max_worlds_per_address.get(),
            max_cpu_per_address: config.max_cpu_per_address.get() as f64,
            max_cpu_in_named_rooms: 50.0 * std::thread::available_parallelism().map_or(1, usize::from) as f64,
            max_history_bytes: (config.max_history_mib.get() as i64) << 20,
            max_replay_bytes: (config.max_replay_mib.get() as u64) << 20,
            lists_named_rooms: config.list_named_rooms,
            blocked_words: BlockedWords::new(&config.blocked_words),
        }
    }

    /// Returns how many times the usual share of requests, slow work and levels an address has. A host who lets one
    /// address have more clients, as for a school, raises those in proportion.
    pub fn address_scale(&self) -> f64 {
        (self.max_clients_per_address as f64 / USUAL_CLIENTS_PER_ADDRESS).max(1.0)
    }
}

/// Returns the most clients and the most connections that the system's limit on open files allows. When files are
/// short, a fifth of the connections is kept for serving the site.
fn fit_to_open_files(max_clients: usize) -> (usize, usize) {
    let files = rlimit::increase_nofile_limit(u64::MAX).map_or(usize::MAX, |files| files as usize);
    let wanted = max_clients + SPARE_CONNECTIONS;
    let connections = (wanted + max_clients).min(files.saturating_sub(RESERVED_FILES + MAX_REFUSING));
    let fitting = connections * 4 / 5;
    if connections < wanted && fitting < max_clients {
        tracing::warn!("the system allows {files} open files, so the relay takes only {fitting} clients");
        return (fitting, connections);
    }
    (max_clients, connections)
}

/// Returns how many added sockets the relay takes: one for each client. They never use a connection that a client may
/// need, and when files are short they use at most half of those that are left for the site.
fn fit_added_sockets(max_clients: usize, max_connections: usize) -> usize {
    let left = max_connections - max_clients;
    left.saturating_sub(SPARE_CONNECTIONS).max(left / 2).min(max_clients)
}

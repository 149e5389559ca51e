//! Reads a relay's use of CPU, memory and files from Linux's `/proc`.

use crate::Relay;
use std::fs;

/// `/proc/PID/stat` counts CPU time in hundredths of a second.
const CLOCK_TICKS_PER_SECOND: f64 = 100.0;

/// The resources that a process has used.
pub struct Usage {
    /// User and system time since it started.
    pub cpu_seconds: f64,
    /// Its resident memory now.
    pub resident_mib: f64,
    /// The most resident memory that it has had.
    pub peak_mib: f64,
    /// Its open file descriptors, sockets included.
    pub files: usize,
}

impl Usage {
    /// Measures a running relay. This works only on Linux.
    pub fn of(relay: &Relay) -> Self {
        let folder = format!("/proc/{}", relay.process.id());
        let stat = fs::read_to_string(format!("{folder}/stat")).unwrap();
        let status = fs::read_to_string(format!("{folder}/status")).unwrap();
        let user_ticks = nth_number(&stat, 13);
        let system_ticks = nth_number(&stat, 14);
        let mib = |key| nth_number(status.split_once(key).unwrap().1, 0) / 1024.0;
        Self {
            cpu_seconds: (user_ticks + system_ticks) / CLOCK_TICKS_PER_SECOND,
            resident_mib: mib("VmRSS:"),
            peak_mib: mib("VmHWM:"),
            files: fs::read_dir(format!("{folder}/fd")).unwrap().count(),
        }
    }
}

fn nth_number(text: &str, index: usize) -> f64 {
    text.split_whitespace().nth(index).unwrap().parse().unwrap()
}

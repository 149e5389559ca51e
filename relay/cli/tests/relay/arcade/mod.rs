//! Three relay processes as one arcade, on a real Redis.

mod draining;
mod failures;
mod page;
mod placing;
mod rankings;
mod settings;
mod trio;
mod worlds;

use super::{harness::*, worlds::Data};
use page::*;
use trio::*;

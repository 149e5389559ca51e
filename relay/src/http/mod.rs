//! What the relay answers over HTTP.

pub mod compression;
pub mod files;
pub mod handshake;
pub mod page_policy;
pub mod qr;
pub mod routes;

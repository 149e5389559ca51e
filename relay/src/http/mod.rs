//! What the relay answers over HTTP.

pub mod compression;
pub mod files;
pub mod forwarded;
pub mod handshake;
pub mod origin;
pub mod page_policy;
pub mod qr;
pub mod routes;

//! A cluster: three relay processes that serve one arcade, and share a real Redis.

mod admin;
mod cluster;
mod draining;
mod failures;
mod matchmaking;
mod page;
mod rankings;
mod replays;
mod settings;
mod worlds;

//! A twin-stick shooter for two teams, with a sprite sheet, sounds, a Tiled map, a lobby and bots.
//!
//! The [`rules`] run in the relay and in every page. The view runs only in a page, and only reads
//! them.

pub mod rules;
mod view;

pub use rules::Shooter;

warpback_web::export!(view::ShooterView);

//! Minifies the site's scripts and stylesheets at build time, so that no relay carries a parser.

mod merge;
mod script;
mod stylesheet;

pub use merge::{imported_names, merge};
pub use script::{Import, script};
pub use stylesheet::stylesheet;

//! What the routes' handlers share.

use crate::{config::Config, rooms::Router};
use std::sync::Arc;

#[derive(Clone)]
pub struct AppState {
    pub config: Arc<Config>,
    pub router: Arc<Router>,
}

//! What the routes' handlers share.

use crate::{config::Config, identity::Authenticator, rooms::Router};
use std::sync::Arc;

#[derive(Clone)]
pub struct AppState {
    pub config: Arc<Config>,
    pub authenticator: Arc<Authenticator>,
    pub router: Arc<Router>,
}

//! Serves HTTP on each connection, until it closes or becomes a WebSocket. warp's own server is not used, because it
//! sets neither TCP_NODELAY nor any timeout.

use super::{app_state::AppState, files::StaticFiles, forwarded::visitor_address, routes};
use crate::net::{listener::Acceptor, tls};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use std::{pin::pin, time::Duration};
use tokio::{net::TcpListener, time::timeout};
use tokio_rustls::TlsAcceptor;

/// A connection takes requests for this long, whether or not it has finished one.
const REQUESTS_TIMEOUT: Duration = Duration::from_secs(10);
/// It then has this much longer to read its last response, for which hyper would wait for ever.
const LAST_RESPONSE_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_HEADER_BYTES: usize = 32 * 1024;

/// Accepts connections for ever, and serves each on a task of its own.
pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, site: StaticFiles, app: AppState) {
    let routes = TowerToHyperService::new(warp::service(routes::all(site, app.clone())));
    let mut acceptor = Acceptor::new(listener, &app.config, &app.router.admission, &app.router.metrics);
    loop {
        let (stream, peer) = acceptor.next().await;
        let (routes, config, tls) = (routes.clone(), app.config.clone(), tls.clone());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            let address = visitor_address(&config, peer.address, request.headers());
            request.extensions_mut().insert(peer.on_behalf_of(address));
            routes.call(request)
        });
        tokio::spawn(async move {
            stream.set_nodelay(true)?;
            let stream = TokioIo::new(tls::accept(tls, stream).await?);
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new())
                .header_read_timeout(REQUESTS_TIMEOUT)
                .max_buf_size(MAX_HEADER_BYTES);
            let mut connection = pin!(http.serve_connection(stream, service).with_upgrades());
            if timeout(REQUESTS_TIMEOUT, connection.as_mut()).await.is_err() {
                connection.as_mut().graceful_shutdown();
                timeout(LAST_RESPONSE_TIMEOUT, connection).await??;
            }
            anyhow::Ok(())
        });
    }
}

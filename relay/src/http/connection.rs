//! Serves HTTP on each connection, until it closes or becomes a WebSocket. warp's own server is not used, because it
//! sets neither TCP_NODELAY nor any timeout.

use super::{app_state::AppState, forwarded, routes};
use crate::net::{
    listener::Acceptor,
    tls::{self, Certificate},
};
use futures::future::{Either, ready};
use hyper::{
    StatusCode,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use std::{pin::pin, sync::Arc, time::Duration};
use tokio::{net::TcpListener, time::timeout};
use warp::{Reply, reply};

/// A connection takes requests for this long, whether or not it has finished one.
const REQUESTS_TIMEOUT: Duration = Duration::from_secs(10);
/// It then has this much longer to read its last response, for which hyper would wait for ever.
const LAST_RESPONSE_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_HEADER_BYTES: usize = 32 * 1024;

/// Accepts connections for ever, and serves each on a task of its own.
pub async fn serve(listener: TcpListener, certificate: Option<Arc<Certificate>>, app: AppState) {
    let routes = TowerToHyperService::new(warp::service(routes::all(app.clone())));
    let mut acceptor = Acceptor::new(listener, &app.config, &app.router.admission, &app.router.metrics);
    loop {
        let (stream, peer) = acceptor.next().await;
        let (routes, app) = (routes.clone(), app.clone());
        let tls = certificate.as_ref().map(|certificate| certificate.acceptor());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            if head_bytes(&request) > MAX_HEADER_BYTES {
                let refusal = reply::with_status(
                    "the headers are over 32 KiB\n",
                    StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
                );
                return Either::Left(ready(Ok(refusal.into_response())));
            }
            let visitor = forwarded::visitor(&app, &peer, request.headers());
            request.extensions_mut().insert(visitor);
            Either::Right(routes.call(request))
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

/// hyper's own limit holds only for a head that is still incomplete, and not for one that has arrived in one piece.
fn head_bytes<Body>(request: &hyper::Request<Body>) -> usize {
    let lines = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
    lines.sum::<usize>() + request.uri().path_and_query().map_or(0, |path| path.as_str().len())
}

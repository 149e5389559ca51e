//! QR codes for the page's invite panel. The text may hold a private room's code, so it is never logged.

use super::{
    app_state::AppState,
    response::{Response, reply, too_many_requests},
};
use crate::limits::Peer;
use hyper::StatusCode;
use qrcode::{Color, EcLevel, QrCode};
use tokio::sync::Semaphore;

const MAX_TEXT_BYTES: usize = 1024;

/// A large code takes milliseconds, so codes are made one at a time, away from the rooms' threads.
static ENCODER: Semaphore = Semaphore::const_new(1);

/// Answers `qr?text=…`. It reads the query itself, because warp's reader logs a query that it refuses.
pub async fn answer(query: String, peer: Peer, app: AppState) -> Response {
    let text = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "text");
    let text = text.map(|(_, text)| text.into_owned()).unwrap_or_default();
    if !(1..=MAX_TEXT_BYTES).contains(&text.len()) {
        let reason = format!("text must have from 1 to {MAX_TEXT_BYTES} bytes\n");
        return reply(StatusCode::BAD_REQUEST, "text/plain", reason);
    }
    let share = app.router.admission.work_share(&peer);
    let permit = ENCODER.acquire().await;
    if let Err(fault) = share.check() {
        return too_many_requests(fault.1);
    }
    let encoding = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        share.charge(|| rows(&text))
    });
    match encoding.await {
        Ok(Some(rows)) => {
            reply(StatusCode::OK, "application/json", serde_json::json!({ "rows": rows }).to_string())
        }
        _ => reply(StatusCode::INTERNAL_SERVER_ERROR, "text/plain", "cannot make a QR code of that text\n"),
    }
}

/// Each row has `1` for a dark module and `0` for a light one. There is no quiet zone.
fn rows(text: &str) -> Option<Vec<String>> {
    // A screen does not get dirty or torn, so the least error correction does, and it gives the largest modules.
    let code = QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
    let row = |modules: &[Color]| modules.iter().map(|module| module.select('1', '0')).collect();
    Some(code.to_colors().chunks(code.width()).map(row).collect())
}

//! The functions that `export!` offers to the page's script, the handle that the script holds to a running game, and
//! the frame loop behind that handle.

use crate::{
    Area, Controls, Lang, View,
    options::{Options, level_from_js},
    page::{AnyPage, Page, has_ghost_laps},
    screen::Screen,
    sound::Speaker,
    to_js::{ToJs, notice, object},
};
use js_sys::Function;
use std::{
    cell::Cell,
    rc::{Rc, Weak},
};
use warpback_core::{
    Game, Level,
    driver::{Lag, LobbyAction, Loss, ModeDescription, OwnerAction, PlayerId},
    math::Vec2,
};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, Performance, Window};

/// The longest delay or stall that the script can ask for, which bounds how much the simulated link holds.
const MAX_LAG_MS: f64 = 5000.0;
/// At 100 percent, a packet would be sent again for ever.
const MAX_LOSS_PERCENT: f64 = 25.0;
/// The period of the timer that gives up on a socket that does not open, and drops those that are not needed. Frames cannot
/// do that, because a hidden tab gets none.
const TIMEOUT_CHECK_MS: i32 = 1000;
/// The labels of touch buttons that a game has not labelled itself. They are a gamepad's names for the same buttons.
const PAD_LABELS: [&str; 4] = ["A", "B", "X", "Y"];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub(crate) fn log_error(text: &str);
}

thread_local!(static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) });

/// Owns the page, and calls it on each animation frame, timer tick and socket event.
struct FrameLoop {
    /// The page is taken out of the cell while it is in use. A panic in wasm does not unwind, so after one the cell
    /// stays empty, which is how a crash is detected.
    page: Cell<Option<Box<dyn AnyPage>>>,
    is_stopped: Cell<bool>,
    listener: Function,
    window: Window,
    clock: Performance,
    on_frame: Closure<dyn Fn()>,
    frame_request: Cell<i32>,
    on_timer: Closure<dyn Fn()>,
    timer: Cell<i32>,
}

impl FrameLoop {
    fn request_frame(&self) {
        self.frame_request
            .set(self.window.request_animation_frame(self.on_frame.as_ref().unchecked_ref()).unwrap_or(0));
    }

    /// Runs `act` on the page. Returns `None` if the page has been stopped, has crashed or is already in use.
    fn with_page<T>(&self, act: impl FnOnce(&mut dyn AnyPage) -> T) -> Option<T> {
        let mut page = self.page.take()?;
        let outcome = act(page.as_mut());
        self.page.set(Some(page));
        Some(outcome)
    }

    /// Passes on what the player has done with the controls, which the next frame should show.
    fn with_controls<T>(&self, act: impl FnOnce(&mut Controls) -> T) -> Option<T> {
        self.with_page(|page| {
            let shell = page.shell();
            shell.repaint.stir();
            act(&mut shell.controls)
        })
    }

    /// Runs `act` on the page with the current time, and then sends the script the notices that the page has queued.
    /// The page is back in its cell by then, so the script is free to call in again or to stop the game. Returns false
    /// if the page is gone.
    fn dispatch(&self, act: impl FnOnce(&mut dyn AnyPage, f64)) -> bool {
        let notices = self.with_page(|page| {
            act(page, self.clock.now());
            std::mem::take(&mut page.shell().notices)
        });
        let is_alive = notices.is_some();
        self.send_notices(notices.unwrap_or_else(|| {
            vec![notice("ended", &[("reason", &"crashed"), ("detail", &LAST_PANIC.take())])]
        }));
        is_alive
    }

    fn send_notices(&self, notices: Vec<JsValue>) {
        for notice in &notices {
            // The listener may have stopped the game in answer to the previous notice.
            if self.is_stopped.get() {
                break;
            }
            self.listener.call1(&JsValue::NULL, notice).ok();
        }
    }
}

/// Has each panic written to the browser's console.
pub fn log_panics() {
    // A panic in wasm does not unwind, so the thread counts as panicking for good. Setting the hook would then panic.
    if !std::thread::panicking() {
        std::panic::set_hook(Box::new(|panic| {
            let cause = format!("The game {panic}");
            log_error(&cause);
            LAST_PANIC.set(cause);
        }));
    }
}

/// Describes the game to the script. See `about` in `www/wasm.d.ts`.
pub fn about<V: View>(lang: &str) -> JsValue {
    let text = V::text(Lang::from_code(lang));
    object(&[
        ("title", &text.title),
        ("how_to_play", &object(&[("keys", &text.with_keys), ("touch", &text.with_touch)])),
        ("score_label", &text.score),
        ("tally_label", &text.tally),
        ("time_label", &text.time),
        ("timed", &V::Game::RANKS_TIMES),
        ("buttons", &text.buttons.unwrap_or(&PAD_LABELS[..V::BUTTONS.len().min(PAD_LABELS.len())])),
        ("keys", &V::BUTTONS),
        ("hud", &V::HUD),
        ("warp_threshold", &V::Game::WARP_THRESHOLD),
        ("ghost_laps", &has_ghost_laps::<V>()),
        ("looks", &V::LOOKS),
        ("aims", &V::AIMS),
        ("points", &V::POINTS),
        ("lasts", &V::Game::LASTS),
        ("roams", &ModeDescription::of::<V::Game>().has_client_side_movement),
    ])
}

/// Draws a level's thumbnail on `canvas`. See `draw_level` in `www/wasm.d.ts`.
pub fn draw_level<V: View>(level: JsValue, canvas: HtmlCanvasElement) -> Option<()> {
    let level = Level::prepare::<V::Game>(level_from_js::<V::Game>(level)?)?;
    Screen::new(canvas).ok()?.pen().map(|pen| V::draw_level(&level, pen))
}

/// Formats a time of the leaderboard. A game that ranks scores has none, so it does not download the formatting.
pub fn format_ranked_time<V: View>(seconds: f64) -> String {
    if V::Game::RANKS_TIMES { crate::format_time(seconds) } else { String::new() }
}

/// Starts a game on `canvas`, and returns the script's handle to it. See `start` in `www/wasm.d.ts`.
pub fn start<V: View>(
    options: JsValue,
    canvas: HtmlCanvasElement,
    listener: Function,
) -> Result<Session, JsValue> {
    log_panics();
    let window = web_sys::window().ok_or("there is no window")?;
    let clock = window.performance().ok_or("there is no clock")?;
    let screen = Screen::new(canvas)?;
    let frame_loop = Rc::new_cyclic(|frame_loop: &Weak<FrameLoop>| {
        let (for_frames, for_timer, for_socket) =
            (frame_loop.clone(), frame_loop.clone(), frame_loop.clone());
        let on_timer = Closure::new(move || {
            if let Some(frame_loop) = for_timer.upgrade() {
                frame_loop.dispatch(|page, now| page.keep_connecting(now));
            }
        });
        let on_frame = Closure::new(move || {
            if let Some(frame_loop) = for_frames.upgrade() {
                frame_loop.request_frame();
                frame_loop.dispatch(|page, now| page.frame(now));
            }
        });
        let on_socket = Rc::new(move |event| {
            for_socket
                .upgrade()
                .is_some_and(|frame_loop| frame_loop.dispatch(|page, now| page.receive(event, now)))
        });
        let page = Page::<V>::new(Options(options), window.clone(), screen, on_socket, clock.now());
        let page = Cell::new(Some(Box::new(page) as _));
        FrameLoop {
            page,
            is_stopped: Cell::new(false),
            listener,
            window,
            clock,
            on_frame,
            frame_request: Cell::new(0),
            on_timer,
            timer: Cell::new(0),
        }
    });
    frame_loop.request_frame();
    let on_timer = frame_loop.on_timer.as_ref().unchecked_ref();
    frame_loop.timer.set(
        frame_loop
            .window
            .set_interval_with_callback_and_timeout_and_arguments_0(on_timer, TIMEOUT_CHECK_MS)?,
    );
    Ok(Session(frame_loop))
}

/// The script's handle to one running game. `Session` in `www/wasm.d.ts` documents each method.
///
/// The name is that of the exported JavaScript class. It has nothing to do with the core's `Session`, which is the
/// people in a room.
#[wasm_bindgen]
pub struct Session(Rc<FrameLoop>);

#[wasm_bindgen]
#[allow(missing_docs)]
impl Session {
    pub fn stop(&self) {
        self.0.window.cancel_animation_frame(self.0.frame_request.get()).ok();
        self.0.window.clear_interval_with_handle(self.0.timer.get());
        self.0.is_stopped.set(true);
        self.0.page.take();
    }

    pub fn leave(&self) {
        self.0.with_page(|page| page.leave(self.0.clock.now()));
    }

    pub fn set_play_area(&self, left: f32, top: f32, width: f32, height: f32) {
        let area = Area { corner: Vec2::new(left, top), size: Vec2::new(width, height) };
        self.0.with_page(|page| page.shell().screen.set_play_area(area));
    }

    pub fn choose(&self, index: usize) {
        self.0.with_page(|page| page.choose(index));
    }

    pub fn key(&self, code: &str, down: bool) -> bool {
        self.0.with_controls(|controls| controls.set_key(code, down)) == Some(true)
    }

    pub fn release(&self) {
        self.0.with_controls(|controls| controls.release());
    }

    pub fn stick(&self, x: f32, y: f32, is_second: bool) {
        self.0.with_controls(|controls| controls.set_touch_stick(Vec2::new(x, y), is_second));
    }

    pub fn button(&self, index: usize, down: bool) {
        self.0.with_controls(|controls| controls.set_touch_button(index, down));
    }

    pub fn pointer(&self, x: f32, y: f32, down: bool) {
        self.0.with_controls(|controls| controls.set_pointer(Vec2::new(x, y), down));
    }

    pub fn look(&self, right: f32, down: f32) {
        self.0.with_controls(|controls| controls.add_look(Vec2::new(right, down)));
    }

    pub fn tap(&self, x: f32, y: f32, is_second: bool) {
        self.0.with_controls(|controls| controls.set_tap(Vec2::new(x, y), is_second));
    }

    pub fn lock(&self, is_locked: bool) {
        self.0.with_page(|page| page.lock(is_locked));
    }

    pub fn moderate(&self, action: &str, player: &str) {
        let Some(player) = PlayerId::parse(player) else { return };
        let action = match action {
            "kick" => OwnerAction::Kick { player, bans_address: false },
            "kick_with_address" => OwnerAction::Kick { player, bans_address: true },
            "unban" => OwnerAction::Unban(player),
            "hand_over" => OwnerAction::HandOver(player),
            _ => return,
        };
        self.0.with_page(|page| page.moderate(action));
    }

    pub fn set_closed(&self, is_closed: bool) {
        self.0.with_page(|page| page.moderate(OwnerAction::Close(is_closed)));
    }

    pub fn quiet_spectators(&self, are_quiet: bool) {
        self.0.with_page(|page| page.moderate(OwnerAction::QuietSpectators(are_quiet)));
    }

    pub fn act_in_lobby(&self, action: &str, value: u8) {
        let action = match action {
            "ready" => LobbyAction::Ready(value != 0),
            "team" => LobbyAction::Team(value),
            _ => LobbyAction::Start,
        };
        self.0.with_page(|page| page.act_in_lobby(action));
    }

    pub fn set_options(&self, options: String) {
        self.0.with_page(|page| page.set_options(options));
    }

    pub fn list_people(&self, after: &str) {
        self.0.with_page(|page| page.list_people(PlayerId::parse(after)));
    }

    pub fn ask_service(&self, request: String) {
        self.0.with_page(|page| page.ask_service(request));
    }

    pub fn rename(&self, name: String) {
        self.0.with_page(|page| page.rename(name));
    }

    pub fn set_ticket(&self, ticket: String) {
        self.0.with_page(|page| page.set_ticket(ticket));
    }

    pub fn redial(&self) {
        self.0.with_page(|page| page.redial(self.0.clock.now()));
    }

    pub fn set_focused(&self, focused: bool) {
        self.0.with_page(|page| page.shell().is_focused = focused);
    }

    pub fn set_hidden(&self, hidden: bool) {
        let is_running = self.0.with_page(|page| page.set_hidden(hidden, self.0.clock.now())).is_some();
        // A browser goes on giving frames to a canvas that has been scrolled out of sight, so the loop is stopped here.
        self.0.window.cancel_animation_frame(self.0.frame_request.get()).ok();
        if is_running && !hidden {
            self.0.request_frame();
        }
    }

    pub fn set_speaker(&self, speaker: Speaker) {
        self.0.with_page(|page| page.shell().sound.set_speaker(speaker));
    }

    pub fn again(&self) {
        self.0.with_page(|page| page.again());
    }

    pub fn chat(&self, text: String) {
        self.0.with_page(|page| page.chat(text, self.0.clock.now()));
    }

    pub fn set_net(
        &self,
        delay_ms: f64,
        jitter_ms: f64,
        warp_threshold: f32,
        ghost: bool,
        loss_percent: f64,
        burst_ms: f64,
    ) {
        let lag = Lag { rtt_ms: clamp_lag(delay_ms), jitter_ms: clamp_lag(jitter_ms) };
        let loss =
            Loss { percent: clamp_lag(loss_percent).min(MAX_LOSS_PERCENT), burst_ms: clamp_lag(burst_ms) };
        self.0.with_page(|page| {
            page.shell().presentation.shows_ghosts = ghost;
            page.set_net(lag, loss, warp_threshold);
        });
    }

    pub fn set_ghost_lap(&self, lap: JsValue) -> f64 {
        self.0.with_page(|page| page.set_ghost_lap(lap)).unwrap_or(0.0)
    }

    pub fn stall(&self, ms: f64) {
        self.0.with_page(|page| page.stall_until(self.0.clock.now() + clamp_lag(ms)));
    }

    pub fn stats(&self) -> JsValue {
        self.0.with_page(|page| page.stats()).unwrap_or(JsValue::NULL)
    }

    pub fn take_peak_drift(&self) -> f32 {
        self.0.with_page(|page| page.take_peak_drift()).unwrap_or(0.0)
    }

    pub fn scoreboard(&self) -> JsValue {
        self.0.with_page(|page| page.scoreboard()).unwrap_or_default().to_js()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Limits a duration from the script to between 0 and [`MAX_LAG_MS`]. Unlike `clamp`, it turns NaN into 0.
fn clamp_lag(ms: f64) -> f64 {
    if ms > 0.0 { ms.min(MAX_LAG_MS) } else { 0.0 }
}

//! A WebSocket that closes, and sends no more events, when it is dropped.

use js_sys::Function;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{BinaryType, CloseEvent, MessageEvent, WebSocket};

pub enum SocketEvent {
    /// The script's answer to [`Dialler::ask_to_redial`].
    Redial {
        is_worth_trying: bool,
    },
    Open,
    /// A binary message, which is for the netcode client.
    Message(Vec<u8>),
    /// A text message, which lists the addresses of other relays to try.
    Redirects(String),
    Closed {
        code: u16,
        reason: String,
    },
}

/// Receives a socket's events. It returns false once a panic has lost the page. That page can never drop its socket, so
/// the socket's handler closes it instead.
pub type Listener = Rc<dyn Fn(SocketEvent) -> bool>;

/// Opens sockets. The script decides when to reconnect after a loss: see `www/element/retry.js`.
pub struct Dialler {
    listener: Listener,
    redial: Function,
}

impl Dialler {
    /// `redial` is the script's function of that name in `StartOptions`.
    pub fn new(listener: Listener, redial: JsValue) -> Self {
        Self { listener, redial: redial.unchecked_into() }
    }

    pub fn dial(&self, url: &str) -> Result<Socket, JsValue> {
        Socket::open(url, &self.listener)
    }

    /// Asks the script to schedule another attempt at `url`, after this many `failures`. The answer comes later, as a
    /// [`SocketEvent::Redial`].
    pub fn ask_to_redial(&self, url: &str, failures: u32) {
        let listener = self.listener.clone();
        let answer = Closure::once_into_js(move |answer: JsValue| {
            listener(SocketEvent::Redial { is_worth_trying: answer.is_truthy() });
        });
        self.redial.call3(&JsValue::NULL, &url.into(), &failures.into(), &answer).ok();
    }
}

pub struct Socket {
    socket: WebSocket,
    _handlers: [Closure<dyn Fn(JsValue)>; 3],
}

impl Socket {
    fn open(url: &str, listener: &Listener) -> Result<Self, JsValue> {
        let socket = WebSocket::new(url)?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let handler = |read: fn(JsValue) -> SocketEvent| {
            let (listener, socket) = (listener.clone(), socket.clone());
            Closure::<dyn Fn(JsValue)>::new(move |event| {
                if !listener(read(event)) {
                    socket.close().ok();
                }
            })
        };
        let handlers = [handler(|_| SocketEvent::Open), handler(message), handler(closed)];
        socket.set_onopen(Some(handlers[0].as_ref().unchecked_ref()));
        socket.set_onmessage(Some(handlers[1].as_ref().unchecked_ref()));
        socket.set_onclose(Some(handlers[2].as_ref().unchecked_ref()));
        Ok(Self { socket, _handlers: handlers })
    }

    pub fn is_open(&self) -> bool {
        self.socket.ready_state() == WebSocket::OPEN
    }

    /// Sends a binary message. An error is ignored here, because a close event follows it and is handled.
    pub fn send(&self, bytes: &[u8]) {
        self.socket.send_with_u8_array(bytes).ok();
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.socket.set_onopen(None);
        self.socket.set_onmessage(None);
        self.socket.set_onclose(None);
        self.socket.close().ok();
    }
}

fn message(event: JsValue) -> SocketEvent {
    let data = event.unchecked_into::<MessageEvent>().data();
    match data.as_string() {
        Some(text) => SocketEvent::Redirects(text),
        None => SocketEvent::Message(js_sys::Uint8Array::new(&data).to_vec()),
    }
}

fn closed(event: JsValue) -> SocketEvent {
    let event: CloseEvent = event.unchecked_into();
    SocketEvent::Closed { code: event.code(), reason: event.reason() }
}

//! A WebSocket that is closed and silenced when it is dropped.

use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{BinaryType, CloseEvent, MessageEvent, WebSocket};

pub enum SocketEvent {
    Open,
    Message(Vec<u8>),
    Directions(String),
    Closed { code: u16, reason: String },
}

/// Returns false once a panic has lost the page, which can then never drop its socket.
pub type Listener = Rc<dyn Fn(SocketEvent) -> bool>;

pub struct Socket {
    socket: WebSocket,
    _handlers: [Closure<dyn Fn(JsValue)>; 3],
}

impl Socket {
    pub fn open(url: &str, listener: &Listener) -> Result<Self, JsValue> {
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

    /// A send that fails is followed by a close event, which is where it is dealt with.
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
        Some(text) => SocketEvent::Directions(text),
        None => SocketEvent::Message(js_sys::Uint8Array::new(&data).to_vec()),
    }
}

fn closed(event: JsValue) -> SocketEvent {
    let event: CloseEvent = event.unchecked_into();
    SocketEvent::Closed { code: event.code(), reason: event.reason() }
}

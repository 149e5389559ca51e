export class Session {
static __wrap(ptr) {
const obj = Object.create(Session.prototype);
obj.__wbg_ptr = ptr;
SessionFinalization.register(obj, obj.__wbg_ptr, obj);
return obj;
}
__destroy_into_raw() {
const ptr = this.__wbg_ptr;
this.__wbg_ptr = 0;
SessionFinalization.unregister(this);
return ptr;
}
free() {
const ptr = this.__destroy_into_raw();
wasm.__wbg_session_free(ptr, 0);
}
again() {
wasm.session_again(this.__wbg_ptr);
}
button(index, down) {
wasm.session_button(this.__wbg_ptr, index, down);
}
chat(text) {
const ptr0 = passStringToWasm0(text, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
const len0 = WASM_VECTOR_LEN;
wasm.session_chat(this.__wbg_ptr, ptr0, len0);
}
key(code, down) {
const val2 = +down;
const ptr0 = passStringToWasm0(code, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
const len0 = WASM_VECTOR_LEN;
const ret = wasm.session_key(this.__wbg_ptr, ptr0, len0, val2);
return ret !== 0;
}
kick(name) {
const ptr0 = passStringToWasm0(name, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
const len0 = WASM_VECTOR_LEN;
wasm.session_kick(this.__wbg_ptr, ptr0, len0);
}
lock(is_locked) {
wasm.session_lock(this.__wbg_ptr, is_locked);
}
look(right, down) {
wasm.session_look(this.__wbg_ptr, right, down);
}
people() {
const ret = wasm.session_people(this.__wbg_ptr);
if (ret[2]) {
throw takeFromExternrefTable0(ret[1]);
}
return takeFromExternrefTable0(ret[0]);
}
pointer(x, y, down) {
wasm.session_pointer(this.__wbg_ptr, x, y, down);
}
quiet_spectators(are_quiet) {
wasm.session_quiet_spectators(this.__wbg_ptr, are_quiet);
}
release() {
wasm.session_release(this.__wbg_ptr);
}
scoreboard() {
const ret = wasm.session_scoreboard(this.__wbg_ptr);
if (ret[2]) {
throw takeFromExternrefTable0(ret[1]);
}
return takeFromExternrefTable0(ret[0]);
}
set_focused(focused) {
wasm.session_set_focused(this.__wbg_ptr, focused);
}
set_hidden(hidden) {
wasm.session_set_hidden(this.__wbg_ptr, hidden);
}
set_net(delay_ms, jitter_ms, warp_threshold, ghost) {
wasm.session_set_net(this.__wbg_ptr, delay_ms, jitter_ms, warp_threshold, ghost);
}
set_sound(on) {
wasm.session_set_sound(this.__wbg_ptr, on);
}
stall(ms) {
wasm.session_stall(this.__wbg_ptr, ms);
}
stats() {
const ret = wasm.session_stats(this.__wbg_ptr);
if (ret[2]) {
throw takeFromExternrefTable0(ret[1]);
}
return takeFromExternrefTable0(ret[0]);
}
stick(x, y) {
wasm.session_stick(this.__wbg_ptr, x, y);
}
stop() {
wasm.session_stop(this.__wbg_ptr);
}
take_peak_drift() {
const ret = wasm.session_take_peak_drift(this.__wbg_ptr);
return ret;
}
tap(x, y, is_second) {
wasm.session_tap(this.__wbg_ptr, x, y, is_second);
}
}
if (Symbol.dispose) Session.prototype[Symbol.dispose] = Session.prototype.free;
export function about(lang) {
const ptr0 = passStringToWasm0(lang, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
const len0 = WASM_VECTOR_LEN;
const ret = wasm.about(ptr0, len0);
if (ret[2]) {
throw takeFromExternrefTable0(ret[1]);
}
return takeFromExternrefTable0(ret[0]);
}
export function draw_level(level, canvas) {
wasm.draw_level(level, canvas);
}
export function start(options, canvas, listener) {
const ret = wasm.start(options, canvas, listener);
if (ret[2]) {
throw takeFromExternrefTable0(ret[1]);
}
return Session.__wrap(ret[0]);
}
function __wbg_get_imports() {
const import0 = {
__proto__: null,
_91: function(arg0) {
const ret = Number(arg0);
return ret;
},
_89: function(arg0) {
const ret = !arg0;
return ret;
},
_45: function(arg0) {
const val = arg0;
const ret = typeof(val) === 'object' && val !== null;
return ret;
},
_39: function(arg0) {
const ret = arg0 === undefined;
return ret;
},
_102: function(arg0, arg1) {
const obj = arg1;
const ret = typeof(obj) === 'number' ? obj : undefined;
getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
},
_101: function(arg0, arg1) {
const obj = arg1;
const ret = typeof(obj) === 'string' ? obj : undefined;
var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
var len1 = WASM_VECTOR_LEN;
getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
},
_103: function(arg0, arg1) {
throw new Error(getStringFromWasm0(arg0, arg1));
},
_15: function(arg0) {
arg0._wbg_cb_unref();
},
_57: function() { return handleError(function (arg0, arg1, arg2, arg3) {
arg0.addColorStop(arg1, getStringFromWasm0(arg2, arg3));
}, arguments); },
_93: function(arg0) {
const ret = arg0.axes;
return ret;
},
_51: function(arg0) {
arg0.beginPath();
},
_19: function(arg0) {
const ret = arg0.buttons;
return ret;
},
_92: function() { return handleError(function (arg0, arg1, arg2) {
const ret = arg0.call(arg1, arg2);
return ret;
}, arguments); },
_105: function() { return handleError(function (arg0, arg1) {
arg0.cancelAnimationFrame(arg1);
}, arguments); },
_44: function(arg0, arg1) {
arg0.clearInterval(arg1);
},
_22: function(arg0) {
const ret = arg0.clientHeight;
return ret;
},
_21: function(arg0) {
const ret = arg0.clientWidth;
return ret;
},
_14: function() { return handleError(function (arg0) {
const ret = arg0.close();
return ret;
}, arguments); },
_107: function() { return handleError(function (arg0) {
arg0.close();
}, arguments); },
_85: function(arg0) {
const ret = arg0.code;
return ret;
},
_106: function() { return handleError(function (arg0, arg1) {
const ret = arg0.connect(arg1);
return ret;
}, arguments); },
_99: function() { return handleError(function (arg0, arg1, arg2, arg3) {
arg0.copyToChannel(getArrayF32FromWasm0(arg1, arg2), arg3);
}, arguments); },
_70: function() { return handleError(function (arg0) {
const ret = arg0.createBiquadFilter();
return ret;
}, arguments); },
_69: function() { return handleError(function (arg0) {
const ret = arg0.createBufferSource();
return ret;
}, arguments); },
_98: function() { return handleError(function (arg0, arg1, arg2, arg3) {
const ret = arg0.createBuffer(arg1 >>> 0, arg2 >>> 0, arg3);
return ret;
}, arguments); },
_75: function() { return handleError(function (arg0) {
const ret = arg0.createGain();
return ret;
}, arguments); },
_55: function(arg0, arg1, arg2, arg3, arg4) {
const ret = arg0.createLinearGradient(arg1, arg2, arg3, arg4);
return ret;
},
_68: function() { return handleError(function (arg0) {
const ret = arg0.createOscillator();
return ret;
}, arguments); },
_56: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4, arg5, arg6) {
const ret = arg0.createRadialGradient(arg1, arg2, arg3, arg4, arg5, arg6);
return ret;
}, arguments); },
_67: function(arg0) {
const ret = arg0.currentTime;
return ret;
},
_81: function(arg0) {
const ret = arg0.data;
return ret;
},
_78: function(arg0) {
const ret = arg0.destination;
return ret;
},
_23: function(arg0) {
const ret = arg0.devicePixelRatio;
return ret;
},
_52: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4, arg5, arg6, arg7) {
arg0.ellipse(arg1, arg2, arg3, arg4, arg5, arg6, arg7);
}, arguments); },
_9: function(arg0, arg1) {
console.error(getStringFromWasm0(arg0, arg1));
},
_109: function() { return handleError(function (arg0, arg1, arg2) {
const ret = arg0.exponentialRampToValueAtTime(arg1, arg2);
return ret;
}, arguments); },
_8: function(arg0, arg1, arg2, arg3, arg4) {
arg0.fillRect(arg1, arg2, arg3, arg4);
},
_65: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4) {
arg0.fillText(getStringFromWasm0(arg1, arg2), arg3, arg4);
}, arguments); },
_7: function(arg0) {
arg0.fill();
},
_72: function(arg0) {
const ret = arg0.frequency;
return ret;
},
_74: function(arg0) {
const ret = arg0.frequency;
return ret;
},
_50: function(arg0) {
const ret = Array.from(arg0);
return ret;
},
_76: function(arg0) {
const ret = arg0.gain;
return ret;
},
_37: function() { return handleError(function (arg0, arg1, arg2) {
const ret = arg0.getContext(getStringFromWasm0(arg1, arg2));
return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
}, arguments); },
_17: function() { return handleError(function (arg0) {
const ret = arg0.getGamepads();
return ret;
}, arguments); },
_88: function() { return handleError(function (arg0, arg1) {
const ret = Reflect.get(arg0, arg1);
return ret;
}, arguments); },
_94: function(arg0, arg1) {
const ret = arg0[arg1 >>> 0];
return ret;
},
_46: function(arg0, arg1) {
const ret = arg0[arg1 >>> 0];
return ret;
},
_12: function(arg0) {
const ret = arg0.globalAlpha;
return ret;
},
_104: function(arg0) {
let result;
try {
result = arg0 instanceof Window;
} catch (_) {
result = false;
}
const ret = result;
return ret;
},
_83: function(arg0) {
const ret = arg0.length;
return ret;
},
_18: function(arg0) {
const ret = arg0.length;
return ret;
},
_66: function(arg0, arg1, arg2) {
arg0.lineTo(arg1, arg2);
},
_77: function() { return handleError(function (arg0, arg1, arg2) {
const ret = arg0.linearRampToValueAtTime(arg1, arg2);
return ret;
}, arguments); },
_16: function(arg0) {
const ret = arg0.navigator;
return ret;
},
_82: function(arg0) {
const ret = new Uint8Array(arg0);
return ret;
},
_96: function() { return handleError(function () {
const ret = new lAudioContext();
return ret;
}, arguments); },
_34: function() {
const ret = new Array();
return ret;
},
_48: function(arg0, arg1) {
const ret = new Intl.Segmenter(arg0, arg1);
return ret;
},
_32: function() {
const ret = new Object();
return ret;
},
_2: function() { return handleError(function (arg0, arg1) {
const ret = new WebSocket(getStringFromWasm0(arg0, arg1));
return ret;
}, arguments); },
_10: function(arg0) {
const ret = arg0.now();
return ret;
},
_36: function(arg0) {
const ret = arg0.performance;
return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
},
_20: function(arg0) {
const ret = arg0.pressed;
return ret;
},
_84: function(arg0, arg1, arg2) {
Uint8Array.prototype.set.call(getArrayU8FromWasm0(arg0, arg1), arg2);
},
_1: function() {
const ret = Math.random();
return ret;
},
_87: function(arg0) {
const ret = arg0.readyState;
return ret;
},
_86: function(arg0, arg1) {
const ret = arg1.reason;
const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
const len1 = WASM_VECTOR_LEN;
getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
},
_90: function() { return handleError(function (arg0, arg1) {
const ret = arg0.requestAnimationFrame(arg1);
return ret;
}, arguments); },
_11: function(arg0) {
arg0.restore();
},
_100: function() { return handleError(function (arg0) {
const ret = arg0.resume();
return ret;
}, arguments); },
_97: function(arg0) {
const ret = arg0.sampleRate;
return ret;
},
_58: function(arg0) {
arg0.save();
},
_49: function(arg0, arg1, arg2) {
const ret = arg0.segment(getStringFromWasm0(arg1, arg2));
return ret;
},
_47: function(arg0) {
const ret = arg0.segment;
return ret;
},
_0: function() { return handleError(function (arg0, arg1, arg2) {
arg0.send(getArrayU8FromWasm0(arg1, arg2));
}, arguments); },
_38: function() { return handleError(function (arg0, arg1, arg2) {
const ret = arg0.setInterval(arg1, arg2);
return ret;
}, arguments); },
_26: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4, arg5, arg6) {
arg0.setTransform(arg1, arg2, arg3, arg4, arg5, arg6);
}, arguments); },
_108: function() { return handleError(function (arg0, arg1, arg2) {
const ret = arg0.setValueAtTime(arg1, arg2);
return ret;
}, arguments); },
_3: function(arg0, arg1) {
arg0.binaryType = __wbindgen_enum_BinaryType[arg1];
},
_71: function(arg0, arg1) {
arg0.buffer = arg1;
},
_35: function(arg0, arg1, arg2) {
arg0[arg1 >>> 0] = arg2;
},
_33: function(arg0, arg1, arg2) {
arg0[arg1] = arg2;
},
_54: function(arg0, arg1) {
arg0.fillStyle = arg1;
},
_53: function(arg0, arg1, arg2) {
arg0.fillStyle = getStringFromWasm0(arg1, arg2);
},
_27: function(arg0, arg1, arg2) {
arg0.font = getStringFromWasm0(arg1, arg2);
},
_13: function(arg0, arg1) {
arg0.globalAlpha = arg1;
},
_25: function(arg0, arg1) {
arg0.height = arg1 >>> 0;
},
_30: function(arg0, arg1, arg2) {
arg0.lineCap = getStringFromWasm0(arg1, arg2);
},
_31: function(arg0, arg1, arg2) {
arg0.lineJoin = getStringFromWasm0(arg1, arg2);
},
_61: function(arg0, arg1) {
arg0.lineWidth = arg1;
},
_6: function(arg0, arg1) {
arg0.onclose = arg1;
},
_5: function(arg0, arg1) {
arg0.onmessage = arg1;
},
_4: function(arg0, arg1) {
arg0.onopen = arg1;
},
_63: function(arg0, arg1) {
arg0.strokeStyle = arg1;
},
_62: function(arg0, arg1, arg2) {
arg0.strokeStyle = getStringFromWasm0(arg1, arg2);
},
_28: function(arg0, arg1, arg2) {
arg0.textAlign = getStringFromWasm0(arg1, arg2);
},
_29: function(arg0, arg1, arg2) {
arg0.textBaseline = getStringFromWasm0(arg1, arg2);
},
_73: function(arg0, arg1) {
arg0.type = __wbindgen_enum_OscillatorType[arg1];
},
_24: function(arg0, arg1) {
arg0.width = arg1 >>> 0;
},
_79: function() { return handleError(function (arg0, arg1) {
arg0.start(arg1);
}, arguments); },
_41: function() {
const ret = typeof globalThis === 'undefined' ? undefined : globalThis;
return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
},
_40: function() {
const ret = typeof global === 'undefined' ? undefined : global;
return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
},
_43: function() {
const ret = typeof self === 'undefined' ? undefined : self;
return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
},
_42: function() {
const ret = typeof window === 'undefined' ? undefined : window;
return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
},
_80: function() { return handleError(function (arg0, arg1) {
arg0.stop(arg1);
}, arguments); },
_64: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4) {
arg0.strokeText(getStringFromWasm0(arg1, arg2), arg3, arg4);
}, arguments); },
_60: function(arg0) {
arg0.stroke();
},
_95: function() { return handleError(function (arg0) {
const ret = arg0.suspend();
return ret;
}, arguments); },
_59: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4, arg5, arg6) {
arg0.transform(arg1, arg2, arg3, arg4, arg5, arg6);
}, arguments); },
_111: function(arg0, arg1) {
const ret = makeClosure(arg0, arg1, wasm_bindgen__convert__closures_____invoke__hc34814e724eb09b5);
return ret;
},
_112: function(arg0, arg1) {
const ret = makeClosure(arg0, arg1, wasm_bindgen__convert__closures_____invoke__ha8acd2df6d1a7f00);
return ret;
},
_113: function(arg0) {
const ret = arg0;
return ret;
},
_114: function(arg0, arg1) {
const ret = getStringFromWasm0(arg0, arg1);
return ret;
},
_110: function() {
const table = wasm.__wbindgen_externrefs;
table.set(0, undefined);
table.set(1024, undefined);
table.set(1025, null);
table.set(1026, true);
table.set(1027, false);
},
};
return {
__proto__: null,
"./sumo_bg.js": import0,
};
}
const lAudioContext = (typeof AudioContext !== 'undefined' ? AudioContext : (typeof webkitAudioContext !== 'undefined' ? webkitAudioContext : undefined));
function wasm_bindgen__convert__closures_____invoke__ha8acd2df6d1a7f00(arg0, arg1) {
wasm.wasm_bindgen__convert__closures_____invoke__ha8acd2df6d1a7f00(arg0, arg1);
}
function wasm_bindgen__convert__closures_____invoke__hc34814e724eb09b5(arg0, arg1, arg2) {
wasm.wasm_bindgen__convert__closures_____invoke__hc34814e724eb09b5(arg0, arg1, arg2);
}
const __wbindgen_enum_BinaryType = ["blob", "arraybuffer"];
const __wbindgen_enum_OscillatorType = ["sine", "square", "sawtooth", "triangle", "custom"];
const SessionFinalization = (typeof FinalizationRegistry === 'undefined')
? { register: () => {}, unregister: () => {} }
: new FinalizationRegistry(ptr => wasm.__wbg_session_free(ptr, 1));
function addToExternrefTable0(obj) {
const idx = wasm.__externref_table_alloc();
wasm.__wbindgen_externrefs.set(idx, obj);
return idx;
}
const CLOSURE_DTORS = (typeof FinalizationRegistry === 'undefined')
? { register: () => {}, unregister: () => {} }
: new FinalizationRegistry(state => wasm.__wbindgen_destroy_closure(state.a, state.b));
function getArrayF32FromWasm0(ptr, len) {
ptr = ptr >>> 0;
return getFloat32ArrayMemory0().subarray(ptr / 4, ptr / 4 + len);
}
function getArrayU8FromWasm0(ptr, len) {
ptr = ptr >>> 0;
return getUint8ArrayMemory0().subarray(ptr / 1, ptr / 1 + len);
}
let cachedDataViewMemory0 = null;
function getDataViewMemory0() {
if (cachedDataViewMemory0 === null || cachedDataViewMemory0.buffer.detached === true || (cachedDataViewMemory0.buffer.detached === undefined && cachedDataViewMemory0.buffer !== wasm.memory.buffer)) {
cachedDataViewMemory0 = new DataView(wasm.memory.buffer);
}
return cachedDataViewMemory0;
}
let cachedFloat32ArrayMemory0 = null;
function getFloat32ArrayMemory0() {
if (cachedFloat32ArrayMemory0 === null || cachedFloat32ArrayMemory0.byteLength === 0) {
cachedFloat32ArrayMemory0 = new Float32Array(wasm.memory.buffer);
}
return cachedFloat32ArrayMemory0;
}
function getStringFromWasm0(ptr, len) {
ptr = ptr >>> 0;
return decodeText(getUint8ArrayMemory0().subarray(ptr, ptr + len));
}
let cachedUint8ArrayMemory0 = null;
function getUint8ArrayMemory0() {
if (cachedUint8ArrayMemory0 === null || cachedUint8ArrayMemory0.byteLength === 0) {
cachedUint8ArrayMemory0 = new Uint8Array(wasm.memory.buffer);
}
return cachedUint8ArrayMemory0;
}
function handleError(f, args) {
try {
return f.apply(this, args);
} catch (e) {
const idx = addToExternrefTable0(e);
wasm.__wbindgen_exn_store(idx);
}
}
function isLikeNone(x) {
return x === undefined || x === null;
}
function makeClosure(arg0, arg1, f) {
const state = { a: arg0, b: arg1, cnt: 1 };
const real = (...args) => {
state.cnt++;
try {
return f(state.a, state.b, ...args);
} finally {
real._wbg_cb_unref();
}
};
real._wbg_cb_unref = () => {
if (--state.cnt === 0) {
wasm.__wbindgen_destroy_closure(state.a, state.b);
state.a = 0;
CLOSURE_DTORS.unregister(state);
}
};
CLOSURE_DTORS.register(real, state, state);
return real;
}
function passStringToWasm0(arg, malloc, realloc) {
if (realloc === undefined) {
const buf = cachedTextEncoder.encode(arg);
const ptr = malloc(buf.length, 1) >>> 0;
getUint8ArrayMemory0().subarray(ptr, ptr + buf.length).set(buf);
WASM_VECTOR_LEN = buf.length;
return ptr;
}
let len = arg.length;
let ptr = malloc(len, 1) >>> 0;
const mem = getUint8ArrayMemory0();
let offset = 0;
for (; offset < len; offset++) {
const code = arg.charCodeAt(offset);
if (code > 0x7F) break;
mem[ptr + offset] = code;
}
if (offset !== len) {
if (offset !== 0) {
arg = arg.slice(offset);
}
ptr = realloc(ptr, len, len = offset + arg.length * 3, 1) >>> 0;
const view = getUint8ArrayMemory0().subarray(ptr + offset, ptr + len);
const ret = cachedTextEncoder.encodeInto(arg, view);
offset += ret.written;
ptr = realloc(ptr, len, offset, 1) >>> 0;
}
WASM_VECTOR_LEN = offset;
return ptr;
}
function takeFromExternrefTable0(idx) {
const value = wasm.__wbindgen_externrefs.get(idx);
wasm.__externref_table_dealloc(idx);
return value;
}
let cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
cachedTextDecoder.decode();
const MAX_SAFARI_DECODE_BYTES = 2146435072;
let numBytesDecoded = 0;
function decodeText(bytes) {
numBytesDecoded += bytes.length;
if (numBytesDecoded >= MAX_SAFARI_DECODE_BYTES) {
cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
cachedTextDecoder.decode();
numBytesDecoded = bytes.length;
}
return cachedTextDecoder.decode(bytes);
}
const cachedTextEncoder = new TextEncoder();
if (!('encodeInto' in cachedTextEncoder)) {
cachedTextEncoder.encodeInto = function (arg, view) {
const buf = cachedTextEncoder.encode(arg);
view.set(buf);
return {
read: arg.length,
written: buf.length
};
};
}
let WASM_VECTOR_LEN = 0;
let wasmModule, wasmInstance, wasm;
function __wbg_finalize_init(instance, module) {
wasmInstance = instance;
wasm = instance.exports;
wasmModule = module;
cachedDataViewMemory0 = null;
cachedFloat32ArrayMemory0 = null;
cachedUint8ArrayMemory0 = null;
wasm.__wbindgen_start();
return wasm;
}
export default async function (bytes) {
const { instance, module } = await WebAssembly.instantiate(bytes, __wbg_get_imports());
__wbg_finalize_init(instance, module);
}//9262b2c0afa7

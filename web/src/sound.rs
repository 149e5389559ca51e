//! Sound effects that are synthesised from frequency sweeps and noise, so that no audio file is downloaded.

use std::cell::{Cell, OnceCell};
use warpback_core::Dice;
use wasm_bindgen::JsValue;
use web_sys::{AudioBuffer, AudioContext, AudioNode, AudioParam, AudioScheduledSourceNode, OscillatorType};

const MASTER_VOLUME: f32 = 0.45;
/// Further tones in one frame are dropped, because so many at once would only clip.
const MAX_TONES_PER_FRAME: u32 = 8;
const ATTACK_SECONDS: f64 = 0.006;
/// The gain at which a fade ends, since an exponential ramp cannot reach zero.
const SILENT: f32 = 0.001;

/// One synthesised sound effect, for [`Sound::play`].
///
/// Its pitch slides from `hertz[0]` to `hertz[1]` over `seconds`, while it fades to silence. Both frequencies must be
/// above zero; give the same one twice for a steady note. A new tone has full volume and no delay.
#[derive(Clone, Copy, Debug)]
#[doc(alias("sfx", "beep"))]
pub struct Tone {
    /// The oscillator's waveform, or `None` for filtered noise.
    wave: Option<OscillatorType>,
    hertz: [f32; 2],
    seconds: f32,
    volume: f32,
    delay: f32,
}

impl Tone {
    /// Makes a sine wave that slides from `hertz[0]` to `hertz[1]` and lasts for `seconds`. It sounds soft, and like a
    /// drum when it is low.
    pub const fn sine(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Some(OscillatorType::Sine), hertz, seconds, volume: 1.0, delay: 0.0 }
    }

    /// Makes a triangle wave that slides from `hertz[0]` to `hertz[1]` and lasts for `seconds`. It sounds brighter than
    /// a sine, like a plucked string.
    pub const fn triangle(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Some(OscillatorType::Triangle), ..Self::sine(hertz, seconds) }
    }

    /// Makes white noise that lasts for `seconds`, through a low-pass filter whose cutoff slides from `hertz[0]` to
    /// `hertz[1]`. It sounds like a slap or a rush of air. The noise runs out after one second.
    pub const fn noise(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: None, ..Self::sine(hertz, seconds) }
    }

    /// Sets the volume, from 0 (silent) to 1 (full).
    pub const fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Delays the start by `delay` seconds from when the tone is played. Several tones with different delays make a
    /// tune.
    #[doc(alias = "delay")]
    pub const fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }
}

/// The page's audio output. It is silent while the player has muted it, and until they have first interacted with the
/// page, as browsers require. What is played in that time is dropped.
#[derive(Default)]
#[doc(alias = "audio")]
pub struct Sound {
    /// The audio context, and one second of white noise. They are made when sound is first turned on.
    audio: Option<(AudioContext, AudioBuffer)>,
    is_on: bool,
    tones_this_frame: Cell<u32>,
    /// The frequency and the gain of the hum, whose oscillator is started on first use.
    hum: OnceCell<Option<[AudioParam; 2]>>,
}

impl Sound {
    /// Plays a tone once, mixed with whatever else is sounding. Only the first eight tones of each frame are played.
    pub fn play(&self, tone: Tone) {
        let count = self.tones_this_frame.get();
        if let Some((context, noise)) = &self.audio
            && self.is_on
            && tone.volume > SILENT
            && count < MAX_TONES_PER_FRAME
        {
            self.tones_this_frame.set(count + 1);
            schedule(context, noise, tone).ok();
        }
    }

    /// Sustains a continuous buzzing note, such as an engine's, at the pitch `hertz` and a `volume` from 0 to 1.
    ///
    /// Call it in every frame, since the note fades out 0.3 seconds after the last call. There is only one hum, which
    /// glides to the latest pitch and volume.
    #[doc(alias("loop", "drone"))]
    pub fn hum(&self, hertz: f32, volume: f32) {
        let Some((context, _)) = self.audio.as_ref().filter(|_| self.is_on) else { return };
        let Some([pitch, gain]) = self.hum.get_or_init(|| start_hum(context).ok()) else { return };
        let now = context.current_time();
        pitch.set_target_at_time(hertz, now, 0.03).ok();
        (gain.cancel_scheduled_values(now))
            .and_then(|gain| gain.set_target_at_time(volume.min(1.0) * MASTER_VOLUME, now, 0.05))
            .and_then(|gain| gain.set_target_at_time(0.0, now + 0.3, 0.1))
            .ok();
    }

    /// Plays the kit's victory jingle, which is four rising notes.
    #[doc(alias = "jingle")]
    pub fn cheer(&self) {
        for (note, hertz) in [587.0, 784.0, 880.0, 1175.0].into_iter().enumerate() {
            self.play(Tone::triangle([hertz; 2], 0.28).volume(0.45).after(note as f32 * 0.07));
        }
    }

    /// Plays three falling notes, for a run that has ended without a win.
    pub(crate) fn defeat(&self) {
        for (note, hertz) in [196.0, 165.0, 110.0].into_iter().enumerate() {
            self.play(Tone::triangle([hertz, hertz * 0.8], 0.4).volume(0.7).after(note as f32 * 0.16));
        }
    }

    pub(crate) fn next_frame(&self) {
        self.tones_this_frame.set(0);
    }

    pub(crate) fn set_on(&mut self, on: bool) {
        self.is_on = on;
        if on && self.audio.is_none() {
            self.audio = open().ok();
        }
        if let Some((context, _)) = &self.audio {
            let change = if on { context.resume() } else { context.suspend() };
            change.ok();
        }
    }
}

impl Drop for Sound {
    fn drop(&mut self) {
        if let Some((context, _)) = self.audio.take() {
            context.close().ok();
        }
    }
}

fn open() -> Result<(AudioContext, AudioBuffer), JsValue> {
    let context = AudioContext::new()?;
    let rate = context.sample_rate();
    let mut dice = Dice::new(1);
    let noise = context.create_buffer(1, rate as u32, rate)?;
    noise.copy_to_channel(&(0..rate as u32).map(|_| dice.between(-1.0, 1.0)).collect::<Vec<_>>(), 0)?;
    Ok((context, noise))
}

fn start_hum(context: &AudioContext) -> Result<[AudioParam; 2], JsValue> {
    let oscillator = context.create_oscillator()?;
    let filter = context.create_biquad_filter()?;
    let gain = context.create_gain()?;
    oscillator.set_type(OscillatorType::Sawtooth);
    filter.frequency().set_value(620.0);
    gain.gain().set_value(0.0);
    (oscillator.connect_with_audio_node(&filter)?)
        .connect_with_audio_node(&gain)?
        .connect_with_audio_node(&context.destination())?;
    oscillator.start_with_when(0.0)?;
    Ok([oscillator.frequency(), gain.gain()])
}

fn schedule(context: &AudioContext, noise: &AudioBuffer, tone: Tone) -> Result<(), JsValue> {
    let start = context.current_time() + f64::from(tone.delay);
    let end = start + f64::from(tone.seconds);
    let (source, output, pitch): (AudioScheduledSourceNode, AudioNode, AudioParam) = match tone.wave {
        Some(wave) => {
            let oscillator = context.create_oscillator()?;
            oscillator.set_type(wave);
            (oscillator.clone().into(), oscillator.clone().into(), oscillator.frequency())
        }
        None => {
            let player = context.create_buffer_source()?;
            let filter = context.create_biquad_filter()?;
            player.set_buffer(Some(noise));
            player.connect_with_audio_node(&filter)?;
            (player.into(), filter.clone().into(), filter.frequency())
        }
    };
    pitch.set_value_at_time(tone.hertz[0], start)?.exponential_ramp_to_value_at_time(tone.hertz[1], end)?;
    let envelope = context.create_gain()?;
    (envelope.gain().set_value_at_time(0.0, start)?)
        .linear_ramp_to_value_at_time(tone.volume.min(1.0) * MASTER_VOLUME, start + ATTACK_SECONDS)?
        .exponential_ramp_to_value_at_time(SILENT, end)?;
    output.connect_with_audio_node(&envelope)?.connect_with_audio_node(&context.destination())?;
    source.start_with_when(start)?;
    source.stop_with_when(end)
}

//! Sound effects made from sweeps and noise, so that no file is loaded.

use std::cell::{Cell, OnceCell};
use warpback_core::Dice;
use wasm_bindgen::JsValue;
use web_sys::{AudioBuffer, AudioContext, AudioNode, AudioParam, AudioScheduledSourceNode, OscillatorType};

const MASTER_VOLUME: f32 = 0.45;
/// More tones than this in one frame are a brawl, and would only clip.
const MAX_TONES_A_FRAME: u32 = 8;
const ATTACK_SECONDS: f64 = 0.006;
/// An exponential fade cannot reach zero.
const SILENT: f32 = 0.001;

/// One note or thud, which slides between two pitches as it fades.
#[derive(Clone, Copy, Debug)]
pub struct Tone {
    /// `None` is noise.
    wave: Option<OscillatorType>,
    hertz: [f32; 2],
    seconds: f32,
    volume: f32,
    delay: f32,
}

impl Tone {
    /// Round, like a drum when it is low.
    pub const fn sine(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Some(OscillatorType::Sine), hertz, seconds, volume: 1.0, delay: 0.0 }
    }

    /// Brighter, like a plucked string.
    pub const fn triangle(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Some(OscillatorType::Triangle), ..Self::sine(hertz, seconds) }
    }

    /// A slap or a rush of air: noise with nothing above the pitch.
    pub const fn noise(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: None, ..Self::sine(hertz, seconds) }
    }

    /// From 0 to 1.
    pub const fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Starts this many seconds late, to make a tune.
    pub const fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }
}

/// The speaker. It is silent until the player has touched the page, and while muted.
#[derive(Default)]
pub struct Sound {
    audio: Option<(AudioContext, AudioBuffer)>,
    is_on: bool,
    tones_this_frame: Cell<u32>,
    /// The pitch and the volume of the hum.
    hum: OnceCell<Option<[AudioParam; 2]>>,
}

impl Sound {
    /// Plays a tone.
    pub fn play(&self, tone: Tone) {
        let count = self.tones_this_frame.get();
        if let Some((context, noise)) = &self.audio
            && self.is_on
            && tone.volume > SILENT
            && count < MAX_TONES_A_FRAME
        {
            self.tones_this_frame.set(count + 1);
            schedule(context, noise, tone).ok();
        }
    }

    /// Holds a buzzing note, such as an engine's, with a volume from 0 to 1. It dies away unless this is called
    /// in each frame.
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

    /// The arcade's little tune for a win.
    pub fn cheer(&self) {
        for (beat, hertz) in [587.0, 784.0, 880.0, 1175.0].into_iter().enumerate() {
            self.play(Tone::triangle([hertz; 2], 0.28).volume(0.45).after(beat as f32 * 0.07));
        }
    }

    /// The arcade's three falling beats for the end of a go.
    pub(crate) fn defeat(&self) {
        for (beat, hertz) in [196.0, 165.0, 110.0].into_iter().enumerate() {
            self.play(Tone::triangle([hertz, hertz * 0.8], 0.4).volume(0.7).after(beat as f32 * 0.16));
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
            if on { context.resume() } else { context.suspend() }.ok();
        }
    }
}

impl Drop for Sound {
    fn drop(&mut self) {
        self.audio.take().and_then(|(context, _)| context.close().ok());
    }
}

fn open() -> Result<(AudioContext, AudioBuffer), JsValue> {
    let context = AudioContext::new()?;
    let (rate, mut dice) = (context.sample_rate(), Dice::new(1));
    let noise = context.create_buffer(1, rate as u32, rate)?;
    noise.copy_to_channel(&(0..rate as u32).map(|_| dice.between(-1.0, 1.0)).collect::<Vec<_>>(), 0)?;
    Ok((context, noise))
}

fn start_hum(context: &AudioContext) -> Result<[AudioParam; 2], JsValue> {
    let (oscillator, filter, gain) =
        (context.create_oscillator()?, context.create_biquad_filter()?, context.create_gain()?);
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
            let (player, filter) = (context.create_buffer_source()?, context.create_biquad_filter()?);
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

//! Sound effects that are synthesised from frequency sweeps and noise, so that no audio file is downloaded.

use crate::Sample;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `Speaker` in `www/media/speaker.js`, which makes the sounds. A page loads it only once it may be heard.
    pub type Speaker;

    #[wasm_bindgen(method)]
    fn tone(this: &Speaker, wave: u8, from: f32, to: f32, seconds: f32, volume: f32, delay: f32);
    #[wasm_bindgen(method)]
    fn hum(this: &Speaker, hertz: f32, volume: f32);
    #[wasm_bindgen(method)]
    fn jingle(this: &Speaker, is_won: bool);
    #[wasm_bindgen(method)]
    pub(crate) fn hush(this: &Speaker);
}

/// The speaker lists these in the same order.
#[derive(Clone, Copy, Debug)]
enum Wave {
    Sine,
    Triangle,
    Noise,
}

/// One synthesised sound effect, for [`Sound::play`].
///
/// Its pitch slides from `hertz[0]` to `hertz[1]` over `seconds`, while it fades to silence. Both frequencies must be
/// above zero; give the same one twice for a steady note. A new tone has full volume and no delay.
#[derive(Clone, Copy, Debug)]
#[doc(alias("sfx", "beep"))]
pub struct Tone {
    wave: Wave,
    hertz: [f32; 2],
    seconds: f32,
    volume: f32,
    delay: f32,
}

impl Tone {
    /// Makes a sine wave that slides from `hertz[0]` to `hertz[1]` and lasts for `seconds`. It sounds soft, and like a
    /// drum when it is low.
    pub const fn sine(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Wave::Sine, hertz, seconds, volume: 1.0, delay: 0.0 }
    }

    /// Makes a triangle wave that slides from `hertz[0]` to `hertz[1]` and lasts for `seconds`. It sounds brighter than
    /// a sine, like a plucked string.
    pub const fn triangle(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Wave::Triangle, ..Self::sine(hertz, seconds) }
    }

    /// Makes white noise that lasts for `seconds`, through a low-pass filter whose cutoff slides from `hertz[0]` to
    /// `hertz[1]`. It sounds like a slap or a rush of air. The noise runs out after one second.
    pub const fn noise(hertz: [f32; 2], seconds: f32) -> Self {
        Self { wave: Wave::Noise, ..Self::sine(hertz, seconds) }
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
    /// The script hands this over once sound is allowed.
    pub(crate) speaker: Option<Speaker>,
    /// The music that was asked for before then. Its function is kept with it, so that a game which has no music does
    /// not download that.
    pub(crate) waiting_music: Cell<Option<(Sample, StartMusic)>>,
}

type StartMusic = fn(&Speaker, Sample);

impl Sound {
    /// Plays a tone once, mixed with whatever else is sounding. Only the first eight sounds of each frame are played.
    pub fn play(&self, Tone { wave, hertz: [from, to], seconds, volume, delay }: Tone) {
        if let Some(speaker) = &self.speaker {
            speaker.tone(wave as u8, from, to, seconds, volume, delay);
        }
    }

    /// Sustains a continuous buzzing note, such as an engine's, at the pitch `hertz` and a `volume` from 0 to 1.
    ///
    /// Call it in every frame, since the note fades out 0.3 seconds after the last call. There is only one hum, which
    /// glides to the latest pitch and volume.
    #[doc(alias("loop", "drone"))]
    pub fn hum(&self, hertz: f32, volume: f32) {
        if let Some(speaker) = &self.speaker {
            speaker.hum(hertz, volume);
        }
    }

    /// Plays the kit's victory jingle, which is four rising notes.
    #[doc(alias = "jingle")]
    pub fn cheer(&self) {
        self.jingle(true);
    }

    /// Plays the notes for a run that has ended.
    pub(crate) fn jingle(&self, is_won: bool) {
        if let Some(speaker) = &self.speaker {
            speaker.jingle(is_won);
        }
    }

    pub(crate) fn set_speaker(&mut self, speaker: Speaker) {
        if let Some((music, start)) = self.waiting_music.take() {
            start(&speaker, music);
        }
        self.speaker = Some(speaker);
    }
}

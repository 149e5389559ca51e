//! Recorded sounds and music.

use crate::{Sound, sound::Speaker};

/// A sound from the game's `assets/` folder, and how to play it. Get one from [`sample!`](crate::sample!). It is only a
/// description, so it can be a constant.
#[derive(Clone, Copy, Debug)]
#[doc(alias("wav", "mp3", "music"))]
#[must_use]
pub struct Sample {
    name: &'static str,
    volume: f32,
    pitch: f32,
    pan: f32,
}

impl Sample {
    #[doc(hidden)]
    pub const fn named(name: &'static str) -> Self {
        Self { name, volume: 1.0, pitch: 1.0, pan: 0.0 }
    }

    /// Sets the volume, from 0 (silent) to 1 (full).
    pub const fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets the speed at which it plays, where 1 is as recorded and 2 is an octave higher.
    #[doc(alias = "rate")]
    pub const fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Sets where it comes from, from -1 (left) to 1 (right).
    pub const fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }
}

impl Sound {
    /// Plays a sample once, mixed with whatever else is sounding. It counts towards the eight sounds of a frame.
    pub fn play_sample(&self, Sample { name, volume, pitch, pan }: Sample) {
        if let Some(speaker) = &self.speaker {
            super::play(speaker, name, volume, pitch, pan);
        }
    }

    /// Loops a sample as the game's music, in place of any other. Of its settings, only the volume counts.
    ///
    /// Unlike a sound, music is not dropped while the page is silent: it starts as soon as it may. It pauses while the
    /// page is muted or out of sight. Asking for the music that is playing changes only its volume, so this may be called
    /// in every frame.
    #[doc(alias("loop", "bgm"))]
    pub fn play_music(&self, music: Sample) {
        let start = |speaker: &Speaker, music: Sample| super::music(speaker, music.name, music.volume);
        match &self.speaker {
            Some(speaker) => start(speaker, music),
            None => self.waiting_music.set(Some((music, start))),
        }
    }

    /// Fades the music out.
    pub fn stop_music(&self) {
        self.waiting_music.set(None);
        if let Some(speaker) = &self.speaker {
            speaker.hush();
        }
    }
}

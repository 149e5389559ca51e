// Makes a game's sounds. `web/src/sound.rs` calls it, and says what each method does.
//
// This imports nothing, because a relay keeps a copy of it in each build of the replay viewer.

const MASTER_VOLUME = 0.45;
/** Further sounds in one frame are dropped, because so many at once would only clip. */
const MAX_SOUNDS_PER_FRAME = 8;
const ATTACK_SECONDS = 0.006;
const FADE_SECONDS = 0.4;
/** The gain at which a fade ends, since an exponential ramp cannot reach zero. */
const SILENT = 0.001;
/** As `Wave` in `web/src/sound.rs` has them. */
const [SINE, TRIANGLE, NOISE] = [0, 1, 2];

export class Speaker {
  /**
   * The music that is playing.
   * @type {{ source: AudioBufferSourceNode, gain: GainNode } | null}
   */
  music = null;

  #isOn = false;
  #soundsThisFrame = 0;
  /** @type {AudioBuffer | null} */
  #noise = null;
  /** @type {{ pitch: AudioParam, gain: AudioParam } | null} */
  #hum = null;

  /** @param {AudioContext} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {boolean} isOn */
  switch(isOn) {
    this.#isOn = isOn;
    (isOn ? this.context.resume() : this.context.suspend()).catch(() => {});
  }

  /**
   * Counts one sound, and returns whether it is to be played. Web Audio throws on a number that is not finite, which
   * would stop the game.
   * @param {number} volume
   * @param {number[]} others its other settings
   */
  admits(volume, ...others) {
    const isAudible = this.#isOn && volume > SILENT && others.every(Number.isFinite);
    if (!isAudible || this.#soundsThisFrame >= MAX_SOUNDS_PER_FRAME) return false;
    if (this.#soundsThisFrame++ === 0) queueMicrotask(() => (this.#soundsThisFrame = 0));
    return true;
  }

  /**
   * Makes a gain that leads to the output.
   * @param {number} volume
   */
  output(volume) {
    const node = new GainNode(this.context, { gain: Math.min(volume, 1) });
    node.connect(this.context.destination);
    return node;
  }

  /**
   * @param {number} wave
   * @param {number} from
   * @param {number} to
   * @param {number} seconds
   * @param {number} volume
   * @param {number} delay
   */
  tone(wave, from, to, seconds, volume, delay) {
    if (!(from > 0 && to > 0 && seconds > 0) || !this.admits(volume, from, to, seconds, delay)) return;
    const start = this.context.currentTime + Math.max(delay, 0);
    const end = start + seconds;
    const { source, shaped } = wave === NOISE ? this.#filteredNoise() : this.#oscillator(wave);
    shaped.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    const envelope = this.output(0);
    envelope.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(Math.min(volume, 1) * MASTER_VOLUME, start + ATTACK_SECONDS)
      .exponentialRampToValueAtTime(SILENT, end);
    shaped.connect(envelope);
    source.start(start);
    source.stop(end);
  }

  /**
   * @param {number} hertz
   * @param {number} volume
   */
  hum(hertz, volume) {
    if (!this.#isOn || !Number.isFinite(hertz + volume)) return;
    const { pitch, gain } = (this.#hum ??= this.#startHum());
    const now = this.context.currentTime;
    pitch.setTargetAtTime(hertz, now, 0.03);
    gain
      .cancelScheduledValues(now)
      .setTargetAtTime(Math.min(volume, 1) * MASTER_VOLUME, now, 0.05)
      .setTargetAtTime(0, now + 0.3, 0.1);
  }

  /** @param {boolean} isWon four rising notes if so, and otherwise three that fall */
  jingle(isWon) {
    for (const [note, hertz] of (isWon ? [587, 784, 880, 1175] : [196, 165, 110]).entries()) {
      if (isWon) this.tone(TRIANGLE, hertz, hertz, 0.28, 0.45, note * 0.07);
      else this.tone(TRIANGLE, hertz, hertz * 0.8, 0.4, 0.7, note * 0.16);
    }
  }

  /** Fades the music out. */
  hush() {
    const now = this.context.currentTime;
    this.music?.gain.gain.setTargetAtTime(0, now, FADE_SECONDS / 4);
    this.music?.source.stop(this.#isOn ? now + FADE_SECONDS : now);
    this.music = null;
  }

  /** @param {number} wave */
  #oscillator(wave) {
    const source = new OscillatorNode(this.context, { type: wave === SINE ? "sine" : "triangle" });
    return { source, shaped: source };
  }

  #filteredNoise() {
    const { sampleRate } = this.context;
    if (!this.#noise) {
      this.#noise = new AudioBuffer({ length: sampleRate, sampleRate });
      this.#noise.getChannelData(0).forEach((_, index, samples) => (samples[index] = 2 * Math.random() - 1));
    }
    const source = new AudioBufferSourceNode(this.context, { buffer: this.#noise });
    const shaped = new BiquadFilterNode(this.context);
    source.connect(shaped);
    return { source, shaped };
  }

  #startHum() {
    const oscillator = new OscillatorNode(this.context, { type: "sawtooth" });
    const output = this.output(0);
    oscillator.connect(new BiquadFilterNode(this.context, { frequency: 620 })).connect(output);
    oscillator.start();
    return { pitch: oscillator.frequency, gain: output.gain };
  }
}

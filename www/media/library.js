// Holds a game's pictures and sounds, decoded. `web/src/media/mod.rs` calls it.
//
// This imports nothing, because a relay keeps a copy of it in each build of the replay viewer.

/** @import { Speaker } from "./speaker.js" */

/** Sounds are decoded before the page may play any, and so without its own audio context. */
const SAMPLE_RATE = 48_000;

/**
 * Whether a file is a picture. The build has let through only pictures and sounds, and goes by the same first bytes. The
 * name counts too, because a host may answer for a missing picture with a web page, which must not pass for a broken sound.
 * @param {string} name
 * @param {ArrayBuffer} bytes
 */
const isPicture = (name, bytes) =>
  /\.(png|jpe?g|gif|webp)$/i.test(name) ||
  /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s.test(
    String.fromCharCode(...new Uint8Array(bytes.slice(0, 12))),
  );

/**
 * Each library by the list that it was loaded from, so that the `dev` command can swap a file.
 * @type {WeakMap<Record<string, string>, Library>}
 */
export const libraries = new WeakMap();

export class Library {
  /** @type {Map<string, ImageBitmap>} */
  #images = new Map();
  /** @type {Map<string, AudioBuffer>} */
  #sounds = new Map();

  /**
   * Decodes a file, in place of any that has its name. It rejects with a sentence that names a broken picture. Not every
   * browser has every codec, so a sound that does not decode is named in the console, and the game goes on without it.
   * @param {string} name
   * @param {ArrayBuffer} bytes
   */
  async add(name, bytes) {
    const fault = `assets/${name} cannot be decoded`;
    if (isPicture(name, bytes)) {
      const image = await createImageBitmap(new Blob([bytes])).catch((cause) => {
        throw new Error(fault, { cause });
      });
      return void this.#images.set(name, image);
    }
    try {
      this.#sounds.set(name, await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes));
    } catch {
      console.error(`warpback: ${fault}, so it will not be heard`);
    }
  }

  clear() {
    this.#images.clear();
    this.#sounds.clear();
  }

  /** @param {string} name */
  image(name) {
    return this.#images.get(name);
  }

  /**
   * @param {Speaker} speaker
   * @param {string} name
   * @param {number} volume
   * @param {number} playbackRate
   * @param {number} pan
   */
  play(speaker, name, volume, playbackRate, pan) {
    const buffer = this.#sounds.get(name);
    if (!buffer || !(playbackRate > 0) || !speaker.admits(volume, playbackRate, pan)) return;
    const source = new AudioBufferSourceNode(speaker.context, { buffer, playbackRate });
    source.connect(new StereoPannerNode(speaker.context, { pan })).connect(speaker.output(volume));
    source.start();
  }

  /**
   * @param {Speaker} speaker
   * @param {string} name
   * @param {number} volume
   */
  music(speaker, name, volume) {
    const [buffer, level] = [this.#sounds.get(name), volume > 0 ? Math.min(volume, 1) : 0];
    if (speaker.music && speaker.music.source.buffer === buffer) {
      if (speaker.music.gain.gain.value !== level) speaker.music.gain.gain.value = level;
      return;
    }
    speaker.hush();
    if (!buffer) return;
    const source = new AudioBufferSourceNode(speaker.context, { buffer, loop: true });
    speaker.music = { source, gain: speaker.output(level) };
    source.connect(speaker.music.gain);
    source.start();
  }
}

/**
 * Fetches and decodes all of a game's files.
 * @param {Record<string, string>} media each one's address, by its path inside `assets/`
 * @param {(address: string) => Promise<ArrayBuffer>} download
 */
export async function loadLibrary(media, download) {
  const library = new Library();
  libraries.set(media, library);
  await Promise.all(
    Object.entries(media).map(async ([name, address]) => library.add(name, await download(address))),
  );
  return library;
}

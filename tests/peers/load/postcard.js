// As much of postcard, the relay's encoding, as the load needs.

export const NONE = 0;

export function varint(value) {
  return value < 0x80 ? [value] : [0x80 | (value & 0x7f), ...varint(value >>> 7)];
}

export function text(value) {
  const bytes = Buffer.from(value);
  return [...varint(bytes.length), ...bytes];
}

export class Reader {
  offset = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.offset >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.offset++];
  }

  varint() {
    const byte = this.byte();
    return byte >= 0x80 ? (byte & 0x7f) + 0x80 * this.varint() : byte;
  }

  /** Passes over fields, each named as "byte", "varint" or "text", with "?" after it if it is an Option. */
  skip(fields) {
    for (const field of fields) {
      if (field.endsWith("?") && this.byte() === NONE) continue;
      const value = field.startsWith("byte") ? this.byte() : this.varint();
      if (field.startsWith("text")) this.offset += value;
    }
  }
}

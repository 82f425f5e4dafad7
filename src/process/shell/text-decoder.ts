// The parser makes a TextDecoder as it loads, for escapes such as `$'\xc3\xa9'`. That is no part of the language, and
// the library needs no other globals, so the build puts this in its place (tsup.config.ts).

/** A character for each byte. Only text outside ASCII comes out wrong, and no command turns on that. */
class ByteDecoder {
  decode(bytes: Uint8Array): string {
    return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  }
}

export const TextDecoder: unknown = globalThis.TextDecoder ?? ByteDecoder;

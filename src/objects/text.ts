import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8 or, if a byte-order mark says so, UTF-16. That is how kubectl reads a file. */
export function decodeText(bytes: ArrayBufferView): string {
  return legacyHookDecode(bytes);
}

/** With plain line ends, and without byte-order marks, which joined files have on later lines too. */
export function normalizeText(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/^\ufeff/gm, "");
}

/** A file's bytes as text. Any other input is returned as it is. */
export function withBytesDecoded<T>(input: T): T | string {
  return ArrayBuffer.isView(input) ? decodeText(input) : input;
}

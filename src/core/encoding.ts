import { isUtf8 } from 'node:buffer';
import type { TextDecoder as Decoder } from 'node:util';

export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be';

export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 'utf-8-bom' : 'utf-8';
}

/** For the text that starts with these bytes. It drops the byte-order mark. */
export const decoderFor = (start: Uint8Array, fatal = false): Decoder =>
  new TextDecoder(encodingOf(start).replace('-bom', ''), { fatal });

/** The text without its byte-order mark. Bytes that are not valid become U+FFFD, and `valid` says so. */
export function decode(bytes: Uint8Array): { text: string; valid: boolean } {
  if (encodingOf(bytes) === 'utf-8')
    return { text: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(), valid: isUtf8(bytes) };
  try {
    return { text: decoderFor(bytes, true).decode(bytes), valid: true };
  } catch {
    return { text: decoderFor(bytes).decode(bytes), valid: false };
  }
}

export function encode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'utf-8-bom') return Buffer.from(`\ufeff${text}`);
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The encoding that a file's byte-order mark names. Null is UTF-8 without a mark. */
export type Encoding = ReturnType<typeof getBOMEncoding>;

export const encodingOf = (bytes: Uint8Array): Encoding => getBOMEncoding(bytes);

/** The text without its byte-order mark. Bytes that are not valid become U+FFFD. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** For writing a file back in the encoding that it had. */
export function encode(text: string, encoding: Encoding): Uint8Array {
  const bytes = Buffer.from(encoding ? `\ufeff${text}` : text, encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

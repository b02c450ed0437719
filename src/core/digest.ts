import { createHash } from 'node:crypto';
import { isMap } from './values.ts';

/** JSON with sorted keys and no spaces: equal for equal values, however they were written. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isMap(value)) return JSON.stringify(value);
  let fields = '';
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) fields += `,${JSON.stringify(key)}:${canonical(value[key])}`;
  }
  return `{${fields.slice(1)}}`;
}

export const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const digestOfBytes = (content: Uint8Array | string): string =>
  createHash('sha256').update(content).digest('hex');

/** The hex SHA-256 of a value's canonical JSON, with other characters than ASCII escaped as Python's json does. */
export function digestOf(value: unknown): string {
  return digestOfBytes(canonical(value).replace(/[\u007f-\uffff]/g, escapeUnit));
}

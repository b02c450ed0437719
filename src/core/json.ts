import { decode } from './encoding.ts';
import { InputError, messageOf } from './failures.ts';
import { describeErrors } from './schema/faults.ts';
import type { Validator } from './schema/validator.ts';
import { valueAt, type Value } from './values.ts';

/** Parses JSON in any encoding that YAML files may have. `origin` names it in errors. */
export function parseJson(origin: string, bytes: Uint8Array): unknown {
  const text = decode(bytes);
  if (text.trim() === '') throw new InputError(`${origin} is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${origin} is truncated or is not JSON: ${messageOf(error)}`);
  }
}

/** Validates a parsed value, and fills in its defaults. */
export function validated<T>(origin: string, value: unknown, validator: Validator<T>): T {
  const [fault] = describeErrors(validator.errorsOf(value).slice(0, 20), value, validator.schema);
  if (!fault) return value as T;
  throw new InputError(`${origin}${fault.path.length > 0 ? `, at ${fault.path.join('.')}` : ''}: ${fault.message.en}`);
}

/** Reads one of our own versioned files, whose newest format is `version`. */
export function readVersioned<T>(origin: string, bytes: Uint8Array, validator: Validator<T>, version: number): T {
  const value = parseJson(origin, bytes);
  const found = valueAt(value as Value, 'version');
  if (typeof found === 'number' && found > version) {
    throw new InputError(`${origin} has format version ${found}, but this sweepgate reads up to ${version}; update it`);
  }
  return validated(origin, value, validator);
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

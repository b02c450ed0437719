import type { Text } from '../../diagnostics/diagnostic.ts';
import { InputError, messageOf } from '../../diagnostics/failures.ts';
import { decode } from '../../document/encoding.ts';
import { describeErrors } from '../../document/schema-faults.ts';
import type { Shape } from '../../document/shape.ts';
import { isMap, type Value, type ValueMap } from '../../document/values.ts';

/** Bytes. With every request's details, benchmark_serving's file reaches tens of megabytes. */
export const RESULT_LIMIT = 256 * 2 ** 20;

export interface ResultFile {
  name: string;
  /** Undefined, or an InputError, when the file can't be had. */
  read(): Uint8Array | undefined;
}

/** A file that can't be used. The text goes on from the file's name. */
export class Unusable extends InputError {
  readonly text: Text;

  constructor(name: string, { en, zh }: Text) {
    super(`\`${name}\` ${en}`);
    this.text = { en: this.message, zh: `\`${name}\` ${zh}` };
  }
}

/** Python's json module writes NaN and Infinity, which JSON lacks. Strings are matched only to be passed over. */
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;

function parsed(text: string): Value {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return JSON.parse(text.replace(STRING_OR_NON_FINITE, (token) => (token[0] === '"' ? token : 'null'))) as Value;
  }
}

function bytesOf(file: ResultFile): Uint8Array | undefined {
  try {
    return file.read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new Unusable(file.name, { en: `can't be read: ${messageOf(error)}`, zh: `无法读取：${messageOf(error)}` });
  }
}

export function valueIn(file: ResultFile): Value {
  const bytes = bytesOf(file);
  if (!bytes) throw new Unusable(file.name, { en: 'is missing', zh: '缺失' });
  const { text } = decode(bytes);
  if (text.trim() === '') throw new Unusable(file.name, { en: 'is empty', zh: '是空文件' });
  try {
    return parsed(text);
  } catch {
    throw new Unusable(file.name, { en: 'is truncated or is not JSON', zh: '被截断或不是有效的 JSON' });
  }
}

export function objectIn(file: ResultFile): ValueMap {
  const value = valueIn(file);
  if (isMap(value)) return value;
  throw new Unusable(file.name, { en: 'holds no JSON object', zh: '的内容不是 JSON 对象' });
}

export function held<T>(name: string, value: ValueMap, shape: Shape<T>): T {
  const [fault] = describeErrors(shape.errorsOf(value).slice(0, 20), value, shape.schema);
  if (!fault) return value as T;
  const at = fault.path.join('.');
  throw new Unusable(name, {
    en: `is not valid${at && ` at \`${at}\``}: ${fault.message.en}`,
    zh: `${at && `中的 \`${at}\` `}无效：${fault.message.zh}`,
  });
}

/** Shell scripts write some rows, and quote their numbers. */
export function numberOf(value: Value | undefined): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

import type { Bilingual } from '../../core/diagnostic.ts';
import { decode } from '../../core/encoding.ts';
import { InputError, messageOf } from '../../core/failures.ts';
import { describeErrors } from '../../core/schema/faults.ts';
import type { JsonSchema, Validator } from '../../core/schema/validator.ts';
import { isMap, ownValue, valueAt, type Value, type ValueMap } from '../../core/values.ts';

/** Bytes of a result that are held in memory. */
export const RESULT_LIMIT = 256 * 2 ** 20;

export interface ResultFile {
  name: string;
  /** Returns undefined for a missing file, and throws InputError for an unreadable one. */
  read(): Uint8Array | undefined;
}

/** A file that can't be used. The text continues a sentence that starts with the file's name. */
export class UnusableFile extends InputError {
  readonly text: Bilingual;

  constructor(name: string, { en, zh }: Bilingual) {
    super(`\`${name}\` ${en}`);
    this.text = { en: this.message, zh: `\`${name}\` ${zh}` };
  }
}

export const FAULTS = {
  empty: { en: 'is empty', zh: '是空文件' },
  noObject: { en: 'holds no JSON object', zh: '的内容不是 JSON 对象' },
} satisfies Record<string, Bilingual>;

/** Python's json module writes NaN and Infinity, which JSON lacks. Strings are matched only to skip them. */
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|Infinity/g;
/** NaN is read as an absent value. A number that is too large parses as Infinity. */
const NON_FINITE: Record<string, string> = { NaN: 'null', Infinity: '1e999' };

function parseWithNonFinite(text: string): Value {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return JSON.parse(text.replace(STRING_OR_NON_FINITE, (token) => ownValue(NON_FINITE, token) ?? token)) as Value;
  }
}

export function parsedIn(name: string, text: string): Value {
  try {
    return parseWithNonFinite(text);
  } catch {
    throw new UnusableFile(name, { en: 'is truncated or is not JSON', zh: '被截断或不是有效的 JSON' });
  }
}

/** Turns a failure of the file system into UnusableFile. */
export function attemptRead<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof UnusableFile) throw error;
    throw new UnusableFile(name, { en: `can't be read: ${messageOf(error)}`, zh: `无法读取：${messageOf(error)}` });
  }
}

export function valueIn(file: ResultFile): Value {
  const bytes = attemptRead(file.name, () => file.read());
  if (!bytes) throw new UnusableFile(file.name, { en: 'is missing', zh: '缺失' });
  const text = decode(bytes);
  if (text.trim() === '') throw new UnusableFile(file.name, FAULTS.empty);
  return parsedIn(file.name, text);
}

export function objectIn(file: ResultFile): ValueMap {
  const value = valueIn(file);
  if (isMap(value)) return value;
  throw new UnusableFile(file.name, FAULTS.noObject);
}

/** The paths of all the required values that are not there, also those inside a mapping that is itself missing. */
function lacking({ required = [], properties }: JsonSchema, value: Value | undefined): string[] {
  return required.flatMap((name) => {
    const [schema = {}, inner] = [properties?.[name], valueAt(value, name)];
    if (schema.required?.length) return lacking(schema, inner).map((rest) => `${name}.${rest}`);
    return inner === undefined ? [name] : [];
  });
}

export function validatedResult<T>(name: string, value: ValueMap, validator: Validator<T>): T {
  const [fault] = describeErrors(validator.errorsOf(value).slice(0, 20), value, validator.schema);
  if (!fault) return value as T;
  const absent = lacking(validator.schema, value).map((field) => `\`${field}\``);
  if (absent.length > 0)
    throw new UnusableFile(name, { en: `lacks ${absent.join(', ')}`, zh: `缺少 ${absent.join('、')}` });
  const at = fault.path.join('.');
  throw new UnusableFile(name, {
    en: `is not valid${at && ` at \`${at}\``}: ${fault.message.en}`,
    zh: `${at && `中的 \`${at}\` `}无效：${fault.message.zh}`,
  });
}

/** Shell scripts write some rows, and quote their numbers. */
export function numberOf(value: Value | undefined): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export const textOf = (value: Value | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

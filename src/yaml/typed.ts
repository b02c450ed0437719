import { finding, type Diagnostic } from '../core/diagnostic.ts';
import type { Result } from '../core/failures.ts';
import type { BuiltInRule } from '../core/rules.ts';
import { describeErrors } from '../core/schema/faults.ts';
import { childSchema, type JsonSchema, type Validator } from '../core/schema/validator.ts';
import { setKey, type Value, type ValueMap } from '../core/values.ts';
import { Document } from './document.ts';
import { quotingFix } from './edit.ts';
import type { MapNode, Path, ScalarNode, YamlNode } from './nodes.ts';
import { booleanIn, isNull, numberIn, valueOf } from './scalars.ts';

const LEADING_ZERO = /^[-+]?0[\d_]+(\.\d*)?$/;
const COMMENTED_OUT = { en: '`#` starts a comment, so the field is empty', zh: '`#` 之后是注释，因此该字段为空' };
const MOST_FAULTS = 200;

interface Reading {
  path: (string | number)[];
  keepNulls: boolean;
  leadingZeros: { path: Path; text: string }[];
}

function coerceChild(node: YamlNode, step: string | number, parent: JsonSchema, reading: Reading): Value {
  reading.path.push(step);
  const value = coerce(node, childSchema(parent, step), reading);
  reading.path.pop();
  return value;
}

function coerceMap({ pairs }: MapNode, schema: JsonSchema, reading: Reading): ValueMap {
  const map: ValueMap = {};
  pairs.forEach(({ value }, key) => {
    if (!isNull(value) || reading.keepNulls) setKey(map, key, coerceChild(value, key, schema, reading));
    // In `{ conc-end: 1,024 }`, the tail of the number is a key without a value.
    else if (LEADING_ZERO.test(key)) reading.leadingZeros.push({ path: [...reading.path, key], text: key });
    else if (!childSchema(schema, key)) setKey(map, key, null);
  });
  return map;
}

/** For a field of several types: a number or a boolean only if it prints as it was typed, so `0.10` and `on` stay text. */
function asTyped(node: ScalarNode): Value {
  const value = valueOf(node);
  return JSON.stringify(value) === node.text ? value : node.text;
}

/** Gives each scalar the type that its field has, where the text allows it. The validator reports the rest. */
function coerce(node: YamlNode, schema: JsonSchema | undefined, reading: Reading): Value {
  if (!schema || isNull(node)) return valueOf(node);
  if (node.kind === 'list') return node.items.map((item, index) => coerceChild(item, index, schema, reading));
  if (node.kind === 'map') return coerceMap(node, schema, reading);
  if (schema.type === 'string' || typeof schema.enum?.[0] === 'string') return node.text;
  if (Array.isArray(schema.type)) return asTyped(node);
  const text = node.text.trim();
  if (schema.type === 'boolean') return booleanIn(text) ?? valueOf(node);
  if (schema.type !== 'integer' && schema.type !== 'number') return valueOf(node);
  if (LEADING_ZERO.test(text)) reading.leadingZeros.push({ path: [...reading.path], text });
  return numberIn(text) ?? valueOf(node);
}

function ambiguousNumber(document: Document, path: Path, text: string): Diagnostic {
  const message = {
    en: `\`${text}\` has a leading zero, so YAML readers take it as octal, as decimal or as text`,
    zh: `\`${text}\` 带有前导零，不同的 YAML 解析器会把它读成八进制、十进制或文本`,
  };
  const hint = {
    en: 'write numbers without leading zeros or commas: `16`, not `016`; `1024`, not `1,024`',
    zh: '数字不要带前导零或逗号：写 `16` 而非 `016`，写 `1024` 而非 `1,024`',
  };
  return finding('yaml/ambiguous-number', document.place(path), message, { hint });
}

/**
 * Reads the value at `at` as a `T`. A field left empty counts as absent.
 * `complete` may merge the value with others before it is validated; it also gets the empty fields, as null.
 */
export function readAs<T>(
  document: Document,
  at: Path,
  validator: Validator<T>,
  rule: BuiltInRule,
  complete?: (value: Value) => Value,
): Result<T> {
  const { value: node, error } = document.parse(at);
  if (error) return { error };
  const reading: Reading = { path: [], keepNulls: complete !== undefined, leadingZeros: [] };
  const written = node ? coerce(node, validator.schema, reading) : {};
  const value = complete ? complete(written) : written;
  const errors = validator.errorsOf(value);
  if (errors.length === 0 && reading.leadingZeros.length === 0) return { value: value as T };

  const ambiguous = new Set(reading.leadingZeros.map(({ path }) => path.join('\0')));
  const faults = describeErrors(errors.slice(0, MOST_FAULTS), value, validator.schema)
    .filter(({ path }) => !ambiguous.has(path.join('\0')))
    .map(({ path, message, hint, needsQuotes }) => {
      const fix = needsQuotes ? quotingFix(document, [...at, ...path]) : undefined;
      const place = document.place([...at, ...path]);
      const commentHint = /:\s+#\S/.test(place.source) ? COMMENTED_OUT : undefined;
      return finding(rule, place, message, { hint: hint ?? commentHint, fix });
    });
  const zeros = reading.leadingZeros.slice(0, MOST_FAULTS);
  return { error: [...zeros.map(({ path, text }) => ambiguousNumber(document, [...at, ...path], text)), ...faults] };
}

/** Reads a whole file as `readAs` does. A repeated key is an error too. */
export function readFileAs<T>(
  file: string,
  bytes: Uint8Array,
  validator: Validator<T>,
  complete?: (value: Value) => Value,
): Result<T> {
  const { value: document, error } = Document.read(file, bytes);
  if (error) return { error };
  const read = readAs(document, [], validator, 'config/schema', complete);
  const faults = [...document.repeatedKeys(), ...(read.error ?? [])];
  return faults.length > 0 ? { error: faults } : read;
}

import type { ErrorObject } from 'ajv';
import { cached } from '../collections.ts';
import type { Bilingual } from '../diagnostic.ts';
import { didYouMean, nearest, suggestion } from '../suggest.ts';
import { isMap } from '../values.ts';
import { codePointName, formatNumber, shortened } from '../wording.ts';
import { pathOf, schemaAt, type JsonSchema } from './validator.ts';

/** A validator's error as a message, with the path of the invalid value. */
export interface SchemaFault {
  path: string[];
  message: Bilingual;
  hint?: Bilingual;
  /** The schema wants text, but YAML read `a: b` as a mapping. */
  needsQuotes?: boolean;
}

const TYPES: Record<string, Bilingual> = {
  string: { en: 'text', zh: '文本' },
  integer: { en: 'a whole number', zh: '整数' },
  number: { en: 'a number', zh: '数字' },
  boolean: { en: 'true or false', zh: ' true 或 false' },
  array: { en: 'a list', zh: '列表' },
  object: { en: 'a mapping of fields', zh: '由字段组成的映射' },
};

const BOUNDS: Record<string, Bilingual> = {
  minimum: { en: 'at least', zh: '不小于' },
  maximum: { en: 'at most', zh: '不大于' },
  exclusiveMinimum: { en: 'above', zh: '大于' },
  exclusiveMaximum: { en: 'below', zh: '小于' },
};

function shown(value: unknown): Bilingual {
  if (value === null || value === undefined || value === '') return { en: 'empty', zh: '空值' };
  if (Array.isArray(value)) return { en: 'a list', zh: '列表' };
  if (isMap(value)) return { en: 'a mapping', zh: '映射' };
  const text = shortened(
    typeof value === 'string' || typeof value === 'number' ? String(value) : JSON.stringify(value),
    80,
  );
  const visible = text.replace(/[^\S ]/g, (space) => `<${codePointName(space)}>`);
  return { en: `\`${visible}\``, zh: ` \`${visible}\`` };
}

function subjectOf(path: string[], inList: boolean): Bilingual {
  const name = path.at(inList ? -2 : -1);
  if (name === undefined) return { en: 'this', zh: '此处' };
  return inList
    ? { en: `an item of \`${name}\``, zh: `\`${name}\` 中的一项` }
    : { en: `\`${name}\``, zh: `\`${name}\` ` };
}

function valueFault(error: ErrorObject, path: string[], value: unknown, root: JsonSchema): SchemaFault {
  const schema = schemaAt(root, path);
  const subject = subjectOf(path, schemaAt(root, path.slice(0, -1))?.items !== undefined);
  const is = shown(value);
  const mustBe = (wanted: Bilingual, hint?: Bilingual): SchemaFault => ({
    path,
    message: {
      en: `${subject.en} must be ${wanted.en}, but is ${is.en}`,
      zh: `${subject.zh}必须${wanted.zh}，实际为${is.zh}`,
    },
    hint,
  });
  const params: { type?: string; limit?: number; pattern?: string } = error.params;
  const bound = BOUNDS[error.keyword];
  if (bound) {
    const limit = Number.isInteger(params.limit) ? formatNumber(params.limit ?? 0) : params.limit;
    return mustBe({ en: `${bound.en} ${limit}`, zh: `${bound.zh} ${limit}` });
  }
  if (error.keyword === 'enum') {
    const choices = (schema?.enum ?? []).map(String);
    const hint = typeof value === 'string' ? didYouMean(value, choices) : undefined;
    return mustBe({ en: `one of ${choices.join(', ')}`, zh: `是 ${choices.join('、')} 之一` }, hint);
  }
  if (error.keyword === 'minItems' || error.keyword === 'minLength' || (error.keyword === 'pattern' && value === '')) {
    return { path, message: { en: `${subject.en} must not be empty`, zh: `${subject.zh}不能为空` } };
  }
  const wanted = TYPES[params.type ?? ''];
  if (!wanted) {
    const about = schema?.description ?? params.pattern;
    const message = { en: `${subject.en} can't be ${is.en}`, zh: `${subject.zh}不能是${is.zh}` };
    return { path, message, hint: about === undefined ? undefined : { en: about, zh: `要求：${about}` } };
  }
  const type = { en: wanted.en, zh: `是${wanted.zh}` };
  if (params.type === 'string' && isMap(value)) {
    const hint = {
      en: 'quote the text: YAML reads `a: b` as a mapping',
      zh: '请给文本加引号：YAML 会把 `a: b` 读成映射',
    };
    return { ...mustBe(type, hint), needsQuotes: true };
  }
  if (params.type === 'array' && !isMap(value)) {
    return mustBe(type, {
      en: 'put it in brackets, or on a line of its own after `- `',
      zh: '请放入方括号，或另起一行并以 `- ` 开头',
    });
  }
  return mustBe(type);
}

/** Describes the validator's errors on `value`, with one message for each invalid value. */
export function describeErrors(errors: ErrorObject[], value: unknown, root: JsonSchema): SchemaFault[] {
  const faults = new Map<string, SchemaFault>();
  const misspelt = new Set<string>();
  const missing = new Set<string>();
  const idOf = (path: string[]): string => path.join('\0');
  const add = (fault: SchemaFault): SchemaFault => cached(faults, idOf(fault.path), () => fault);
  for (const error of errors) {
    const path = pathOf(error);
    const params: { additionalProperty?: string; missingProperty?: string } = error.params;
    if (params.additionalProperty !== undefined) {
      const name = params.additionalProperty;
      const known = Object.keys(schemaAt(root, path)?.properties ?? {});
      misspelt.add(idOf([...path, nearest(name, known) ?? name]));
      const message = {
        en: `\`${name}\` is not a field here, so it would have no effect`,
        zh: `此处没有 \`${name}\` 字段，它不会生效`,
      };
      add({ path: [...path, name], message, hint: suggestion(name, known) });
    } else if (params.missingProperty !== undefined) {
      const name = params.missingProperty;
      missing.add(idOf([...path, name]));
      const message = { en: `\`${name}\` is required here`, zh: `此处缺少必填的 \`${name}\`` };
      add({ path: [...path, name], message });
    } else {
      const found = path.reduce((inner, step) => (inner as Record<string, unknown> | undefined)?.[step], value);
      add(valueFault(error, path, found, root));
    }
  }
  // A required field that is only misspelt is one mistake, not two.
  for (const id of misspelt) if (missing.has(id)) faults.delete(id);
  return [...faults.values()];
}

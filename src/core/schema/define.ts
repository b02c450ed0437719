// For *.schema.ts modules only. The build runs those and bundles their results, so this file is not bundled.
import { Ajv, type Options, type ValidateFunction } from 'ajv';
import Type, {
  type Static,
  type TArray,
  type TBoolean,
  type TObject,
  type TObjectOptions,
  type TProperties,
  type TRecord,
  type TSchema,
  type TString,
} from 'typebox';
import { without } from '../collections.ts';
import type { JsonSchema, Validator } from './validator.ts';

export const AJV_OPTIONS: Options = {
  allErrors: true,
  useDefaults: true,
  strictSchema: false,
  allowUnionTypes: true,
  messages: false,
};

export function defineValidator<S extends TSchema>(schema: S): Validator<Static<S>> {
  let validate: ValidateFunction | undefined;
  return {
    schema,
    errorsOf(value) {
      validate ??= new Ajv(AJV_OPTIONS).compile(schema);
      return validate(value) ? [] : (validate.errors ?? []);
    },
  };
}

/** A mapping in which an unknown field is an error. A field with a `default` may be left out. */
export function fields<P extends TProperties>(properties: P, options: TObjectOptions = {}): TObject<P> {
  return Type.Object(properties, { additionalProperties: false, ...options });
}

/** A group of settings that all have defaults, so that the whole group may be left out. */
export function section<P extends TProperties>(properties: P, description: string): TObject<P> {
  return fields(properties, { description, default: {} });
}

/** A copy in which unknown fields are allowed at any depth. A map whose keys must fit a pattern stays strict. */
export function tolerant<S extends TSchema>(schema: S): S {
  const open = (_key: string, value: JsonSchema | null): unknown =>
    value?.additionalProperties === false && !value.patternProperties ? without(value, 'additionalProperties') : value;
  return JSON.parse(JSON.stringify(schema, open)) as S;
}

export const Name = Type.String({
  pattern: '^\\S([^\\x00-\\x1f]*\\S)?$',
  description: 'Text on one line, without spaces at its ends',
});
export const Commit = Type.String({ pattern: '^[0-9a-f]{40,64}$' });
export const Size = Type.Integer({ minimum: 1, maximum: 1_000_000_000 });
export const Count = Type.Integer({ minimum: 0 });
export const Rate = Type.Number({ minimum: 0 });
export const Quantities = Type.Record(Type.String(), Type.Number({ minimum: 0 }));
export const InsidePath = Type.String({
  pattern: '^(?!/)(?!(.*/)?\\.\\.(/|$))\\S',
  description: 'A relative path that stays inside the project',
});
/** A command as a list of arguments. It is run without a shell. */
export const Words = Type.Array(Type.String({ pattern: '^[^\\x00]*$' }), { minItems: 1 });

/** A setting that maps names to values, and is empty by default. */
export const mapOf = <S extends TSchema>(value: S, description: string): TRecord<'^.*$', S> =>
  Type.Record(Type.String(), value, { default: {}, description });

export const nameList = (description: string, value: string[] = []): TArray<TString> =>
  Type.Array(Name, { default: value, description });

export const flag = (description: string, value = false): TBoolean => Type.Boolean({ description, default: value });

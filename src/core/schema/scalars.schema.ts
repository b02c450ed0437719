import Type, { type TBoolean } from 'typebox';

export const Name = Type.String({
  pattern: '^\\S([^\\x00-\\x1f]*\\S)?$',
  description: 'Text on one line, without spaces at its ends',
});
export const Size = Type.Integer({ minimum: 1, maximum: 1_000_000_000 });
export const Count = Type.Integer({ minimum: 0 });
export const Rate = Type.Number({ minimum: 0 });
export const Quantities = Type.Record(Type.String(), Type.Number({ minimum: 0 }));
export const InsidePath = Type.String({
  pattern: '^(?!/)(?!(.*/)?\\.\\.(/|$))\\S',
  description: 'A relative path that stays inside the project',
});
/** A command, which no shell reads. */
export const Words = Type.Array(Type.String({ pattern: '^[^\\x00]*$' }), { minItems: 1 });

export const flag = (description: string, value = false): TBoolean => Type.Boolean({ description, default: value });

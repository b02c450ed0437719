import type { ErrorObject } from 'ajv';
import { ownValue } from '../values.ts';

/** The part of JSON Schema that reading and error messages look at. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: readonly unknown[];
  required?: string[];
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
}

/** A schema with its validator, for values of type `T`. */
export interface Validator<T> {
  schema: JsonSchema;
  /** Fills in the defaults, and returns what is wrong. */
  errorsOf(value: unknown): ErrorObject[];
  /** Never set; it carries the type. */
  accepts?: T;
}

export function childSchema(schema: JsonSchema | undefined, step: string | number): JsonSchema | undefined {
  if (schema?.items) return schema.items;
  return ownValue(schema?.properties, String(step)) ?? Object.values(schema?.patternProperties ?? {})[0];
}

export const schemaAt = (root: JsonSchema, path: string[]): JsonSchema | undefined =>
  path.reduce<JsonSchema | undefined>(childSchema, root);

export function pathOf({ instancePath }: ErrorObject): string[] {
  const steps = instancePath.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

import Type from 'typebox';
import { defineValidator } from '../core/schema/define.ts';
import { Repeats } from '../project/configs/verdict.schema.ts';

export const REPEATS_VERSION = 1;

export const repeatsValidator = defineValidator(
  Type.Object({ version: Type.Literal(REPEATS_VERSION), repeats: Repeats }),
);

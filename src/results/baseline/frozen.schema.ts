import Type from 'typebox';
import { defineValidator } from '../../core/schema/define.ts';

export const FROZEN_VERSION = 1;

/** What one run leaves for later ones. It can name runs or days, and never a file. */
export const frozenValidator = defineValidator(
  Type.Object({
    version: Type.Literal(FROZEN_VERSION),
    reference: Type.String({ pattern: '^(run:[\\d,]+|api:[\\d,-]+)$', maxLength: 2000 }),
  }),
);

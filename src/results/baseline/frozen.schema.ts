import Type from 'typebox';
import { defineValidator } from '../../core/schema/define.ts';

export const FROZEN_VERSION = 1;

/** It can name runs, days or a time of the history, and never a file. */
export const FrozenReference = Type.String({ pattern: '^(run:[\\d,]+|api:[\\d,-]+|history@\\w+)$', maxLength: 2000 });

/** What one run leaves for later ones. */
export const frozenValidator = defineValidator(
  Type.Object({
    version: Type.Literal(FROZEN_VERSION),
    reference: FrozenReference,
  }),
);

import Type, { type Static } from 'typebox';
import { Count, defineValidator } from '../../core/schema/define.ts';
import { BilingualSchema } from '../../results/outcome.schema.ts';

export const COMMENT_VERSION = 1;

/** In the order in which they are shown, after those that have news. */
export const SECTIONS = ['command', 'sweep', 'targeted', 'conflict', 'check', 'reuse', 'sign-off', 'refresh'] as const;
export type SectionName = (typeof SECTIONS)[number];

const writerFields = { runId: Count, attempt: Count };

const contentFields = {
  en: Type.String({ description: 'Markdown, with its heading and verdict first' }),
  zh: Type.String(),
  merging: Type.Optional(
    Type.With(BilingualSchema, { description: 'What a merge will do, unless reuse is asked for' }),
  ),
  tables: Type.Optional(
    Type.Array(Type.String(), { description: 'Markdown that is shown once for both languages, most important first' }),
  ),
  data: Type.Optional(Type.Unknown({ description: 'Hidden JSON for later runs. It is never shortened' })),
};
const Content = Type.Object({
  ...contentFields,
  isNews: Type.Optional(Type.Boolean({ description: 'A new text moves the section to the top' })),
});
export type Content = Static<typeof Content>;

const Section = Type.Object({
  ...contentFields,
  ...writerFields,
  stamp: Type.String({ description: 'A digest of the content before it was shortened' }),
  writes: Type.Optional(
    Type.Array(Type.String(), { description: 'Ids of this write and of those it built on, newest first' }),
  ),
  news: Type.Optional(Type.Integer({ description: 'The section with the highest number is shown first' })),
  shortened: Type.Optional(Type.Boolean()),
});
export type Section = Static<typeof Section>;

const Stored = Type.Object({ sections: Type.Record(Type.String(), Section) });
/** By name. Names that this version does not know are kept. */
export type Sections = Static<typeof Stored>['sections'];

export const storedValidator = defineValidator(Stored);

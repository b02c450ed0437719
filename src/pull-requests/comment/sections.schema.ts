import Type, { type Static } from 'typebox';
import { Count, defineValidator } from '../../core/schema/define.ts';

export const COMMENT_VERSION = 1;

/** In the order in which they are shown. */
export const SECTIONS = ['command', 'check', 'sweep', 'targeted', 'reuse', 'sign-off', 'refresh'] as const;
export type SectionName = (typeof SECTIONS)[number];

const writerFields = { runId: Count, attempt: Count };

const contentFields = {
  en: Type.String({ description: 'Markdown, with its heading and verdict first' }),
  zh: Type.String(),
  tables: Type.Optional(
    Type.Array(Type.String(), { description: 'Markdown that is shown once for both languages, most important first' }),
  ),
  data: Type.Optional(Type.Unknown({ description: 'Hidden JSON for later runs. It is never shortened' })),
};
const Content = Type.Object(contentFields);
export type Content = Static<typeof Content>;

const Section = Type.Object({
  ...contentFields,
  ...writerFields,
  stamp: Type.String({ description: 'A digest of the content before it was shortened' }),
  writes: Type.Optional(
    Type.Array(Type.String(), { description: 'Ids of this write and of those it built on, newest first' }),
  ),
  shortened: Type.Optional(Type.Boolean()),
});
export type Section = Static<typeof Section>;

const Stored = Type.Object({ sections: Type.Record(Type.String(), Section) });
/** By name. Names that this version does not know are kept. */
export type Sections = Static<typeof Stored>['sections'];

export const storedValidator = defineValidator(Stored);

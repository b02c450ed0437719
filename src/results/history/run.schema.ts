// A history has a file of JSON lines for each sweep: its heading, and then for each part its index and its entries.
import Type, { type Static } from 'typebox';
import { Commit, Count, defineValidator, Name } from '../../core/schema/define.ts';
import type { ValueMap } from '../../core/values.ts';

export const HISTORY_VERSION = 1;

const Part = Type.Object({
  config: Name,
  family: Type.With(Name, { description: 'Its model prefix, framework, precision, scenario and kind of job' }),
});
export type Part = Static<typeof Part>;

const Heading = Type.Object(
  {
    version: Type.Literal(HISTORY_VERSION),
    id: Type.String({ pattern: '^\\w{1,40}$', description: "The workflow run's id, or else a digest of the results" }),
    date: Type.String({ description: 'When it was added, in ISO form' }),
    commit: Type.Optional(Commit),
    runUrl: Type.Optional(Type.String()),
    gpuHours: Type.Number(),
    metrics: Type.Array(Type.String(), { description: "The team's own metrics that the indexes have" }),
    parts: Type.Array(Part, { description: 'What each of the following pairs of lines has' }),
  },
  { title: "The first line of a sweep's file in the history" },
);
export type Heading = Static<typeof Heading>;

const Source = Type.Optional(
  Type.String({ description: "A digest of its job's results. A resumed sweep has those of the jobs that it kept" }),
);

const Entry = Type.Object({
  series: Type.String(),
  nodes: Count,
  nodeNames: Type.Optional(Type.Array(Type.String())),
  gpuHours: Type.Number({ description: "This point's share of what its jobs used" }),
  source: Source,
  row: Type.Unsafe<ValueMap>({ type: 'object' }),
});
export type Entry = Static<typeof Entry>;

const IndexGroup = Type.Object({
  shared: Type.Unsafe<ValueMap>({ type: 'object' }),
  points: Type.Array(
    Type.Object({
      conc: Type.Number(),
      fingerprint: Type.Optional(Type.String()),
      source: Source,
      samples: Type.Array(
        Type.Unsafe<Partial<Record<string, number>>>({ type: 'object', additionalProperties: { type: 'number' } }),
        { minItems: 1 },
      ),
    }),
  ),
});
export type IndexGroup = Static<typeof IndexGroup>;

export const indexValidator = defineValidator(Type.Array(IndexGroup));
export const headingValidator = defineValidator(Heading);
export const entriesValidator = defineValidator(Type.Array(Entry));
export const published = { history: Heading };

import Type, { type TEnum, type TNumber } from 'typebox';
import { fields, flag, InsidePath, mapOf, Name, section, Words } from '../../core/schema/define.ts';

const Score = Type.Number({ minimum: 0, maximum: 1 });
const share = (description: string, value: number): TNumber => Type.With(Score, { default: value, description });
const level = (description: string, value = 'fail'): TEnum<['fail', 'warn', 'off']> =>
  Type.Enum(['fail', 'warn', 'off'], { default: value, description });

const SideArtifact = fields({
  files: Type.Array(Name, {
    minItems: 1,
    description: "Patterns of the files that it contains. `!` excludes, and `{job}` is the job's id",
  }),
  from: Type.Array(InsidePath, {
    default: ['.'],
    description: "The workspace's folders from which the patterns, and the paths in the artifact, start",
  }),
  jobs: Type.Array(Type.Enum(['fixed', 'agentic', 'eval']), {
    default: ['fixed', 'agentic', 'eval'],
    description: 'The kinds of job that have it',
  }),
});

export const jobResultFields = {
  results: section(
    {
      'max-error-rate': section(
        { fixed: share('Of a fixed-sequence point', 0.05), agentic: share('Of an agentic point', 0.1) },
        'The share of requests that may fail',
      ),
      plausibility: section(
        {
          throughput: level('A throughput of zero, or a total below the output'),
          latency: level('A latency that is zero, negative or infinite'),
          'input-length': level('A mean input length far from the planned one'),
          'output-length': level('A mean output length far from the planned one'),
          'length-tolerance': Type.Number({
            minimum: 0,
            default: 0.5,
            description: 'By what share of the planned length a mean length may differ',
          }),
          requests: level('Fewer requests than the concurrency, or than succeeded'),
          'peak-concurrency': level('A peak below half of the concurrency'),
          interrupted: level('The client says that it was interrupted'),
          identity: level('Another image, model, hardware, engine, precision or topology than the planned one', 'warn'),
          gpus: level("A GPU count, in a file's name or behind an agentic row, that is not the job's", 'warn'),
        },
        'What happens to a result that disagrees with its planned point',
      ),
      'score-floors': mapOf(
        Score,
        'By eval task, or by `<model prefix>/<task>`: the lowest score that passes. `*` and `?` work. gsm8k has 0.9',
      ),
      evals: section(
        {
          'exact-match-floor': Type.Optional(
            Type.With(Score, { description: 'For an exact-match score that is not in `score-floors`' }),
          ),
          'every-filter': flag("A floor applies to each of a task's exact-match figures, not only for its score"),
          'row-style': Type.Enum(['plain', 'inferencex'], {
            default: 'plain',
            description:
              "`inferencex` writes rows as InferenceX's collector does, so its viewer continues their history",
          }),
        },
        'How evals are judged and written',
      ),
      process: Type.Optional(
        Type.With(Words, {
          description:
            "The team's result script, as words. The `agg_<stem>.json` that it writes for a result file overrides the row's fields",
        }),
      ),
      processing: section(
        {
          jobs: Type.Array(Type.Enum(['fixed', 'agentic']), {
            default: ['fixed', 'agentic'],
            description: 'The kinds of benchmark job that it is for',
          }),
          script: Type.Optional(
            Type.With(InsidePath, { description: "The script's file, where `results.process` does not name it" }),
          ),
          'if-present': flag('Skip the script if the repository lacks it, unless it must pass'),
          'must-pass': flag('Its failure fails the job, and is not only a warning'),
          'variable-files': mapOf(
            InsidePath,
            "By variable: a file in the job's workspace whose first line it gets, unless the job has it",
          ),
        },
        'How `results.process` runs',
      ),
      artifacts: Type.Record(Type.String({ pattern: '^[A-Za-z0-9][\\w.-]{0,99}$' }), SideArtifact, {
        default: {},
        additionalProperties: false,
        description: 'By name: files that are kept whole from a workspace, as the artifact `<name>_<job id>`',
      }),
    },
    'What a job must achieve to pass, and what is made of its files',
  ),
};

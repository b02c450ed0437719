import Type from 'typebox';
import { fields, Name, Words } from '../../core/schema/define.ts';
import { CommitId } from '../configs/fields.schema.ts';

const Argument = Type.String({
  pattern: '^(?!-[fo]|--(file|output|sweep|bash|mock))[^\\x00]*$',
  description: 'An argument other than --file, --output, --sweep, --bash and --mock',
});

export const Srtctl = fields(
  {
    repository: Type.With(Name, { description: 'The git address of srt-slurm' }),
    revision: CommitId,
    install: Type.Optional(
      Type.Array(Words, {
        description: 'Commands that leave `.venv/bin/srtctl` in the clone. By default `uv` and `make setup` do',
      }),
    ),
    args: Type.Optional(Type.Array(Argument, { description: 'More arguments for `srtctl apply`' })),
    prepare: Type.Optional(
      Type.With(Words, { description: 'A command that may edit the recipe, whose path is its last argument' }),
    ),
  },
  { description: 'The srt-slurm that the `srtctl` driver installs for each job' },
);

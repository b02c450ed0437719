import Type from 'typebox';
import { fields, Name, Words } from '../../core/schema/define.ts';

export const Srtctl = fields(
  {
    repository: Type.With(Name, { description: 'The git address of srt-slurm' }),
    revision: Type.String({ pattern: '^[0-9a-f]{40}$', description: 'A full commit id' }),
    install: Type.Optional(
      Type.Array(Words, {
        description: 'Commands that leave `.venv/bin/srtctl` in the clone. By default `uv` and `make setup` do',
      }),
    ),
  },
  { description: 'The srt-slurm that the `srtctl` driver installs for each job' },
);

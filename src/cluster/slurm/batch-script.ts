import path from 'node:path';
import { shellLine, type LaunchDir } from '../launch/launch.ts';
import type { SlurmJob } from './states.ts';

/** Slurm forgets a job five minutes after its end, unless it has accounting. So the job records how it ended. */
export const endFileOf = ({ folder }: LaunchDir): string => path.join(folder, 'ended');

/** Runs the commands in turn. The trap lets the last one end in its own time when Slurm stops the job. */
export const batchScript = (dir: LaunchDir, cwd: string, commands: string[][]): string => `#!/bin/sh
sweepgate_start=$(date +%s) sweepgate_end=${shellLine([endFileOf(dir)])}
trap 'sweepgate_end=/dev/null' TERM
(
  set -e
${[['cd', cwd], ...commands].map((words) => `  ${shellLine(words)}`).join('\n')}
)
sweepgate_code=$?
echo "$sweepgate_code $(($(date +%s) - sweepgate_start)) $SLURM_JOB_NODELIST" >"$sweepgate_end"
exit "$sweepgate_code"
`;

/** Reads the file that a job leaves if it ended by itself. */
export function parseEndFile(id: string, text: string): SlurmJob | undefined {
  const [, code, seconds, nodeList] = /^(\d+) (\d+) (\S*)\n$/.exec(text) ?? [];
  if (code === undefined) return undefined;
  return { id, state: code === '0' ? 'COMPLETED' : 'FAILED', exit: `${code}:0`, runSeconds: Number(seconds), nodeList };
}

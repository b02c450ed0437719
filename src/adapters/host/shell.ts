import { spawnSync } from 'node:child_process';
import type { Shell } from '../../ports/shell.ts';

const DEADLINE_MS = 10_000;

export const bash: Shell = {
  parse(script) {
    // `-n` does not run a script's `shopt -s extglob`, so its patterns would be errors.
    const { status, stderr, error } = spawnSync('bash', ['-O', 'extglob', '-n'], {
      input: script,
      env: { PATH: process.env.PATH, LC_ALL: 'C' },
      timeout: DEADLINE_MS,
      encoding: 'utf8',
    });
    // Bash stops reading at the first error, which breaks the pipe. Only a missing status means that it did not finish.
    if (status === null) return { error: error?.message ?? 'bash was killed' };
    const [, line, message] = /line (\d+): (?!warning:)(.*)/.exec(stderr) ?? [];
    if (status === 0 && message === undefined) return { value: undefined };
    return { value: { line: Number(line ?? 1), message: message ?? stderr.trim() } };
  },
};

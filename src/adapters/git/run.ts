import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError, ServiceError } from '../../core/failures.ts';
import { errorCode } from '../files.ts';

const DEADLINE_MS = 120_000;
const LARGEST_OUTPUT = 512 * 2 ** 20;

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Runs git to its end. This is on every check's path, where loading execa would cost more than git takes. */
export function runGit(cwd: string, args: string[], input?: string, env: NodeJS.ProcessEnv = {}): GitResult {
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    input,
    env: { ...process.env, GIT_TERMINAL_PROMPT: '0', ...env },
    timeout: DEADLINE_MS,
    maxBuffer: LARGEST_OUTPUT,
  });
  if (errorCode(error) === 'ENOENT') throw new InputError('git is needed, but is not on PATH');
  if (error) throw new ServiceError(`git ${args[0]} did not finish: ${error.message}`);
  return { ok: status === 0, stdout, stderr: stderr.toString().trim() };
}

/** What git prints, for a command that must succeed. */
export function gitOutput(cwd: string, args: string[], input?: string, env?: NodeJS.ProcessEnv): Buffer {
  const { ok, stdout, stderr } = runGit(cwd, args, input, env);
  if (!ok) throw new InputError(`git ${args[0]} failed: ${stderr}`);
  return stdout;
}

/** Throws what git says if it will not open the repository at all, as when another user owns it. */
export function assertGitOpens(root: string): void {
  if (!existsSync(path.join(root, '.git'))) return;
  const { ok, stderr } = runGit(root, ['rev-parse', '--git-dir']);
  if (!ok) throw new InputError(`git refuses to open ${root}: ${stderr}`);
}

/** The line that git prints, or undefined when the answer is no. */
export function askGit(cwd: string, ...args: string[]): string | undefined {
  const { ok, stdout, stderr } = runGit(cwd, args);
  if (!ok && stderr !== '') assertGitOpens(cwd);
  return ok ? stdout.toString().trim() : undefined;
}

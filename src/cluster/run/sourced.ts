import path from 'node:path';
import { decode } from '../../core/encoding.ts';
import { InputError, type Result } from '../../core/failures.ts';
import { additionalSettingsOf, scopeOf } from '../../matrix/row.ts';
import { OWN_VARIABLES, type Variables } from '../../project/variables.ts';
import { jobEnvironment } from '../launch/environment.ts';
import { notStarted, type LaunchExit } from '../launch/exits.ts';
import { shellLine, workspaceOf, type Assignment } from '../launch/launch.ts';
import type { Execution } from './execution.ts';
import type { RunSession } from './session.ts';

const SOURCE_MINUTES = 10;
const IS_OURS = new RegExp(`^(${OWN_VARIABLES})$`);
/** What bash exports of its own accord. */
const OF_THE_SHELL = ['_', 'OLDPWD', 'PWD', 'SHLVL'];

/** The files of `launch.source` that are for a job, from the project root. Throws if `project` lacks one. */
export function sourcedFiles({ context: { files } }: RunSession, { plan, job }: Assignment, project: string): string[] {
  return plan.settings.launch.source.flatMap(({ file, jobs = scopeOf(job.row), 'if-present': mayBeAbsent }) => {
    if (jobs !== scopeOf(job.row)) return [];
    if (files.exists(path.join(project, file))) return file;
    if (mayBeAbsent) return [];
    throw new InputError(`the file ${file} is not in ${project}; see \`launch.source\``);
  });
}

/**
 * A job's variables after bash has read those files in its workspace. A targeted run's inputs, the row's
 * `additional-settings` and the variables by which we find the job keep their values.
 */
export async function sourcedEnvironment(
  session: RunSession,
  assignment: Assignment,
  execution: Execution,
): Promise<Result<Variables, LaunchExit>> {
  const { plan, job } = assignment;
  const { record } = execution;
  const env = jobEnvironment(assignment, record);
  const cwd = workspaceOf(record, plan);
  const sourced = sourcedFiles(session, assignment, cwd);
  if (sourced.length === 0) return { value: env };

  const exported = path.join(record.folder, 'exported');
  const lines = sourced.map((file) => shellLine(['source', path.join(cwd, file)]));
  // The list of variables has the secrets in it.
  const script = ['set -e', ...lines, 'umask 077', `env -0 > ${shellLine([exported])}`].join('\n');
  const launch = { setup: [], files: {}, argv: ['bash', '-c', script], cwd, env };
  const exit = await execution.command(launch, path.join(record.folder, 'source.log'), SOURCE_MINUTES);
  if (exit.verdict === 'cancelled') return { error: exit };
  const bytes = session.context.files.read(exported);
  session.context.files.remove(exported);
  if (!bytes || exit.verdict !== 'passed') {
    const how = exit.verdict === 'passed' ? 'one of them exits' : exit.reason.en;
    return { error: notStarted(`reading ${sourced.join(' and ')} failed: ${how}`) };
  }

  const pairs = Array.from(
    decode(bytes).matchAll(/([^=\0]+)=([^\0]*)/g),
    ([, name = '', value = '']) => [name, value] as const,
  );
  const theirs = pairs.filter(([name]) => !IS_OURS.test(name) && !OF_THE_SHELL.includes(name));
  const ours = Object.entries(env).filter(([name]) => IS_OURS.test(name));
  return {
    value: { ...Object.fromEntries([...theirs, ...ours]), ...plan.policy.env, ...additionalSettingsOf(job.row) },
  };
}

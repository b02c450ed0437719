import path from 'node:path';
import { greatest, sum } from 'd3-array';
import ignore from 'ignore';
import { OWN_FOLDER } from '../../core/names.ts';
import { formatBytes } from '../../core/wording.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { treeOf } from '../launch/launch.ts';
import type { LeavesOut } from '../ports.ts';
import { LaunchRecord } from './launch-record.ts';
import type { RunSession } from './session.ts';

const LARGE_WORKSPACE = 256 * 2 ** 20;

/** Whether `launch.exclude-files` matches a path from the project root. */
export function excludedFiles({ settings }: Plan): LeavesOut {
  const patterns = ignore({ ignorecase: false }).add(settings.launch['exclude-files']);
  return (file) => ignore.isPathValid(file) && patterns.ignores(file);
}

/** Copies the checkout as it is now, and gives `work` that folder. Every job of the run starts from it. */
export async function withSnapshot<T>(
  session: RunSession,
  plan: Plan,
  results: string,
  work: (snapshot: string) => Promise<T>,
): Promise<T> {
  const { git, log } = session.context;
  const isExcluded = excludedFiles(plan);
  const leavesOut: LeavesOut = (file) =>
    path.basename(file) === OWN_FOLDER ||
    path.resolve(git.root, file) === results ||
    isExcluded(path.posix.relative(plan.root, file) + (file.endsWith('/') ? '/' : ''));
  const record = LaunchRecord.open(session);
  try {
    const sizes = await session.ports.workspaces.snapshot(git.root, treeOf(record), leavesOut, session.signal);
    const total = sum(sizes.values());
    const [name, bytes = 0] = greatest(sizes, ([, size]) => size) ?? [];
    if (total > LARGE_WORKSPACE) {
      log.warning(
        `each job gets a copy of ${formatBytes(total)}, of which ${name} is ${formatBytes(bytes)}; list what jobs do not need in \`launch.exclude-files\``,
      );
    }
    return await work(treeOf(record));
  } finally {
    await record.close();
  }
}

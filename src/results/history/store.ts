// The two places that a history can be in.
import path from 'node:path';
import { BRANCH_NAME } from '#schemas/project/settings/results.schema.ts';
import { InputError, ServiceError, toResult, UsageError } from '../../core/failures.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';

const PUSH_TRIES = 10;
const LARGEST_FILE = 256 * 2 ** 20;

export interface HistoryStore {
  /** For messages. */
  name: string;
  isBranch: boolean;
  /** Paths within it. Undefined while it does not exist. */
  list(): string[] | undefined;
  /** The listed files one by one, so that they need not all fit in memory. */
  read(files: Iterable<string>): Iterable<[file: string, content: Uint8Array | InputError]>;
  add(file: string, content: string, message: string): Promise<void>;
}

function folderStore({ files }: Context, folder: string): HistoryStore {
  return {
    name: folder,
    isBranch: false,
    list: () => (files.exists(folder) ? files.list(folder) : undefined),
    *read(names) {
      for (const name of names) {
        const { value, error } = toResult(InputError, () => files.read(path.join(folder, name), LARGEST_FILE));
        yield [name, error ?? value ?? new Uint8Array()];
      }
    },
    add: (file, content) => Promise.resolve(files.write(path.join(folder, file), content)),
  };
}

function branchStore({ git, clock }: Context, branch: string): HistoryStore {
  const { dataBranches, remote } = git;
  let tip: string | undefined;
  return {
    name: `branch:${branch}`,
    isBranch: true,
    list() {
      tip = dataBranches.fetchTip(branch);
      return tip === undefined ? undefined : dataBranches.list(tip);
    },
    read: (names) => (tip === undefined ? [] : dataBranches.read(tip, names)),
    /** Each sweep has a file of its own, so a writer that comes second only has to commit again on the new tip. */
    async add(file, content, message) {
      const commit = { files: new Map([[file, Buffer.from(content)]]), message, author: 'sweepgate[bot]' };
      for (let tries = 1; tries <= PUSH_TRIES; tries++) {
        const parent = tip;
        const made = remote.commit({ ...commit, parents: parent === undefined ? [] : [parent] });
        const { value: isPushed, error } = toResult(ServiceError, () => remote.push(branch, made, parent));
        if (isPushed) return;
        // Jitter, so that two writers don't retry in step.
        await clock.sleep(parseInt(made.slice(0, 2), 16) * tries);
        tip = dataBranches.fetchTip(branch);
        if (error && tip === parent) throw error;
      }
      throw new ServiceError(`${branch} moved ${PUSH_TRIES} times while this sweep was being added; try again`);
    },
  };
}

/** `place` is a folder or `branch:NAME`. Without it, the settings say where the history is. */
export function openStore(
  context: Context,
  { settings, root }: Pick<Plan, 'settings' | 'root'>,
  place?: string,
): HistoryStore {
  const branch = place === undefined ? settings.history.branch : /^branch:(.*)$/s.exec(place)?.[1];
  if (branch === undefined)
    return folderStore(context, place ?? path.resolve(context.git.root, root, settings.history.folder));
  if (!new RegExp(BRANCH_NAME).test(branch)) throw new UsageError(`\`${branch}\` can't be the name of a branch`);
  return branchStore(context, branch);
}

import { InputError } from '../../core/failures.ts';
import { suggestionTail } from '../../core/suggest.ts';
import { matchesPattern } from '../../core/wildcards.ts';
import { openProject } from '../../plan/open.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { whyShortened } from '../../plan/policy.ts';
import type { Context } from '../../ports/context.ts';
import type { Git } from '../../ports/git.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { collect, type CollectOptions } from '../commands/collect.ts';
import { addRun, openRuns, runFilesIn, strayNotes } from './history.ts';
import { readParts, runOf, sweepId, type HistoryRun } from './run-file.ts';
import { openStore } from './store.ts';

/** The data branch is the baseline of every pull request, so it gets only what the default branch measures. */
function assertOfDefaultBranch(git: Git, { head, trigger = 'push' }: Plan, commit: string): void {
  const [committed, onDisk] = [git.treeAt(commit), git.workingTree()];
  const edited =
    head === null ? committed.versioned().find((file) => committed.stamp(file) !== onDisk.stamp(file)) : undefined;
  const base = git.defaultBase();
  const fault =
    (trigger !== 'push' && trigger !== 'schedule' && 'the plan is of a pull request or a targeted run') ||
    (edited !== undefined && `${edited} has changes that are not committed`) ||
    (git.mergeBase(git.commitOf(base), commit) !== commit && `${commit.slice(0, 12)} is not on ${base}`);
  if (fault)
    throw new InputError(
      `a data branch takes only sweeps of the default branch, but ${fault}; give --history a folder`,
    );
}

/** Adds a sweep's results. `file` is absent if the history has them already. */
export async function addToHistory(
  context: Context,
  options: CollectOptions,
  place?: string,
): Promise<{ history: string; file?: string; points: number }> {
  const { git, files, clock, log } = context;
  const { plan } = options;
  const shortened = whyShortened(plan.policy);
  if (shortened) throw new InputError(`this sweep ${shortened.en}, so later sweeps can't be compared with it`);
  const store = openStore(context, plan, place);
  const hasCommit = files.exists(`${git.root}/.git`) && git.emptyStart() === undefined;
  const commit = plan.head ?? (hasCommit || store.isBranch ? git.commitOf('HEAD') : undefined);
  if (store.isBranch && commit !== undefined) assertOfDefaultBranch(git, plan, commit);
  const { jobs } = collect(context, options);
  const run = runOf(jobs, plan.settings, { id: sweepId(jobs), date: new Date(clock.now()).toISOString(), commit });
  const points = run.parts.flatMap(({ entries }) => entries).length;
  if (points === 0) throw new InputError(`${options.results} has no results of this plan`);
  for (const { job } of jobs.filter(({ verdict }) => verdict !== 'passed'))
    log.warning(`${job.name} did not pass, so points are missing`);
  return { history: store.name, file: await addRun(store, run, plan.settings), points };
}

/** The runs of the configs that match a key or a pattern, oldest first. Damaged files are named in the log. */
export function openHistory(
  context: Context,
  pattern: string,
  place?: string,
): { settings: Settings; runs: Iterable<HistoryRun> } {
  const project = openProject(context);
  const store = openStore(context, project, place);
  const listed = store.list();
  if (!listed) throw new InputError(`there is no history ${store.name}; \`sweepgate history add\` starts one`);
  const warn = ({ en }: { en: string }): void => context.log.warning(en);
  strayNotes(listed).forEach(warn);
  function* runs(): Generator<HistoryRun> {
    const seen = new Set<string>();
    const isWanted = (config: string): boolean => config === pattern || matchesPattern(pattern, config);
    for (const run of openRuns(
      store,
      runFilesIn(listed ?? [])
        .map(({ file }) => file)
        .reverse(),
      warn,
    )) {
      for (const { config } of run.parts) seen.add(config);
      yield readParts(run, ({ config }) => isWanted(config));
    }
    if (![...seen].some(isWanted))
      throw new InputError(`the history has no config \`${pattern}\`${suggestionTail(pattern, [...seen])}`);
  }
  return { settings: project.settings, runs: runs() };
}

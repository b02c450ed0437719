import path from 'node:path';
import { toJson } from '../../../core/json.ts';
import { notStarted, type LaunchExit } from '../../launch/exits.ts';
import type { Assignment, Launch } from '../../launch/launch.ts';
import type { Execution } from '../../run/execution.ts';
import type { Driver } from '../driver.ts';
import { clusterFile } from './cluster-file.ts';
import { isForClone, NO_PREFLIGHT, srtctlLaunch } from './launch.ts';
import { clusterFileOf, recipeFileOf } from './paths.ts';
import { refusalOfPrepared } from './prepare.ts';
import { submission } from './submission.ts';

const SETUP_MINUTES = 30;
const JSON_FLAGS = ['--json', '--yes'];
/** Old revisions lack these, so they are passed only where `srtctl apply --help` offers them. */
const NEWER_FLAGS = [...JSON_FLAGS, NO_PREFLIGHT];

/** srtctl only warns of a key that it does not know, and then submits without our mounts, aliases and partition. */
async function refusalOfExtra(execution: Execution, launch: Launch): Promise<LaunchExit | undefined> {
  const [srtctl = '', , , recipe = ''] = launch.argv;
  const output = await execution.outputOf({ ...launch, argv: [srtctl, 'dry-run', '-f', recipe] });
  const problem = /Failed to load or validate srtslurm\.yaml: (.*)/.exec(output)?.[1];
  if (problem === undefined) return undefined;
  return notStarted(
    `this revision of srt-slurm refuses the cluster's \`srt-slurm.extra\`: ${problem}`,
    `此版本的 srt-slurm 不接受集群的 \`srt-slurm.extra\`：${problem}`,
  );
}

async function execute(execution: Execution, launch: Launch, assignment: Assignment): Promise<LaunchExit> {
  const { job, target, recipe } = assignment;
  const { record } = execution;
  execution.progress.say('installing srt-slurm');
  // Write the files first, since `make setup` prompts for input if there is no srtslurm.yaml.
  execution.write(launch);
  const setupLog = path.join(record.folder, 'setup.log');
  for (const argv of launch.setup) {
    const exit = await execution.command({ ...launch, argv }, setupLog, SETUP_MINUTES);
    if (exit.verdict !== 'passed') return exit;
  }

  // srtctl asks for `--segment` unless it is told not to, and older releases of Slurm refuse that.
  const answer = await execution.outputOf({ ...launch, argv: ['sbatch', '--segment=1', '--version'] });
  // This also undoes the hook's changes to the file, which maps names to images.
  const settings = toJson(clusterFile(assignment, record, launch.env, answer.startsWith('slurm')));
  execution.write({ ...launch, files: { [clusterFileOf(record)]: settings } });

  let refusal: LaunchExit | undefined;
  if (recipe && target.srtctl?.prepare)
    refusal = refusalOfPrepared(recipe, await execution.outputOf({ ...launch, argv: ['cat', recipeFileOf(record)] }));
  if (target.facts.slurm?.['srt-slurm']?.extra) refusal ??= await refusalOfExtra(execution, launch);
  if (refusal) return refusal;

  const offered = await execution.outputOf({ ...launch, argv: [...launch.argv.slice(0, 2), '--help'] });
  const argv = [...launch.argv, ...JSON_FLAGS].filter((word) => !NEWER_FLAGS.includes(word) || offered.includes(word));
  return execution.submit({ ...launch, argv }, submission(record, assignment), job.timeLimitMinutes);
}

/** A fresh srt-slurm at the pinned revision submits the row's recipe. */
export const srtctlDriver: Driver = {
  usesSlurm: true,
  variables: ({ facts }) => facts.slurm?.['srt-slurm']?.env,
  appliesPatch: isForClone,
  launch: srtctlLaunch,
  submission,
  execute,
};

import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { toJson } from '../../core/json.ts';
import { ownValue, setKey } from '../../core/values.ts';
import { recipeText } from '../../matrix/recipes/text.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Patch } from '../../project/configs/master.schema.ts';
import { targetOfPatch } from '../../project/configs/own-files.ts';
import { normalImage } from '../../project/image.ts';
import type { Variables } from '../../project/variables.ts';
import { isResultFile } from '../../results/rows/result-files.ts';
import { notStarted, type LaunchExit } from '../launch/exits.ts';
import { containersOf } from '../launch/images.ts';
import {
  CONTAINER_WORKSPACE,
  homeOf,
  hostPath,
  slurmName,
  treeOf,
  workspaceOf,
  type Assignment,
  type Launch,
  type LaunchDir,
} from '../launch/launch.ts';
import type { Execution } from '../run/execution.ts';
import { enroot } from '../runtimes/enroot.ts';
import { isPerNode } from '../runtimes/stage-script.ts';
import { partitionOf } from '../slurm/sbatch.ts';
import type { Driver, SubmissionReader } from './driver.ts';

const SETUP_MINUTES = 30;
/** Added where `srtctl apply --help` offers them. */
const JSON_FLAGS = ['--json', '--yes'];

const defaultInstall = (arch: string): string[][] => [
  ['uv', 'venv', '.venv'],
  ['uv', 'pip', 'install', '--python', '.venv/bin/python', '-e', '.'],
  ['make', 'setup', `ARCH=${arch}`],
];

const cloneOf = ({ folder }: LaunchDir): string => path.join(folder, 'srt-slurm');

const isForClone = (patch: Patch): boolean => targetOfPatch(patch) === 'srt-slurm';

const clockTime = (minutes: number): string =>
  `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:00`;

/** srt-slurm matches names as text, and recipes write a registry with `/` or with `#`. */
function containerPaths({ job, target, recipe, host }: Assignment): Variables {
  const squash = target.facts.slurm?.squash;
  const pairs = [...containersOf(job, target, recipe)].flatMap(([name, image]) => {
    // srtctl writes the batch script, so nothing of ours runs on the job's nodes to import there.
    const location =
      squash && !isPerNode(squash) ? enroot.stagedFile(image, squash, homeOf(host)) : enroot.pulledName(image);
    const slashed = image.replace('#', '/');
    const hashed = slashed.replace(/^([^/]*[.:][^/]*)\//, '$1#');
    return [name, slashed, hashed].map((spelling): [string, string] => [spelling, location]);
  });
  return Object.fromEntries(pairs);
}

function clusterFile(assignment: Assignment, dir: LaunchDir, clone: string): object {
  const { plan, job, target, host } = assignment;
  const { volumes = {}, account, 'srt-slurm': own = {} } = target.facts.slurm ?? {};
  const onHost = (written: string): string => hostPath(written, homeOf(host));
  const models = Object.entries(target.facts.models?.entries ?? {}).flatMap(([name, { root = '', dir = name }]) => {
    const volume = ownValue(volumes, root);
    return volume ? [[name, path.join(onHost(volume.path), dir)] as const] : [];
  });
  const mounts: Variables = { [workspaceOf(dir, plan)]: CONTAINER_WORKSPACE };
  for (const [name, volume] of Object.entries(volumes))
    setKey(mounts, onHost(volume.path), onHost(ownValue(own['volume-mounts'], name) ?? volume.mount ?? volume.path));
  for (const [from, to] of Object.entries(own.mounts ?? {})) setKey(mounts, onHost(from), onHost(to));
  return {
    ...own.extra,
    default_account: account,
    default_partition: partitionOf(job, target),
    default_time_limit: clockTime(job.timeLimitMinutes),
    gpus_per_node: target.facts['gpus-per-node'],
    network_interface: own['network-interface'],
    srtctl_root: clone,
    model_paths: { ...Object.fromEntries(models), ...own['model-paths'] },
    default_mounts: mounts,
    containers: containerPaths(assignment),
  };
}

function srtctlLaunch(assignment: Assignment, dir: LaunchDir, env: Variables): Launch {
  const { job, target, recipe } = assignment;
  if (!target.srtctl)
    throw new InputError('the `srtctl` driver needs the setting `srtctl`, with a `repository` and a `revision`');
  if (!job.recipe || !recipe) {
    throw new InputError(
      `${job.name} has no srt-slurm recipe in this repository for the \`srtctl\` driver; ` +
        `give it an \`srt-recipe\` or a CONFIG_FILE, or give ${job.row.framework} another driver under \`frameworks\``,
    );
  }
  const written = recipe.text('model', 'container') ?? '';
  const image = containersOf(job, target, recipe).get(written) ?? written;
  if (normalImage(image) !== normalImage(job.row.image)) {
    throw new InputError(
      `${job.recipe.file} runs \`${image}\`, but the results of ${job.config} would be published as \`${job.row.image}\``,
    );
  }

  const { repository, revision, install = defaultInstall(target.facts.arch ?? 'x86_64') } = target.srtctl;
  const clone = cloneOf(dir);
  const file = path.join(treeOf(dir), job.recipe.file);
  // Without a selector, srtctl would run a bundle's overrides, and not the base that was planned.
  const selector = job.recipe.selector ?? recipe.origin.variant?.block;
  const selected = selector === undefined ? file : `${file}:${selector}`;
  const patches = job.patches?.filter(isForClone) ?? [];
  // srtctl knows neither fragments nor `@fabric`, so a recipe that was filled in gets a file of its own.
  const isFilledIn = recipe.digest !== job.recipe.digest;
  const filledFile = path.join(dir.folder, 'recipe.yaml');
  const tags = [target.cluster, job.row['model-prefix'], job.row.precision, job.row.framework, dir.tag].filter(Boolean);
  const settingsFile = path.join(clone, 'srtslurm.yaml');
  return {
    setup: [
      ['git', 'init', '--quiet'],
      ['git', 'fetch', '--quiet', '--depth=1', '--', repository, revision],
      ['git', 'checkout', '--quiet', '--detach', revision],
      ...patches.map(({ file: patch }) => ['git', 'apply', '--', path.join(workspaceOf(dir, assignment.plan), patch)]),
      ...install,
    ],
    // JSON is valid YAML, and its quotes stop a YAML 1.1 parser from reading `4:00:00` as a number.
    files: {
      [settingsFile]: toJson(clusterFile(assignment, dir, clone)),
      ...(isFilledIn && { [filledFile]: recipeText(recipe) }),
    },
    argv: [
      path.join(clone, '.venv/bin/srtctl'),
      'apply',
      '-f',
      isFilledIn ? filledFile : selected,
      '--tags',
      tags.join(','),
    ],
    cwd: clone,
    env: {
      ...env,
      // Where srt-slurm's eval and agentic runners look for the repository's scripts.
      INFMAX_WORKSPACE: workspaceOf(dir, assignment.plan),
      SRTSLURM_CONFIG: settingsFile,
      SBATCH_JOB_NAME: slurmName(job.id, dir),
      SBATCH_NO_REQUEUE: '1',
    },
  };
}

/** The jobs that `srtctl apply` says it submitted, in either of its styles, with the folder of each one's logs. */
export function srtctlSubmissions(output: string, clone: string): { id: string; logs: string }[] {
  const field = (object: string, name: string): string | undefined =>
    new RegExp(`"${name}":\\s*"?((?<=")[^"]*|\\d+)`).exec(object)?.[1];
  const objects = output.split(/^(?=\{)/m).filter((object) => field(object, 'status') === 'submitted');
  const found = [
    ...objects.map((object) => [field(object, 'slurm_job_id'), field(object, 'output_dir')]),
    ...(objects.length > 0 ? [] : Array.from(output.matchAll(/✅ Job (\d+)/g), ([, id]) => [id])),
  ];
  return found.flatMap(([id = '', folder]) =>
    /^\d+$/.test(id) ? { id, logs: path.resolve(clone, folder ?? `outputs/${id}`, 'logs') } : [],
  );
}

/** The job contract's name for a file in srt-slurm's log folder, if it is a result. */
export function contractName(job: Job, file: string): string | undefined {
  const point = /^([^/]*isl[^/]*osl[^/]*)\/results_concurrency_(\d+)(_gpus_\d+(?:_ctx_\d+_gen_\d+)?\.json)$/.exec(file);
  const name = point ? `${job.id}_${point[1]}_conc${point[2]}${point[3]}` : path.posix.basename(file);
  const isInPlace = point !== null || job.kind !== 'eval' || file.startsWith('eval_results/');
  return isInPlace && isResultFile(job, name) ? name : undefined;
}

const submission =
  (dir: LaunchDir, { job: planned }: Assignment): SubmissionReader =>
  (output) => {
    const [job, ...others] = srtctlSubmissions(output, cloneOf(dir));
    if (!job) return { error: notStarted('srtctl printed no job id') };
    if (others.length > 0)
      return { error: notStarted('the recipe is several Slurm jobs; choose one variant in CONFIG_FILE') };
    const outputFolder = { path: job.logs, resultName: (file: string) => contractName(planned, file) };
    return { value: { id: job.id, log: path.join(job.logs, `sweep_${job.id}.log`), outputFolder } };
  };

async function execute(execution: Execution, launch: Launch, assignment: Assignment): Promise<LaunchExit> {
  execution.progress.say('installing srt-slurm');
  // Write the files first, since `make setup` prompts for input if there is no srtslurm.yaml.
  execution.write(launch);
  const setupLog = path.join(execution.record.folder, 'setup.log');
  for (const argv of launch.setup) {
    const exit = await execution.command({ ...launch, argv }, setupLog, SETUP_MINUTES);
    if (exit.verdict !== 'passed') return exit;
  }
  const offered = await execution.outputOf({ ...launch, argv: [...launch.argv.slice(0, 2), '--help'] });
  const argv = [...launch.argv, ...JSON_FLAGS.filter((flag) => offered.includes(flag))];
  return execution.submit(
    { ...launch, argv },
    submission(execution.record, assignment),
    assignment.job.timeLimitMinutes,
  );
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

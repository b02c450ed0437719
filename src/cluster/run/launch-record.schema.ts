import Type, { type Static } from 'typebox';
import { defineValidator } from '../../core/schema/define.ts';

export const LAUNCH_RECORD_VERSION = 1;

const ProcessId = Type.Object({
  pid: Type.Integer({ minimum: 2 }),
  started: Type.String({ description: 'Distinguishes it from a later process with the same id' }),
});
export type ProcessId = Static<typeof ProcessId>;

/** A job's attempt, as it was when this launch began. */
const AttemptProgress = Type.Object({
  attempt: Type.Integer({ minimum: 1 }),
  tries: Type.Integer({ minimum: 1, description: 'This launch included' }),
  startedAt: Type.Number(),
  pointDigest: Type.String(),
  cluster: Type.Optional(Type.String()),
  runner: Type.Optional(Type.String()),
  gpuHours: Type.Number(),
  failedNodes: Type.Array(Type.String()),
});
export type AttemptProgress = Static<typeof AttemptProgress>;

/** What a launch may leave behind. It is stored before anything starts, so that it outlives a killed run. */
const StoredLaunch = Type.Object({
  version: Type.Literal(LAUNCH_RECORD_VERSION),
  tag: Type.String({ pattern: '^sg\\d{15}$' }),
  place: Type.String({ description: 'The machine and the Slurm on which its ids are valid' }),
  owner: Type.Object({ ...ProcessId.properties, pid: Type.Integer({ minimum: 1 }) }),
  work: Type.String({ description: 'The parent of the launch folder, which is named after the tag' }),
  openedAt: Type.Optional(Type.Number()),
  group: Type.Optional(ProcessId),
  submitting: Type.Optional(Type.Boolean({ description: 'The process group is sbatch or srtctl' })),
  inSlurm: Type.Optional(Type.Boolean({ description: 'Slurm may have a live job with the tag' })),
  slurmJobId: Type.Optional(Type.String()),
  runnerName: Type.Optional(Type.String({ minLength: 1, description: "Slurm jobs of this name are the launcher's" })),
  namePrefixes: Type.Optional(Type.Array(Type.String(), { description: 'So are those with one of these before it' })),
  logs: Type.Array(Type.String()),
  keep: Type.Optional(
    Type.Object(
      {
        log: Type.String(),
        after: Type.Optional(Type.Integer({ description: 'The bytes of that file that are from earlier tries' })),
        secrets: Type.Array(Type.String()),
      },
      { description: 'Where the logs go' },
    ),
  ),
  progress: Type.Optional(Type.With(AttemptProgress, { description: 'Until the job has an outcome for this launch' })),
  hasPassed: Type.Optional(Type.Boolean({ description: 'The launcher has ended without an error' })),
  isCancelled: Type.Optional(Type.Boolean({ description: 'Slurm has been told to end its job' })),
  runnerWorkspace: Type.Optional(Type.String({ description: "In a workflow: what the runner's next checkout cleans" })),
});
export type StoredLaunch = Static<typeof StoredLaunch>;

export const storedLaunchValidator = defineValidator(StoredLaunch);

/** A run's hold on jobs of a results folder. */
const ResultsLock = Type.Object({
  version: Type.Literal(LAUNCH_RECORD_VERSION),
  place: StoredLaunch.properties.place,
  owner: StoredLaunch.properties.owner,
  renewedAt: Type.Number(),
  job: Type.Optional(Type.String({ description: 'By default, all' })),
});
export type ResultsLock = Static<typeof ResultsLock>;
export const resultsLockValidator = defineValidator(ResultsLock);

/** The nodes to blame for one try. */
const NodeFailure = Type.Object({
  version: Type.Literal(LAUNCH_RECORD_VERSION),
  run: Type.String(),
  at: Type.Number(),
  cluster: Type.Optional(Type.String()),
  failedNodes: Type.Array(Type.String()),
});
export const nodeFailureValidator = defineValidator(NodeFailure);

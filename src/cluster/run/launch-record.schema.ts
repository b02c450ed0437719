import Type, { type Static } from 'typebox';
import { defineValidator } from '../../core/schema/define.ts';

export const LAUNCH_RECORD_VERSION = 1;

const ProcessId = Type.Object({
  pid: Type.Integer({ minimum: 2 }),
  started: Type.String({ description: 'Distinguishes it from a later process with the same id' }),
});
export type ProcessId = Static<typeof ProcessId>;

/** What a launch may leave behind. It is stored before anything starts, so that it outlives a killed run. */
const StoredLaunch = Type.Object({
  version: Type.Literal(LAUNCH_RECORD_VERSION),
  tag: Type.String({ pattern: '^sg\\d{15}$' }),
  place: Type.String({ description: 'The machine and the Slurm on which its ids are valid' }),
  owner: Type.Object({ ...ProcessId.properties, pid: Type.Integer({ minimum: 1 }) }),
  work: Type.String({ description: 'The parent of the launch folder, which is named after the tag' }),
  group: Type.Optional(ProcessId),
  submitting: Type.Optional(Type.Boolean({ description: 'The process group is sbatch or srtctl' })),
  inSlurm: Type.Optional(Type.Boolean({ description: 'Slurm may have a live job with the tag' })),
  slurmJobId: Type.Optional(Type.String()),
  runnerName: Type.Optional(Type.String({ minLength: 1, description: "Slurm jobs of this name are the launcher's" })),
  namePrefixes: Type.Optional(Type.Array(Type.String(), { description: 'So are those with one of these before it' })),
  logs: Type.Array(Type.String()),
  keep: Type.Optional(
    Type.Object({ log: Type.String(), secrets: Type.Array(Type.String()) }, { description: 'Where the logs go' }),
  ),
});
export type StoredLaunch = Static<typeof StoredLaunch>;

export const storedLaunchValidator = defineValidator(StoredLaunch);

import type { Clock } from '../ports/clock.ts';
import type { Variables } from '../project/variables.ts';
import type { SlurmNodes } from './capacity/slurm-nodes.ts';
import type { HostEnvironment } from './launch/environment.ts';
import type { ProcessId } from './run/launch-record.schema.ts';
import type { SlurmJob } from './slurm/states.ts';

/** A call throws InputError where there is no Slurm, and ServiceError where it did not answer. */
export interface Slurm extends SlurmNodes {
  /** This user's jobs, and those that ended a short while ago. */
  jobs(): Promise<SlurmJob[]>;
  /** From the controller, else from accounting. Undefined only if the controller answered and nothing knows the job. */
  job(id: string): Promise<SlurmJob | undefined>;
  cancel(ids: string[]): Promise<void>;
}

/** A process that leads a group of its own, and runs its command only once `proceed` is called. */
export interface HeldProcess {
  id: ProcessId;
  proceed(): void;
  exit: Promise<{ code: number | null; signal: string | null }>;
}

export interface Processes {
  self: ProcessId;
  /** Identifies this machine and its Slurm. Process and job ids are valid only for runs with the same value. */
  place: string;
  /** The executable file that a command's first word means. */
  locate(program: string, cwd: string): string | undefined;
  /** Its output is appended to `log`. */
  hold(argv: string[], options: { cwd: string; env: Variables; log: string }): Promise<HeldProcess>;
  isAlive(process: ProcessId): boolean;
  /** Asks the process's group to end, then kills what is left of it. */
  stopGroup(leader: ProcessId): Promise<void>;
}

/** Access to job files, which may be large, still growing, or symbolic links. All paths are absolute. */
export interface Workspaces {
  /** Copies a checkout's files, and links to the folders and large files that git ignores. */
  copy(from: string, to: string, leavesOut: (file: string) => boolean): Promise<void>;
  /** The paths of a checkout's submodules that have not been checked out. */
  emptySubmodules(checkout: string): string[];
  /** Regular files at any depth, each with a stamp that a write changes. Links are neither listed nor followed. */
  list(folder: string): Map<string, string>;
  /** Up to `length` bytes from `offset`, and the size of the whole. Undefined unless it is a regular file. */
  slice(file: string, offset: number, length: number): { bytes: Uint8Array; size: number } | undefined;
}

export interface CapacityPorts {
  clock: Clock;
  slurm: Slurm;
  /** Gets a URL's content, or throws ServiceError. */
  download(url: string): Promise<Uint8Array>;
}

export interface LaunchPorts extends CapacityPorts {
  env: HostEnvironment;
  /** Absolute, and outside every workspace. */
  stateFolder: string;
  processes: Processes;
  workspaces: Workspaces;
  /** Fires when the user or the runner asks us to stop. */
  interruption: AbortSignal;
}

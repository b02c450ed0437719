import type { Clock } from '../ports/clock.ts';
import type { Variables } from '../project/variables.ts';
import type { SlurmNodes } from './capacity/slurm-nodes.ts';
import type { HostEnvironment } from './launch/host-environment.ts';
import type { ProcessId } from './run/launch-record.schema.ts';
import type { SlurmJob } from './slurm/states.ts';

/** A call throws InputError where there is no Slurm, and ServiceError where it did not answer. */
export interface Slurm extends SlurmNodes {
  /** This user's jobs, and those that ended a short while ago. */
  jobs(): Promise<SlurmJob[]>;
  /** From the controller, else from accounting. Undefined only if the controller answered and nothing knows the job. */
  job(id: string): Promise<SlurmJob | undefined>;
  cancel(ids: string[]): Promise<void>;
  /** The nodes that are down or drained, each with Slurm's reason. */
  outOfService(): Promise<Map<string, string>>;
  /** Replaces the nodes that a pending job may not use. */
  exclude(id: string, nodes: string[]): Promise<void>;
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
  /** Asks the process and all that it has started to end, then kills what is left. */
  stopGroup(leader: ProcessId): Promise<void>;
}

/** Takes a path from the top of what is copied. A folder's ends in `/`. */
export type LeavesOut = (file: string) => boolean;

/** Access to job files, which may be large, still growing, or symbolic links. All paths are absolute. */
export interface Workspaces {
  /**
   * Copies a checkout's files, and links to the folders and large files that git ignores. Gives the bytes that were
   * copied, by top-level name. The signal ends a copy early, without an error.
   */
  snapshot(checkout: string, to: string, leavesOut: LeavesOut, signal: AbortSignal): Promise<Map<string, number>>;
  /** The same for a snapshot, whose links stay as they are. */
  copy(snapshot: string, to: string, leavesOut: LeavesOut, signal: AbortSignal): Promise<void>;
  /** Removes a folder, even if it has folders that are not writable. */
  discard(folder: string): void;
  /** Renames a file or a folder, and makes the new parent if need be. */
  move(from: string, to: string): void;
  removeIfEmpty(folder: string): void;
  /** What the file system has free for this folder, or for the nearest parent that exists. */
  freeBytes(folder: string): number;
  /** The paths of a checkout's submodules that have not been checked out. */
  emptySubmodules(checkout: string): string[];
  /** Regular files at any depth, each with a stamp that a write changes. Links are neither listed nor followed. */
  list(folder: string): Map<string, string>;
  /** 0 if there is no such file. */
  sizeOf(file: string): number;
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

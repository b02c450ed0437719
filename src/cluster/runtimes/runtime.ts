import type { Cluster, Squash } from '../../project/runners/cluster.schema.ts';
import type { LaunchDir } from '../launch/launch.ts';

export type Architecture = NonNullable<Cluster['arch']>;

/** The names that registries use. */
export const PLATFORMS: Record<Architecture, string> = { x86_64: 'amd64', aarch64: 'arm64' };

export interface Container {
  /** A staged file, or a name that the runtime pulls. */
  image: string;
  /** As `source:target[:ro]`. The first is the workspace. */
  mounts: string[];
  /** The names of the job's variables, which must win over the image's. */
  variables: string[];
}

/** A program that starts containers on a cluster's nodes. */
export interface ContainerRuntime {
  /** Whether choosing it is enough to put single-node jobs in containers. */
  impliesContainers: boolean;
  /** A plugin of Slurm that it needs, with an option that `srun` knows only then. */
  plugin?: { name: string; option: string };
  /** What the nodes need on PATH. */
  program: string;
  /** The argument with which it prints its version. */
  version: string;
  /** Options for the `srun` step, with the cluster's own. `script` runs on each node, with the command as arguments. */
  start(container: Container, cluster: Cluster, dir: LaunchDir): { srunOptions: string[]; script?: string };
  /** How a job names an image that is not staged. Throws for a malformed reference. */
  pulledName(image: string): string;
  importAddress(image: string): string;
  stagedFile(image: string, squash: Squash, home: string): string;
  /** Each node must first load a staged file into a store of its own. */
  loadsStagedFiles?: true;
  /** The ending of staged files' names. */
  extension: string;
  /** A shell command that writes the file. `file` and `address` are quoted for the shell. */
  importLine(file: string, address: string, arch: Architecture | undefined): string;
  /** Shell commands about the staged file `$1`, with the programs that they need. */
  inspect: {
    needs: string;
    /** Must fail for a truncated file. */
    isWhole: string;
    /** Prints one of `PLATFORMS` or another word, or nothing if it can't tell. */
    platform: string;
  };
}

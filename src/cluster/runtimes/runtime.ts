import type { Squash } from '../../project/runners/cluster.schema.ts';

export interface Container {
  /** A staged file, or a name that the runtime pulls. */
  image: string;
  /** As `source:target[:ro]`. The first is the workspace. */
  mounts: string[];
}

/** A program that starts containers on a cluster's nodes. */
export interface ContainerRuntime {
  /** The words between `srun` with our options and the job's command. `srunArgs` are the cluster's own options. */
  start(container: Container, srunArgs: string[]): string[];
  /** How a job names an image that is not staged. Throws for a malformed reference. */
  pulledName(image: string): string;
  stagedFile(image: string, squash: Squash, home: string): string;
  /** Followed by the file to write and the image's `docker://` address. */
  importCommand: [string, ...string[]];
  /** Followed by a staged file. It must fail for a truncated one. */
  verifyCommand: [string, ...string[]];
}

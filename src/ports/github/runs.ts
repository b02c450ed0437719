export interface WorkflowRun {
  id: number;
  attempt: number;
  /** The value of the workflow's `run-name`. */
  title: string;
  /** Such as `.github/workflows/e2e-tests.yml`. */
  path: string;
  event: string;
  /** `completed` once it has ended; before that `queued`, `in_progress`, `waiting` and the like. */
  status: string;
  conclusion: string | undefined;
  /** The commit of the workflow file. For a dispatch, that is not the commit being measured. */
  head: { ref: string | undefined; sha: string; repo: string | undefined };
  /** Empty for forks, dispatches and closed pull requests. */
  pullRequests: number[];
  createdAt: number;
}

export interface RunJob {
  status: string;
  conclusion: string | undefined;
}

export interface RunFilter {
  /** A file name, such as `e2e-tests.yml`. */
  workflow?: string;
  event?: string;
  branch?: string;
  status?: 'success';
  createdSince?: number;
  /** By default 1,000, where GitHub's filtered listings stop. */
  limit?: number;
}

export interface Runs {
  /** Newest first. */
  list(filter: RunFilter): Promise<WorkflowRun[]>;
  get(id: number): Promise<WorkflowRun | undefined>;
  /** Of the latest attempt. */
  jobs(id: number): Promise<RunJob[]>;
  /** Does not wait for the run to end. False when the run had already ended. `force` also stops `always()` jobs. */
  cancel(id: number, options?: { force?: boolean }): Promise<boolean>;
  /** Sent once; may throw `UnconfirmedRequest`. Returns the run's id if GitHub's reply includes it. */
  dispatch(workflow: string, branch: string, inputs: Record<string, string>): Promise<number | undefined>;
  /** A `repository_dispatch`. Sent once; may throw `UnconfirmedRequest`. */
  sendEvent(type: string, payload: Record<string, string>): Promise<void>;
}

export interface Artifact {
  id: number;
  name: string;
  bytes: number;
  expired: boolean;
  createdAt: number;
  /** `fork`: the run's head is in another repository, so anyone may have written the artifact. */
  run: { id: number; fork: boolean } | undefined;
}

export interface Artifacts {
  /** Of all the run's attempts, newest first. */
  list(runId: number, name?: string): Promise<Artifact[]>;
  /** The repository's artifacts with exactly this name, newest first; at most `limit` (1,000). */
  named(name: string, limit?: number): Promise<Artifact[]>;
  /** Its files by name, or those that are `wanted`. More than `limit` bytes (64 MiB), packed or unpacked, is refused. */
  download(
    artifact: Artifact,
    options?: { limit?: number; wanted?: (file: string) => boolean },
  ): Promise<Map<string, Uint8Array>>;
}

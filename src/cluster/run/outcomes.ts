import path from 'node:path';
import { OUTCOME_FILE, OUTCOME_VERSION, outcomeValidator, type Outcome } from '#schemas/results/outcome.schema.ts';
import { asFailure } from '../../core/failures.ts';
import { readVersioned, toJson } from '../../core/json.ts';
import { pointDigest } from '../../plan/inputs/compare.ts';
import type { Inputs } from '../../plan/inputs/inputs.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { runnerFamily } from '../launch/command.ts';
import { targetOn, type HostHint } from '../launch/target.ts';
import type { RunSession } from './session.ts';

type Details = Omit<Outcome, 'version' | 'id' | 'attempt'>;

/** A job's digest for the place where it runs or ran, so that a change to another cluster does not make it stale. */
export function jobDigest(
  plan: Plan,
  job: Job,
  inputs: Inputs,
  { cluster = job.clusters[0], runner }: HostHint,
): string {
  const family = runnerFamily(plan, job, targetOn(plan, job, cluster), runner);
  return pointDigest(job, inputs, { cluster, family });
}

/** One job's folder in the results, with what an earlier run left there. */
export class JobRecord {
  readonly folder: string;
  readonly earlier: Outcome | undefined;

  /** `digestOn` gives the job's present digest on a cluster and a runner. `attempt` is by default one above the earlier run's. */
  constructor(
    private readonly session: RunSession,
    results: string,
    readonly job: Job,
    readonly digestOn: (where: HostHint) => string,
    private readonly attempt?: number,
  ) {
    this.folder = path.join(results, job.id);
    const file = path.join(this.folder, OUTCOME_FILE);
    try {
      const bytes = session.context.files.read(file);
      this.earlier = bytes && readVersioned(file, bytes, outcomeValidator, OUTCOME_VERSION);
    } catch (error) {
      session.context.log.warning(`${asFailure(error).message}; the job runs again`);
    }
  }

  /** Whether the job passed in an earlier run, but its files or its environment have changed since. */
  get isStale(): boolean {
    const { earlier } = this;
    return (
      earlier?.verdict === 'passed' &&
      earlier.pointDigest !== undefined &&
      earlier.pointDigest !== this.digestOn(earlier)
    );
  }

  /** Whether this same job passed in an earlier run, and its results still exist. */
  get isDone(): boolean {
    const exists = (name: string): boolean => this.session.context.files.exists(path.join(this.folder, name));
    return this.earlier?.verdict === 'passed' && this.earlier.files.every(exists) && !this.isStale;
  }

  clear(): void {
    this.session.context.files.remove(this.folder);
  }

  write(details: Details): Outcome {
    const attempt = this.attempt ?? (this.earlier?.attempt ?? 0) + 1;
    const outcome = { version: OUTCOME_VERSION, id: this.job.id, attempt, ...details } as const;
    this.session.ignore(this.folder);
    this.session.context.files.write(path.join(this.folder, OUTCOME_FILE), toJson(outcome));
    return outcome;
  }
}

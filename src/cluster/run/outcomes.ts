import path from 'node:path';
import {
  LOG_FILE,
  OUTCOME_FILE,
  OUTCOME_VERSION,
  outcomeValidator,
  type Outcome,
} from '#schemas/results/outcome.schema.ts';
import { asFailure } from '../../core/failures.ts';
import { readVersioned, toJson } from '../../core/json.ts';
import { pointDigest } from '../../plan/inputs/compare.ts';
import type { Inputs } from '../../plan/inputs/inputs.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { runnerFamily } from '../launch/command.ts';
import { targetOn, type HostHint } from '../launch/target.ts';
import type { RunSession } from './session.ts';

/** Holds the results of earlier tries until the job passes. */
const EARLIER_FOLDER = 'earlier';

type Details = Omit<Outcome, 'version' | 'id' | 'attempt'> & { attempt?: number };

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
  /** The outcome that is in the folder now. */
  private current: Outcome | undefined;

  /** `digestOn` gives the job's present digest on a cluster and a runner. The attempt is by default one above the earlier run's. */
  constructor(
    private readonly session: RunSession,
    results: string,
    readonly job: Job,
    readonly digestOn: (where: HostHint) => string,
    private readonly givenAttempt?: number,
  ) {
    this.folder = path.join(results, job.id);
    const file = path.join(this.folder, OUTCOME_FILE);
    try {
      const bytes = session.context.files.read(file);
      this.earlier = bytes && readVersioned(file, bytes, outcomeValidator, OUTCOME_VERSION);
    } catch (error) {
      session.context.log.warning(`${asFailure(error).message}; the job runs again`);
    }
    this.current = this.earlier;
  }

  get attempt(): number {
    return this.givenAttempt ?? (this.earlier?.attempt ?? 0) + 1;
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

  /** Before a new try, moves the last one's files to `earlier/` if it left results. `keepsLog` is for a retry. */
  makeRoom(keepsLog = false): void {
    const { context, ports } = this.session;
    const { attempt = 0, tries = 0, files } = this.current ?? {};
    const names = new Set(context.files.list(this.folder).map((file) => file.replace(/\/.*/s, '')));
    for (const name of names) {
      if (name === EARLIER_FOLDER || (keepsLog && name === LOG_FILE)) continue;
      const file = path.join(this.folder, name);
      // Outcomes are looked for at any depth, so an earlier one needs another name.
      const kept = path.join(EARLIER_FOLDER, `${attempt}.${tries}`, name === OUTCOME_FILE ? `earlier-${name}` : name);
      if (files?.length === 0) context.files.remove(file);
      else if (name === OUTCOME_FILE) context.files.copy(file, path.join(this.folder, kept));
      else ports.workspaces.move(file, path.join(this.folder, kept));
    }
  }

  outcomeOf(details: Details): Outcome {
    return { version: OUTCOME_VERSION, id: this.job.id, attempt: this.attempt, ...details };
  }

  write(details: Details): Outcome {
    const { files } = this.session.context;
    const outcome = this.outcomeOf(details);
    this.session.ignore(this.folder);
    files.write(path.join(this.folder, OUTCOME_FILE), toJson(outcome));
    if (outcome.verdict === 'passed') files.remove(path.join(this.folder, EARLIER_FOLDER));
    return (this.current = outcome);
  }
}

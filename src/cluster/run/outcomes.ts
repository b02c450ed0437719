import path from 'node:path';
import { OUTCOME_FILE, OUTCOME_VERSION, outcomeValidator, type Outcome } from '#schemas/results/outcome.schema.ts';
import { asFailure } from '../../core/failures.ts';
import { readVersioned, toJson } from '../../core/json.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { RunSession } from './session.ts';

type Details = Omit<Outcome, 'version' | 'id' | 'attempt'>;

/** One job's folder in the results, with what an earlier run left there. */
export class JobRecord {
  readonly folder: string;
  readonly earlier: Outcome | undefined;

  /** `attempt` is by default one above the earlier run's. */
  constructor(
    private readonly session: RunSession,
    results: string,
    readonly job: Job,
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

  /** Whether this same job passed in an earlier run, and its results still exist. */
  get isDone(): boolean {
    const exists = (name: string): boolean => this.session.context.files.exists(path.join(this.folder, name));
    return this.earlier?.verdict === 'passed' && this.earlier.files.every(exists);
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

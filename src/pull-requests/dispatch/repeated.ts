import {
  OUTCOME_FILE,
  OUTCOME_VERSION,
  outcomeValidator,
  type Cause,
  type Outcome,
} from '#schemas/results/outcome.schema.ts';
import { InputError } from '../../core/failures.ts';
import { readVersioned } from '../../core/json.ts';
import { OUTCOME_ARTIFACT_PREFIX } from '../../core/names.ts';
import { artifactFile, type Artifact, type GitHub } from '../../ports/github.ts';

export interface RepeatedCause {
  cause: Cause;
  /** Ids. */
  jobs: string[];
}

/** Reads a run's outcomes as its jobs upload them, each once. */
export class FailureWatch {
  private readonly outcomes = new Map<number, Outcome | undefined>();

  constructor(
    private readonly github: GitHub,
    private readonly runId: number,
  ) {}

  /**
   * The cause for which the last `count` jobs failed, if it is one and not transient. A pass ends the series: a sweep
   * whose largest concurrencies run out of memory still has points to measure.
   */
  async repeatedCause(count: number): Promise<RepeatedCause | undefined> {
    const artifacts = await this.github.artifacts.list(this.runId);
    const found = artifacts.filter(({ name }) => name.startsWith(OUTCOME_ARTIFACT_PREFIX));
    const attemptOf = ({ name }: Artifact): number => Number(/\d+$/.exec(name)?.[0] ?? 0);
    const attempt = Math.max(...found.map(attemptOf));
    let series: RepeatedCause | undefined;
    for (const artifact of found.filter((candidate) => attemptOf(candidate) === attempt)) {
      const { id = '', verdict, cause } = (await this.read(artifact)) ?? {};
      if (verdict === 'passed') return undefined;
      if (verdict !== 'failed' || !cause || cause.class === 'transient') continue;
      series ??= { cause, jobs: [] };
      if (cause.id !== series.cause.id) return undefined;
      if (series.jobs.unshift(id) >= count) return series;
    }
    return undefined;
  }

  private async read(artifact: Artifact): Promise<Outcome | undefined> {
    if (this.outcomes.has(artifact.id)) return this.outcomes.get(artifact.id);
    let outcome;
    try {
      const bytes = await artifactFile(this.github, artifact, OUTCOME_FILE);
      outcome = bytes && readVersioned(artifact.name, bytes, outcomeValidator, OUTCOME_VERSION);
    } catch (error) {
      // An outcome that can't be read is no reason to cancel, and the run's report names it.
      if (!(error instanceof InputError)) throw error;
    }
    this.outcomes.set(artifact.id, outcome);
    return outcome;
  }
}

import { Failure } from '../../core/failures.ts';
import type { CapacityPorts } from '../ports.ts';
import type { SlurmJob } from './states.ts';

/** Turns a failure that we expect into a value, for callers that try again. */
export function asValue(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

/** Slurm's queue for any number of watchers: all who wait at one time share one call of `squeue`. */
export class Queue {
  private next?: Promise<SlurmJob[] | Failure>;
  private current?: Promise<unknown>;
  private lastAt = -Infinity;
  private gapMs = Infinity;
  private alarm = new AbortController();

  constructor(private readonly ports: Pick<CapacityPorts, 'slurm' | 'timer'>) {}

  /** A listing that is asked for after this call, and no more than `gapMs` after the one before. */
  look(gapMs: number): Promise<SlurmJob[] | Failure> {
    this.next ??= this.poll();
    this.hurry(gapMs);
    return this.next;
  }

  hurry(gapMs: number): void {
    if (!this.next || gapMs >= this.gapMs) return;
    this.gapMs = gapMs;
    this.alarm.abort();
  }

  private async poll(): Promise<SlurmJob[] | Failure> {
    const { slurm, timer } = this.ports;
    await this.current;
    while (timer.now() < this.lastAt + this.gapMs) {
      this.alarm = new AbortController();
      await timer.sleep(this.lastAt + this.gapMs - timer.now(), this.alarm.signal);
    }
    [this.next, this.gapMs] = [undefined, Infinity];
    const listing = slurm.jobs().catch(asValue);
    this.current = listing.then(() => (this.lastAt = timer.now()));
    return listing;
  }
}

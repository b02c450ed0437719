import { awaitResult, type Failure, type Result } from '../../core/failures.ts';
import type { CapacityPorts } from '../ports.ts';
import type { SlurmJob } from './states.ts';

/** Slurm's queue for any number of watchers. Those that wait at the same time share one call of `squeue`. */
export class Queue {
  private next?: Promise<Result<SlurmJob[], Failure>>;
  private current?: Promise<unknown>;
  private lastAt = -Infinity;
  private gapMs = Infinity;
  private alarm = new AbortController();

  constructor(private readonly ports: Pick<CapacityPorts, 'slurm' | 'clock'>) {}

  /** Returns a listing that is requested after this call, and at most `gapMs` after the previous listing. */
  look(gapMs: number): Promise<Result<SlurmJob[], Failure>> {
    this.next ??= this.poll();
    this.hurry(gapMs);
    return this.next;
  }

  hurry(gapMs: number): void {
    if (!this.next || gapMs >= this.gapMs) return;
    this.gapMs = gapMs;
    this.alarm.abort();
  }

  private async poll(): Promise<Result<SlurmJob[], Failure>> {
    const { slurm, clock } = this.ports;
    await this.current;
    while (clock.now() < this.lastAt + this.gapMs) {
      this.alarm = new AbortController();
      await clock.sleep(this.lastAt + this.gapMs - clock.now(), this.alarm.signal);
    }
    this.next = undefined;
    this.gapMs = Infinity;
    const listing = awaitResult(slurm.jobs());
    this.current = listing.then(() => (this.lastAt = clock.now()));
    return listing;
  }
}

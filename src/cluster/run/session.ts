import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { messageOf } from '../../core/failures.ts';
import { OWN_FOLDER } from '../../core/names.ts';
import type { Context } from '../../ports/context.ts';
import { STOPS, type LaunchExit } from '../launch/exits.ts';
import type { LaunchPorts } from '../ports.ts';
import { Queue } from '../slurm/queue.ts';

/** The state shared by all launches of one command. */
export class RunSession {
  readonly queue: Queue;
  private readonly stopper = new AbortController();
  readonly signal = this.stopper.signal;

  constructor(
    readonly context: Context,
    readonly ports: LaunchPorts,
  ) {
    this.queue = new Queue(ports);
    if (ports.interruption.aborted) this.stop(STOPS.interrupted);
    ports.interruption.addEventListener('abort', () => {
      context.log.info('Interrupted; cancelling what was started');
      this.stop(STOPS.interrupted);
    });
  }

  /** Stops everything that is running, and prevents new launches. Only the first reason is kept. */
  stop(reason: Bilingual): void {
    this.stopper.abort(reason);
    this.queue.hurry(0);
  }

  /** The exit of every launch after the session has been stopped. Undefined before that. */
  stopped(): (LaunchExit & { verdict: 'cancelled' }) | undefined {
    return this.signal.aborted ? { verdict: 'cancelled', reason: this.signal.reason as Bilingual } : undefined;
  }

  /** The same, but only for a signal from outside, and not for fail-fast. */
  interrupted(): ReturnType<RunSession['stopped']> {
    return this.ports.interruption.aborted ? this.stopped() : undefined;
  }

  /** As `Promise.all`, but it waits for all even after an error. The first is thrown, and the others are warnings. */
  async all<T>(work: Promise<T>[]): Promise<T[]> {
    const errors = (await Promise.allSettled(work)).filter((end) => end.status === 'rejected');
    for (const { reason } of errors.slice(1)) this.context.log.warning(messageOf(reason));
    return Promise.all(work);
  }

  /** If `file` is inside our own folder, hides that folder from `git status` without editing the user's .gitignore. */
  ignore(file: string): void {
    const steps = file.split(path.sep);
    const at = steps.lastIndexOf(OWN_FOLDER);
    const rules = [...steps.slice(0, at + 1), '.gitignore'].join(path.sep);
    if (at >= 0 && !this.context.files.exists(rules)) this.context.files.write(rules, '*\n');
  }
}

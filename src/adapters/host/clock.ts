import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../../ports/clock.ts';

/** A longer timeout would fire at once. Callers check the time again after a sleep. */
const LONGEST_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  async sleep(ms, signal) {
    // Every job of a plan waits on the same signal, so turn off Node's warning about a listener leak.
    if (signal) setMaxListeners(0, signal);
    await setTimeout(Math.min(ms, LONGEST_MS), undefined, { signal }).catch(() => {});
  },
};

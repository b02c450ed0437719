import { wentSilent, type LaunchExit } from '../launch/exits.ts';
import type { LaunchRecord } from './launch-record.ts';
import { IS_LOG } from './logs.ts';
import type { RunSession } from './session.ts';

/** Listing a workspace is slow on a network file system, so that is done only this often within the limit. */
const LISTINGS = 10;

/** Notices that none of a launch's logs grows: neither its output nor a log file in its folder. */
export class Silence {
  private readonly seen = { output: '', files: '' };
  private heardAt?: number;
  private listedAt = -Infinity;

  constructor(
    private readonly session: RunSession,
    private readonly record: LaunchRecord,
    private readonly minutes: number | undefined,
  ) {}

  /** Starts the count anew, for a job that is waiting for its GPUs. */
  reset(): void {
    this.heardAt = undefined;
  }

  /** Call it often. Gives an exit once the limit is reached. `folders` may have further logs. */
  check(folders: string[]): LaunchExit | undefined {
    const { minutes, seen } = this;
    if (minutes === undefined) return undefined;
    const { workspaces, clock } = this.session.ports;
    const [now, limit] = [clock.now(), minutes * 60_000];
    const isOver = (): boolean => now - (this.heardAt ??= now) > limit;
    const note = (part: keyof typeof seen, sizes: unknown[]): void => {
      if (seen[part] !== sizes.join()) this.heardAt = now;
      seen[part] = sizes.join();
    };
    note(
      'output',
      this.record.stored.logs.map((log) => workspaces.sizeOf(log)),
    );
    if (isOver() || now - this.listedAt > limit / LISTINGS) {
      this.listedAt = now;
      note(
        'files',
        folders.flatMap((folder) => [...workspaces.list(folder)].filter(([file]) => IS_LOG.test(file))),
      );
    }
    return isOver() ? wentSilent(minutes) : undefined;
  }
}

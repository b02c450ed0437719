import type { CauseId } from './causes.ts';
import { CONTAINER_SIGNATURES } from './signatures/containers.ts';
import { DOWNLOAD_SIGNATURES } from './signatures/downloads.ts';
import { ENGINE_SIGNATURES } from './signatures/engines.ts';
import { GPU_SIGNATURES } from './signatures/gpus.ts';
import { NETWORK_SIGNATURES } from './signatures/network.ts';
import { RANKS } from './signatures/signature.ts';
import { SLURM_SIGNATURES } from './signatures/slurm.ts';
import { STORAGE_SIGNATURES } from './signatures/storage.ts';

export { IMAGE_MISSING } from './signatures/downloads.ts';
export { SUBMIT_LIMIT } from './signatures/slurm.ts';

/** If two match one line, the one of higher rank is used, and then the earlier one. */
export const SIGNATURES = [
  ...SLURM_SIGNATURES,
  ...GPU_SIGNATURES,
  ...STORAGE_SIGNATURES,
  ...NETWORK_SIGNATURES,
  ...DOWNLOAD_SIGNATURES,
  ...CONTAINER_SIGNATURES,
  ...ENGINE_SIGNATURES,
].sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));

/** Slurm states that explain a failure whatever the log says: processes on a lost node fail with any error. */
export const DECISIVE_STATES: Record<string, CauseId> = {
  NODE_FAIL: 'node-failure',
  BOOT_FAIL: 'node-failure',
  PREEMPTED: 'preempted',
  OUT_OF_MEMORY: 'out-of-memory',
};

/** States of a job that was ended from outside, and its cause if no error explains why it did not finish. */
export const OVERDUE_STATES: Record<string, CauseId> = {
  TIMEOUT: 'time-limit',
  DEADLINE: 'time-limit',
  SILENT: 'stalled',
};

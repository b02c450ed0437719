import { afterAll } from '@jest/globals';
import fc from 'fast-check';
import { removeScratchFolders } from './scratch.ts';

fc.configureGlobal({ seed: Number(process.env.SWEEPGATE_TEST_SEED ?? 20_260_822), numRuns: 100 });
afterAll(removeScratchFolders);

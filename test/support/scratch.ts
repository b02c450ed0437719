import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const made = [];

/** An empty folder that is removed after the test file. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'sweepgate-test-')));
  made.push(folder);
  return folder;
}

export function removeScratchFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

import { expect } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './repo.ts';

/** Holds a generated page to what the product says today. `npm run docs` rewrites it. */
export function expectFresh(page, content) {
  const file = path.join(ROOT, page);
  if (process.env.SWEEPGATE_UPDATE_DOCS) writeFileSync(file, content);
  expect(readFileSync(file, 'utf8')).toBe(content);
}

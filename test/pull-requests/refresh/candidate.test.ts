import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { branchOf, candidateBaseline, markerOf, readCandidate } from '../../../src/pull-requests/refresh/candidate.ts';
import { pieces, references, written } from '../../support/image-references.ts';

describe("a candidate's branch and marker", () => {
  test('hold any config key', () => {
    fc.assert(
      fc.property(pieces('a', '.', '..', '/', ' ', '-->', '@{', '~', '.lock', '配置'), references, (key, parts) => {
        const candidate = { version: 1, config: `.${key}k`, from: 'old:v1', image: written(parts) };
        const branch = branchOf(candidate);
        expect(spawnSync('git', ['check-ref-format', `refs/heads/${branch}`]).status).toBe(0);
        expect(readCandidate(`Edited.\r\n${markerOf(candidate)}\r\nMore.`, branch)).toEqual(candidate);
      }),
    );
  });

  test('a damaged, borrowed or newer marker is refused', () => {
    const candidate = { version: 1, config: 'a', from: 'old:v1', image: 'new:v2' };
    expect(() => readCandidate('', branchOf(candidate))).toThrow('is gone');
    expect(() => readCandidate(markerOf(candidate), 'other')).toThrow('another branch');
    expect(() => readCandidate(markerOf({ ...candidate, version: 2 }), 'other')).toThrow('update it');
    fc.assert(
      fc.property(fc.stringMatching(/^[\w-]{1,40}$/), (hidden) => {
        expect(() => readCandidate(`<!-- sweepgate:refresh ${hidden} -->`, 'other')).toThrow('hidden');
      }),
    );
  });
});

test.each(['run:950,941', 'api:2026-08-07', 'history@20260807T120000000Z'])(
  'a candidate keeps the baseline %s',
  (baseline) => {
    const candidate = { version: 1, config: 'toy', from: 'toy:v1', image: 'toy:v2', baseline };
    expect(candidateBaseline({ body: markerOf(candidate), head: { ref: branchOf(candidate) }, fork: false })).toBe(
      baseline,
    );
  },
);

import { describe, expect, test } from '@jest/globals';
import { matrixRows } from '../support/in-memory.ts';
import { configWith, MASTER, role, toYaml } from '../support/projects.ts';

const rowsOf = (entries, selection?) =>
  matrixRows({ [MASTER]: toYaml({ one: configWith([8192, 1024], entries) }) }, selection);
const picks = (entries) => rowsOf(entries).flatMap((row) => (row['run-eval'] ? (row['eval-conc'] ?? row.conc) : []));

describe('eval picks', () => {
  test('start at `evals.min-conc`', () => {
    expect([15, 16].map((conc) => picks([{ tp: 4, 'conc-list': [conc] }]))).toEqual([[], [16]]);
  });

  test.each([
    [{ tp: 8 }, [64]],
    [{ 'dp-attn': true }, [16, 64]],
    [{ 'spec-decoding': 'mtp' }, [16, 64]],
  ])('of a row at 16 and one with %j at 64 are %j', (difference, expected) => {
    const entries = [
      { tp: 4, 'conc-list': [16] },
      { tp: 4, ...difference, 'conc-list': [64] },
    ];
    expect(picks(entries)).toEqual(expected);
  });

  test('on several nodes are the highest concurrency of each topology', () => {
    const entry = (ep, concurrencies) => ({ prefill: role({ ep }), decode: role(), 'conc-list': concurrencies });
    expect(picks([entry(1, [16, 32]), entry(1, [64, 128]), entry(8, [16])])).toEqual([128, 16]);
  });
});

test.each([
  [[4, 64], [4]],
  [[32, 64], [8]],
])('--max-conc 8 turns the list %j into %j, so that no entry is lost', (list, expected) => {
  expect(rowsOf([{ tp: 4, 'conc-list': list }], { maxConc: 8 }).map(({ conc }) => conc)).toEqual(expected);
});

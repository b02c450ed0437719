import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { paretoFront } from '../../src/results/baseline/pareto.ts';

test('the Pareto front is exactly the positions that nothing beats', () => {
  const position = fc.record({ x: fc.nat(9), y: fc.nat(9) });
  fc.assert(
    fc.property(fc.uniqueArray(position, { selector: ({ x, y }) => x * 10 + y }), (all) => {
      const unbeaten = all.filter((a) => !all.some((b) => b !== a && b.x >= a.x && b.y >= a.y));
      expect(paretoFront(all)).toEqual(unbeaten.sort((a, b) => a.x - b.x));
    }),
  );
});

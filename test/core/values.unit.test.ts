import { expect, test } from '@jest/globals';
import { createHash } from 'node:crypto';
import { digestOf } from '../../src/core/digest.ts';
import { suggestion } from '../../src/core/suggest.ts';
import { mergeOver, ownValue } from '../../src/core/values.ts';

test("a digest is of the text that Python's json writes with sorted keys, so stored fingerprints stay valid", () => {
  const text = String.raw`{"a":[2,1,{"x":null,"y":true}],"b":"\u4e2d"}`;
  expect(digestOf({ b: '中', unset: undefined, a: [2, 1, { y: true, x: null }] })).toBe(
    createHash('sha256').update(text).digest('hex'),
  );
});

test('in a merge, maps merge, lists replace and null deletes, and the base stays as it was', () => {
  const base = { map: { kept: 1, gone: 2 }, list: [1, 2] };
  expect(mergeOver(base, { map: { gone: null, added: 3 }, list: [3] })).toEqual({
    map: { kept: 1, added: 3 },
    list: [3],
  });
  expect(base).toEqual({ map: { kept: 1, gone: 2 }, list: [1, 2] });
});

test("a name from a file never reaches an object's prototype", () => {
  expect(ownValue({}, 'constructor')).toBeUndefined();
  expect(mergeOver({}, JSON.parse('{"__proto__": {"added": 1}}')).added).toBeUndefined();
});

test.each([
  ['Precison', ['model', 'precision'], 'did you mean `precision`?'],
  ['something-else', ['model', 'precision'], 'choose from `model`, `precision`'],
  ['something-else', Array.from({ length: 21 }, (_, index) => `c${index}`), undefined],
])('the hint for %s: %#', (typed, choices, hint) => {
  expect(suggestion(typed, choices)?.en).toBe(hint);
});

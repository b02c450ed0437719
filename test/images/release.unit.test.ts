import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compareReleases, isMutable, newestAfter, parseRelease, retagged } from '../../src/images/release.ts';
import { parseImage } from '../../src/project/image.ts';
import { DIGEST, pieces, references, tags, written } from '../support/image-references.ts';

test('retagging keeps the name as it was spelt', () => {
  fc.assert(
    fc.property(references, tags, (parts, tag) => {
      expect(retagged(written(parts), tag)).toBe(written({ ...parts, tag, digest: undefined }));
    }),
  );
});

describe('releases', () => {
  test('are ordered as their makers mean', () => {
    const ordered =
      '1.2.9 1.3.0.dev2 1.3.0a1 1.3.0b1 1.3.0rc9 1.3.0rc14 1.3.0rc14.post1 1.3.0rc22 1.3.0 1.3.0.post1 1.3.0.post10 1.10.0'.split(
        ' ',
      );
    fc.assert(
      fc.property(fc.shuffledSubarray(ordered, { minLength: ordered.length }), (shuffled) => {
        expect(
          shuffled
            .map(parseRelease)
            .sort(compareReleases)
            .map(({ tag }) => tag),
        ).toEqual(ordered);
      }),
    );
  });

  test.each([
    ['v0.5.9', 'v0.5.10 v0.5.11-cu130 0.6.0 v0.7 v0.6.0rc1', 'v0.5.10'],
    ['v0.5.8-cu130', 'v0.5.8.post1-cu130 v0.5.9-cu130-runtime v0.5.9-cu129', 'v0.5.8.post1-cu130'],
    ['1.3.0rc24', '1.3.0rc3 1.3.0 1.4.0.dev1', '1.3.0'],
    ['1.3.0-dev.1-cuda13', '1.3.0-dev.2-cuda13 1.3.0', '1.3.0-dev.2-cuda13'],
    ['v0.5.17-mi35x-20260813', 'v0.5.17-mi35x-20260818 v0.5.16-mi35x-20260901 v0.6.0-mi35x', 'v0.5.17-mi35x-20260818'],
    ['24.08-py3', '24.09-py3 24.10.1-py3', '24.09-py3'],
    ['v1.0.0', 'v1.0.0 v0.9.0 latest', undefined],
  ])('after %s, of %s, comes %s', (current, others, expected) => {
    expect(newestAfter(parseRelease(current), others.split(' '))?.tag).toBe(expected);
  });

  test.each([
    ['nightly-dev-arm64-cu13.0.1-426e59f', true],
    ['nightly_202606101403', true],
    ['kimi-k3', true],
    ['latest', true],
    ['1.3.0-deepseek-v4-dev.1', true],
    [`kimi-k3@${DIGEST}`, false],
    ['vllm-x86_64-cu13-0.25.1-7a33ba9', false],
    ['v0.25.1-7a33ba9', false],
    ['v1.0.0-rc', false],
    ['1.2.3.4', false],
    ['rocm7.2.4_ubuntu24.04_py3.12_pytorch_release_2.10.0_atom0.1.3', false],
  ])('%s has no order; mutable: %s', (tag, mutable) => {
    const { value: image } = parseImage(`example.com/engine:${tag}`);
    expect(parseRelease(image.tag)).toBeUndefined();
    expect(isMutable(image)).toBe(mutable);
  });

  test('whatever parses can be compared, and the newest has nothing after it', () => {
    const number = fc.constantFrom('0', '1', '09', '10', '999999999', '99999999999999999999');
    const tag = fc
      .tuple(number, number, pieces('.0', '.01', 'rc', 'a', '1', '00', '.post', '-', 'dev', '-20260101'))
      .map(([a, b, rest]) => `${a}.${b}${rest}`);
    fc.assert(
      fc.property(fc.array(tag, { maxLength: 40, size: 'max' }), (all) => {
        for (const release of all.flatMap((one) => parseRelease(one) ?? []))
          expect(newestAfter(newestAfter(release, all) ?? release, all)).toBeUndefined();
      }),
      { numRuns: 500 },
    );
  });
});

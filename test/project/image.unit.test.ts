import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { normalImage, parseImage } from '../../src/project/image.ts';
import { DIGEST, pieces, references, written } from '../support/image-references.ts';

const noise = pieces(
  'a',
  'B',
  '0',
  '.',
  '-',
  '_',
  '/',
  '#',
  ':',
  '@',
  ' ',
  '\n',
  'docker.io',
  'localhost',
  '[::1]',
  DIGEST,
);

describe('image references', () => {
  test('every part comes back', () => {
    fc.assert(
      fc.property(references, (parts) => {
        const { host, repository, tag, digest } = parts;
        expect(parseImage(written(parts)).value).toEqual({
          registry: host.toLowerCase(),
          explicitRegistry: true,
          repository,
          tag,
          digest,
        });
      }),
    );
  });

  test('any text is a problem, or an image whose normal form names the same image and is safe in a URL', () => {
    fc.assert(
      fc.property(noise, (text) => {
        const { value: image, error: problem } = parseImage(text);
        expect(Boolean(problem?.en && problem.zh)).toBe(image === undefined);
        // A host that is one only by its capital, as in `Vllm/x`, is none once it is lower-cased.
        if (!image || !/[.:]|^localhost$/.test(image.registry)) return;
        const normal = normalImage(text);
        expect(normalImage(normal)).toBe(normal);
        expect(parseImage(normal).value).toMatchObject({ registry: image.registry, repository: image.repository });
        expect(normal).not.toMatch(/[\s#?]|\/\.\.?\//);
      }),
      { numRuns: 5000 },
    );
  });

  test('a long hostile name is refused quickly', () => {
    const started = performance.now();
    for (const unit of ['a', 'a-', 'a.', 'a_', '-']) {
      expect(parseImage(`${unit.repeat(120)}!`).error).toBeDefined();
      expect(parseImage(`x.${unit.repeat(240)}!/a`).error).toBeDefined();
    }
    expect(performance.now() - started).toBeLessThan(2000);
  });
});

import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Document } from '../../src/yaml/document.ts';
import { describeWith } from '../support/needs.ts';
import { SMALL_PROJECT, toYaml } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

const read = (text, other?) =>
  Document.read('file.yaml', Buffer.from(text), other === undefined ? undefined : Buffer.from(other));

function texts(node) {
  if (node?.kind === 'list') return node.items.map(texts);
  return node?.kind === 'map' ? [...node.pairs].map(([key, { value }]) => ({ key, value: texts(value) })) : node?.text;
}

function textsOfOtherParser(value) {
  if (Array.isArray(value)) return value.map(textsOfOtherParser);
  return value instanceof Map
    ? [...value].map(([key, inner]) => ({ key, value: textsOfOtherParser(inner) }))
    : (value ?? '');
}

function expectParsersAgree(text) {
  expect(texts(read(text).value.located([]))).toEqual(
    textsOfOtherParser(parse(text, { schema: 'failsafe', mapAsMap: true, uniqueKeys: false })),
  );
}

test('what `yaml` writes, in any style, is read back as `yaml` reads it', () => {
  const scalar = fc.string({
    unit: fc.constantFrom('a', '1', ' ', ':', '#', '-', '"', "'", '\n', '中', '[', ','),
    minLength: 1,
  });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b c', 'd:e'), tie('value')),
    ),
  }));
  const style = fc.record({
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
    collectionStyle: fc.constantFrom('any', 'flow'),
  });
  // Inside brackets, `yaml` leaves a lone dash or colon at the end of a line unquoted, which is not YAML.
  const written = fc
    .tuple(value, style)
    .map(([top, options]) => toYaml({ top }, options))
    .filter((text) => !/ [-:]$/m.test(text));
  fc.assert(fc.property(written, expectParsersAgree), { numRuns: 300 });
});

describeWith(['real data'], "InferenceX's files", () => {
  test('are read as `yaml` reads them', () => {
    const repo = Repo.real();
    const files = repo
      .git('ls-files', '*.yaml')
      .split('\n')
      .map((file) => readFileSync(repo.path(file), 'utf8'));
    const withoutMerges = files.filter((text) => !text.includes('<<:'));
    expect(withoutMerges.length).toBeGreaterThan(400);
    withoutMerges.forEach(expectParsersAgree);
  });
});

test('reading only the blocks that another revision lacks gives what a whole parse gives', () => {
  // Ordinary blocks, and lines that make a block mean something else next to its neighbours.
  const usual = ['a: 1\n', 'b:\n  c: [1, 2]\n', 'd: |+\n  text\n\n', 'e:\n', '# note\n', '\n', 'f: 2\r\n', 'a: 3\n'];
  const items = ['- x\n', '- y: 1\n  z: 2\n', '-\n  - 1\n', '- |\n  text\n', '# note\n'];
  const odd = [
    'g: "open\n',
    'h: shut"\n',
    'i: [\n',
    ']\n',
    'j: &x 1\n',
    'k: *x\n',
    '<<: {a: 9}\n',
    '---\n',
    '...\n',
    '  l: 1\n',
    '? m\n',
    'n',
    'o: 1\rp: 2\n',
    'text\n',
  ];
  const lines = (main) =>
    fc.array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...main) }, fc.constantFrom(...odd, ...items)), {
      maxLength: 5,
    });
  const pair = fc.constantFrom(usual, items).chain((main) => fc.tuple(lines(main), lines(main), fc.nat(4)));
  const seen = ({ value, error }) => {
    if (error) return error;
    const blocks = [...value.blocks].map(([name, block]) => ({ name, ...block.read() }));
    const tops = ['a', 'b', 0, 1].map((top) => value.repeatedKeys(top));
    const places = [['b', 'c', 1], ['e'], [1], []].map((path) => value.place(path));
    return (
      blocks.find((block) => block.error)?.error ?? [
        blocks.map(({ name, value }) => [name, texts(value)]),
        tops,
        places,
      ]
    );
  };
  let shared = 0;
  fc.assert(
    fc.property(pair, ([known, more, at]) => {
      const [other, text] = [known.join(''), known.toSpliced(at, 1, ...more.slice(0, 2)).join('')];
      expect(seen(read(text, other))).toEqual(seen(read(text)));
      const { value } = read(text, other);
      // Where the other revision is sound, a fault shows at once, before any block is looked at.
      if (read(other).value && !other.includes('&')) expect(value === undefined).toBe(read(text).value === undefined);
      if ([...(value?.blocks.values() ?? [])][0]?.text) shared++;
    }),
    { numRuns: 4000 },
  );
  expect(shared).toBeGreaterThan(200);
});

test('any damage to a file gives values or a finding with a place', () => {
  const damage = fc.tuple(
    fc.nat(400),
    fc.nat(3),
    fc.string({
      unit: fc.constantFrom('\t', '\n', ' ', ':', '[', '{', '"', '*', '&', '!', '%', '\0', '\r', '|', '?'),
      maxLength: 3,
    }),
  );
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(SMALL_PROJECT)), damage, (text, [at, cut, put]) => {
      const { value, error: faults } = read(text.slice(0, at) + put + text.slice(at + cut));
      expect(value ? value.place([]).line : faults[0].place.line).toBeGreaterThan(0);
    }),
    { numRuns: 1000 },
  );
});

test('lines inside brackets and quotes may stand as far left as PyYAML allows, and keep their places', () => {
  const block = (key) => `${key}:\n  list: [\n    1,\n  2,\n  ]\n  text: "one\n  two"\n  json: |\n    [\n    ]\n`;
  const { value: document } = read(['a', 'b', 'c'].map(block).join(''));
  expect(texts(document.located([]))[2].value.map(({ value }) => value)).toEqual([['1', '2'], 'one two', '[\n]\n']);
  expect(document.place(['c', 'list', 1])).toMatchObject({ line: 24, column: 3, endColumn: 4 });
  expect(read('a:\n  b: [1\n  c: 2\n  d: 3\n').error).toMatchObject([{ rule: 'yaml/syntax', place: { line: 3 } }]);
});

test('a comment may touch a closing bracket or quote as PyYAML allows, unless it looks like part of the text', () => {
  const text = `a: [1, 'x'# c\n  , 2]#d\nb:\n  - "y"# e: f\n  - {k: v}# g\nc: it's#1\n`;
  const { value: document } = read(text);
  expect(texts(document.located([]))).toEqual(
    texts(read(`a: [1, x, 2]\nb: [y, {k: v}]\nc: it's#1\n`).value.located([])),
  );
  expect(document.place(['b', 0])).toMatchObject({ line: 4, column: 5, endColumn: 8 });
  expect(document.place(['c'])).toMatchObject({ line: 6, column: 1 });
  expect(read('a: "Fix "#12" again"\n').error).toMatchObject([{ rule: 'yaml/syntax', place: { line: 1 } }]);
});

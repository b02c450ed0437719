import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { UsageError } from '../../src/core/failures.ts';
import { matchesPattern } from '../../src/core/wildcards.ts';
import { splitWords } from '../../src/entry/matrix-command.ts';
import { selectRows } from '../../src/matrix/select.ts';
import { planChange } from '../../src/plan/build.ts';
import { policyOf } from '../../src/plan/policy.ts';
import { Project } from '../../src/project/project.ts';
import { RecipeFile } from '../../src/project/recipes/recipe-file.ts';
import { presetSettings } from '../../src/project/settings/read.ts';
import {
  CHANGELOG,
  configWith,
  MASTER,
  memoryTree,
  role,
  RUNNERS,
  SMALL_PROJECT,
  toYaml,
} from '../support/projects.ts';

const settings = presetSettings('default');
const treeOf = (files) => memoryTree({ [RUNNERS]: SMALL_PROJECT[RUNNERS], ...files });
const projectOf = (files, other?) => new Project(treeOf(files), settings, { other: other && treeOf(other) });
const rowsOf = (configs, selection) =>
  selectRows(projectOf({ [MASTER]: toYaml(configs) }), selection).rows.map(({ row }) => row);

const conc = fc.integer({ min: 1, max: 1_000_000 });
const bounds = fc.tuple(conc, conc).map((pair) => pair.sort((a, b) => a - b));
const concurrencies = fc.oneof(
  fc
    .uniqueArray(fc.integer({ min: 1, max: 64 }), { minLength: 1, maxLength: 4 })
    .map((list) => ({ 'conc-list': list })),
  fc
    .tuple(fc.integer({ min: 1, max: 16 }), fc.integer({ min: 16, max: 100 }))
    .map(([start, end]) => ({ 'conc-start': start, 'conc-end': end })),
);
const config = fc
  .tuple(
    fc.constantFrom('agentic', [8192, 1024], [1024, 1024]),
    fc.boolean(),
    fc.array(fc.tuple(fc.constantFrom(1, 2, 8), concurrencies), { minLength: 1, maxLength: 3 }),
  )
  .map(([scenario, multiNode, entries]) => {
    const shape = (tp) => (multiNode ? { prefill: role({ tp }), decode: role() } : { tp });
    return configWith(
      scenario,
      entries.map(([tp, values]) => ({
        ...shape(tp),
        ...values,
        ...(scenario === 'agentic' && { 'kv-offloading': 'none' }),
      })),
    );
  });
const configs = fc
  .array(config, { minLength: 1, maxLength: 3 })
  .map((list) => Object.fromEntries(list.map((each, index) => [`c${index}`, each])));

test('a range starts on its start, multiplies by the step, and ends on its end', () => {
  fc.assert(
    fc.property(bounds, fc.integer({ min: 2, max: 9 }), ([start, end], stepSize) => {
      const values = rowsOf(
        { a: configWith([1, 1], [{ tp: 1, 'conc-start': start, 'conc-end': end }]) },
        { stepSize },
      ).map((row) => row.conc);
      expect([values[0], values.at(-1)]).toEqual([start, end]);
      values.slice(1).forEach((value, index) => expect(value).toBe(Math.min(end, values[index] * stepSize)));
      expect(new Set(values).size).toBe(values.length);
    }),
  );
});

test('no row is outside --min-conc and --max-conc', () => {
  fc.assert(
    fc.property(configs, fc.integer({ min: 1, max: 50 }), fc.nat(50), (all, minConc, width) => {
      const values = rowsOf(all, { minConc, maxConc: minConc + width }).flatMap((row) => row.conc);
      expect(values.filter((value) => value < minConc || value > minConc + width)).toEqual([]);
    }),
  );
});

test('trimming keeps every topology once, at its lowest concurrency, and loses no pick', () => {
  const topology = (row) => JSON.stringify([row.isl, row.tp, row.prefill?.tp]);
  fc.assert(
    fc.property(configs, (all) => {
      const [full, trimmed] = [rowsOf(all, {}), rowsOf(all, { trimConc: true })];
      expect(trimmed.map(topology).sort()).toEqual([...new Set(full.map(topology))].sort());
      for (const row of trimmed) {
        const group = full.filter((other) => topology(other) === topology(row));
        expect([row.conc].flat()).toEqual([Math.min(...group.flatMap((other) => other.conc))]);
        expect(row['run-eval']).toBe(group.some((other) => other['run-eval']));
      }
    }),
  );
});

test('a plan does not depend on formatting', () => {
  const style = fc.record({
    indent: fc.integer({ min: 2, max: 6 }),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('block', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
    sortMapEntries: fc.boolean(),
    lineBreak: fc.constantFrom('\n', '\r\n', '  \n\n', ' # note\n'),
    prefix: fc.constantFrom('', '\ufeff', '---\n', '# Header\n'),
  });
  const old = { 'config-keys': ['gone'], description: ['Old.'], 'pr-link': 'XXX' };
  const planOf = (all, { lineBreak = '\n', prefix = '', ...options }) => {
    const write = (value) => prefix + toYaml(value, { lineWidth: 0, ...options }).replaceAll('\n', lineBreak);
    const before = { [MASTER]: toYaml(all), [CHANGELOG]: toYaml([old]) };
    const after = {
      [MASTER]: write(all),
      [CHANGELOG]: write([old, { ...old, 'config-keys': ['c?'], description: ['New.'] }]),
    };
    const [base, head] = [projectOf(before, after), projectOf(after, before)];
    return planChange({ base, head, baseCommit: 'a'.repeat(40), headCommit: null }, policyOf([], settings));
  };
  fc.assert(
    fc.property(configs, style, (all, formatting) => {
      const plan = planOf(all, {});
      expect(plan.jobs.length).toBeGreaterThan(0);
      expect(planOf(all, formatting)).toEqual(plan);
    }),
  );
});

test('patterns match as their regular expressions do', () => {
  const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  fc.assert(
    fc.property(text(['a', 'b', '.', '*', '?']), text(['a', 'b', '.']), (pattern, name) => {
      const expression = pattern.replaceAll('.', '\\.').replaceAll('?', '.').replaceAll('*', '.*');
      expect(matchesPattern(pattern, name)).toBe(new RegExp(`^${expression}$`).test(name));
    }),
    { numRuns: 2000 },
  );
});

test('a selector gives a recipe exactly when the bundle lists it', () => {
  const text = 'base: { a: 1, b: [1] }\noverride_x: { a: null }\nzip_override_y: { a: [2, 3], b: [[4]] }\nother: {}\n';
  const bundle = RecipeFile.read('r.yaml', Buffer.from(text)).value;
  const contents = {
    base: { a: 1, b: [1] },
    override_x: { b: [1] },
    'zip_override_y[0]': { a: 2, b: [4] },
    'zip_override_y[1]': { a: 3, b: [4] },
  };
  const piece = fc.constantFrom(
    'base',
    'override_x',
    'zip_override_y',
    'other',
    '__proto__',
    '[0]',
    '[1]',
    '[2]',
    '[-1]',
    '[',
    ':',
    '',
  );
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 2 }), (selector) => {
      expect(bundle.select(selector)?.content).toEqual(
        Object.hasOwn(contents, selector) ? contents[selector] : undefined,
      );
    }),
    { numRuns: 1000 },
  );
});

test('the command splitter gives quoted words back, and answers any text with words or a usage error', () => {
  const word = fc.string({
    unit: fc.constantFrom('a', ' ', '"', "'", '$', '*', ';', '#', '\\', '(', '{', '\n', '中'),
    minLength: 1,
  });
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(words.map((each) => `'${each.replaceAll("'", `'\\''`)}'`).join(' '))).toEqual(words);
    }),
    { numRuns: 1000 },
  );
  fc.assert(
    fc.property(word, (text) => {
      try {
        expect(splitWords(text).every((each) => typeof each === 'string')).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
    { numRuns: 1000 },
  );
});

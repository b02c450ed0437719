import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parse } from 'yaml';
import { readChange } from '../../src/changelog/change.ts';
import { appendEntry, replacePlaceholders } from '../../src/changelog/edit.ts';
import { mergeChangelogs } from '../../src/changelog/merge.ts';
import { tidyFix } from '../../src/changelog/tidy.ts';
import { Document } from '../../src/yaml/document.ts';
import { applyEdits } from '../../src/yaml/edit.ts';
import { toYaml } from '../support/projects.ts';

const awkward = fc.constantFrom(
  'a',
  ' ',
  ': ',
  ' #',
  '- ',
  '"',
  "'",
  '\\',
  '\n',
  '\t',
  '中',
  '😀',
  '<<<<<<< x',
  '*',
  'no',
  '\u00a0',
  '\u0085',
  '\u2028',
);
const anyText = fc.string({ unit: awkward, minLength: 1, maxLength: 6 });
const handText = fc.string({ unit: fc.constantFrom('a', ': ', ' #', '- ', '"', '中'), maxLength: 4 });

/** Entries that differ in all three fields, so that none is another one altered. */
const entries = (side, text = handText) =>
  fc.array(text, { maxLength: 3 }).map((list) =>
    list.map((words, index) => ({
      'config-keys': [`${side}-${index}`],
      description: [`${side}${index}${words}`],
      'pr-link': side === 'old' ? `https://github.com/a/b/pull/${index + 1}` : 'XXX',
    })),
  );

const style = fc.record({
  indent: fc.constantFrom('', '  '),
  gap: fc.constantFrom('', '\n', '  \n\n', '\n# Note\n'),
  header: fc.constantFrom('', '# Header\n', '---\n'),
  lineBreak: fc.constantFrom('\n', '\r\n'),
  finalBreak: fc.boolean(),
  indentSeq: fc.boolean(),
});

function written(list, { indent, gap, header, lineBreak, finalBreak, indentSeq }) {
  const text =
    header + list.map((entry) => toYaml([entry], { indentSeq, lineWidth: 0 }).replace(/^(?=.)/gm, indent)).join(gap);
  return (finalBreak ? text : text.trimEnd()).replaceAll('\n', lineBreak);
}

const documentOf = (text) => Document.read('perf-changelog.yaml', Buffer.from(text)).value;
const textOf = (bytes) => Buffer.from(bytes).toString();

/** Read by another parser than the one that the edits rely on. */
const entriesIn = (text) => parse(text) ?? [];

test('appending keeps every byte and adds exactly the entry', () => {
  fc.assert(
    fc.property(
      entries('old'),
      style,
      fc.array(anyText, { minLength: 1, maxLength: 3 }),
      (old, formatting, description) => {
        const entry = { 'config-keys': ['*', 'no'], description, 'pr-link': 'XXX' };
        const before = written(old, formatting);
        const after = textOf(appendEntry(documentOf(before), entry));
        expect(after.startsWith(before)).toBe(true);
        expect(entriesIn(after)).toEqual([...old, entry]);
      },
    ),
    { numRuns: 300 },
  );
});

test('linking changes the added links and nothing else', () => {
  fc.assert(
    fc.property(entries('old'), entries('new'), style, (old, added, formatting) => {
      fc.pre(added.length > 0);
      const head = written([...old, ...added], formatting);
      const change = readChange('', documentOf(written(old, formatting)), documentOf(head)).value;
      const link = 'https://github.com/a/b/pull/99';
      expect(textOf(replacePlaceholders(change, link, {}).bytes)).toBe(head.replaceAll('XXX', link));
    }),
  );
});

test("resolving gives the target's bytes, then the branch's entries, however the branch wrote and placed them", () => {
  fc.assert(
    fc.property(
      entries('old'),
      entries('target'),
      entries('branch'),
      style,
      style,
      fc.boolean(),
      (old, onTarget, onBranch, ours, theirs, atTop) => {
        const target = written([...old, ...onTarget], ours);
        const branch = written(atTop ? [...onBranch, ...old] : [...old, ...onBranch], theirs);
        const sides = {
          ancestor: documentOf(written(old, ours)),
          target: documentOf(target),
          branch: documentOf(branch),
        };
        const merged = textOf(mergeChangelogs(sides).bytes);
        // The branch's comments are kept where they are, which may be among the target's entries.
        const comments = (branch.match(/^# \w+/gm) ?? []).filter((comment) => !target.includes(comment));
        if (comments.length === 0) expect(merged.slice(0, target.length)).toBe(target);
        expect(comments.filter((comment) => !merged.includes(comment))).toEqual([]);
        expect(entriesIn(merged)).toEqual([...old, ...onTarget, ...onBranch]);
      },
    ),
    { numRuns: 300 },
  );
});

test('tidying moves the added entries to the end, and loses none', () => {
  fc.assert(
    fc.property(entries('old'), entries('new'), style, style, (old, added, before, after) => {
      fc.pre(old.length > 0 && added.length > 0);
      const head = written([...added, ...old], after);
      const fix = tidyFix(readChange('', documentOf(written(old, before)), documentOf(head)).value);
      expect(entriesIn(applyEdits(head, fix.edits))).toEqual([...old, ...added]);
    }),
    { numRuns: 300 },
  );
});

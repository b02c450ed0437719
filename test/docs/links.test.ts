import { expect, test } from '@jest/globals';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/repo.ts';
import { elements, filesIn, read, tableRows } from './pages.ts';

const MANUAL = filesIn('docs', '.md');
const SOURCE = filesIn('src', '.ts', { recursive: true }).map(read).join('\n');

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  elements(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves(link, from) {
  const [target, anchor] = link.split('#');
  const file = target ? path.join(path.dirname(from), target) : from;
  return existsSync(path.join(ROOT, file)) && (anchor === undefined || anchorsOf(file).includes(anchor));
}

const linksOf = (page) => [...elements(page, 'link'), ...elements(page, 'image')].map(({ href }) => href);

test.each([...filesIn('.', '.md'), ...MANUAL])('the links and anchors of %s resolve', (page) => {
  expect(linksOf(page).filter((link) => !/^https?:/.test(link) && !resolves(link, page))).toEqual([]);
});

test('the README links to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(MANUAL));
});

test('the pages that the source names exist', () => {
  const named = SOURCE.match(/(?<![\w/])docs\/[\w-]+\.md(#[\w-]+)?/g) ?? [];
  expect(named.filter((link) => !resolves(link, 'README.md'))).toEqual([]);
});

test('the messages in docs/troubleshooting.md are in the source', () => {
  const quoted = tableRows('docs/troubleshooting.md', 'Message').flatMap(([cell]) => cell.match(/`[^`]+`/g));
  const parts = quoted.flatMap((message) => message.slice(1, -1).split('…'));
  expect(parts.filter((part) => !SOURCE.includes(part))).toEqual([]);
});

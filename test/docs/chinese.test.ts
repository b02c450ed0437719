import { expect, test } from '@jest/globals';
import { elements, filesIn, read, tableRows } from './pages.ts';

const PAGES = ['README.zh-CN.md', 'docs/first-sweep.zh-CN.md'];
const LINES = [...filesIn('src', '.ts', { recursive: true }), ...PAGES]
  .flatMap((file) =>
    read(file)
      .split('\n')
      .map((line) => `${file}: ${line.trim()}`),
  )
  .filter((line) => /\p{Script=Han}/u.test(line));

test.each(tableRows('docs/glossary.md', 'English'))('%s is %s, and never %s', (_, term, others) => {
  expect(LINES.filter((line) => others.split('、').some((other) => line.includes(other)))).toEqual([]);
  expect(LINES.some((line) => line.includes(term))).toBe(true);
});

test('the Chinese tutorial has the commands and files of the English one', () => {
  const blocks = (page) => elements(page, 'code').map(({ text }) => text);
  expect(blocks('docs/first-sweep.zh-CN.md')).toEqual(blocks('docs/first-sweep.md'));
});

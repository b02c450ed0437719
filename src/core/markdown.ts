import { markdownTable } from 'markdown-table';
import type { Bilingual, Language } from './diagnostic.ts';

const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export const oneLine = (text: string): string =>
  text.replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space)).replace(CONTROL, ' ');

/** Untrusted text as one line of Markdown that renders as typed: no markup, HTML, link, mention or workflow command. */
export function escapeMarkdown(text: string): string {
  return (
    oneLine(text)
      .replace(/[\\`*_[\]|~$#!]/g, '\\$&')
      .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;')
      .replace(/^(\s*\d*)([-+.)=])(?=\s|$|[-=])/, '$1\\$2')
      // GitHub finds mentions, references and links after it has undone escapes; only an invisible character stops it.
      .replace(/@|#(?=\d)|:(?=:|\/\/|[\w+-]+:)|\bwww(?=\.)/g, '$&&#8203;')
  );
}

const longestRun = (text: string): number =>
  Array.from(text.matchAll(/`+/g)).reduce((most, [run]) => Math.max(most, run.length), 0);

/** Untrusted text as a code span. */
export function code(text: string): string {
  const line = oneLine(text) || ' ';
  const ticks = '`'.repeat(longestRun(line) + 1);
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

/** Untrusted lines as a code block that nothing in them can close. */
export function codeBlock(text: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  const lines = text.trimEnd().split(/\r\n?|\n/);
  return [fence + language, ...lines.map((line) => line.replace(CONTROL, ' ')), fence].join('\n');
}

/** One of our messages, whose backticks mark code spans and whose parts may come from a user's file. */
export function markdownMessage(text: string): string {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? code(part) : escapeMarkdown(part)))
    .join('');
}

/** Cells are Markdown already. `align` has `l` or `r` for each column. */
export function table(rows: string[][], align = ''): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\\?\|/g, '\\|')));
  return markdownTable(cells, { align: align.split(''), alignDelimiters: false });
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Markdown that shows only its title until it is opened. */
export const folded = (title: string, ...parts: string[]): string =>
  paragraphs(`<details><summary>${title}</summary>`, ...parts, '</details>');

/** One language first, and the other folded below it. */
export const bilingualMarkdown = ({ en, zh }: Bilingual, first: Language = 'en'): string =>
  first === 'en' ? paragraphs(en, folded('中文', zh)) : paragraphs(zh, folded('English', en));

export const shortCommit = (commit: string): string => code(commit.slice(0, 7));

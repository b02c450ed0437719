import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { ROOT } from '../support/repo.ts';

export const read = (file) => readFileSync(path.join(ROOT, file), 'utf8');

export const filesIn = (folder, ending, options = {}) =>
  readdirSync(path.join(ROOT, folder), options)
    .filter((name) => name.endsWith(ending))
    .map((name) => path.join(folder, name));

/** A page's Markdown elements of one type, at any depth. */
export function elements(page, type) {
  const found = [];
  void marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** The rows of the tables that have this column, as the Markdown of their cells. */
export function tableRows(page, column) {
  const rows = elements(page, 'table')
    .filter(({ header }) => header.some(({ text }) => text === column))
    .flatMap((table) => table.rows.map((row) => row.map(({ text }) => text)));
  if (rows.length === 0) throw new Error(`${page} has no table with the column ${column}`);
  return rows;
}

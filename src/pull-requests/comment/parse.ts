import { Lexer, type MarkedToken, type Token } from 'marked';
import type { Bilingual } from '../../core/diagnostic.ts';
import { ownValue } from '../../core/values.ts';

export const SIGN_OFF_PHRASE = 'As a PR reviewer and CODEOWNER';

/** Replaces code and HTML comments, so that a command next to them does not seem to fill the whole line. */
const OMITTED = '\ufffc';
const QUOTING_TAG = /<(\/?)(?:blockquote|pre|code)\b/gi;
const CODE_OR_COMMENT = /\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--.*?(?:-->|$)/gs;

/** What a comment's author says outside quotations, code and HTML comments: the lines, and the state of each box. */
function unquotedContent(body: string): { lines: string[]; boxes: boolean[] } {
  const boxes: boolean[] = [];
  let depth = 0;
  const all = (tokens: Token[]): string => (tokens as MarkedToken[]).map(textOf).join('\n');
  const textOf = (token: MarkedToken): string => {
    if (token.type === 'list') return all(token.items);
    if (token.type === 'list_item') {
      if (token.task && depth === 0) boxes.push(token.checked === true);
      return all(token.tokens);
    }
    if (!['paragraph', 'text', 'heading', 'html'].includes(token.type) || !('text' in token)) return '';
    const lines = token.text.replace(CODE_OR_COMMENT, OMITTED).split('\n');
    const isUnquoted = (line: string): boolean => {
      const before = depth;
      for (const [, closes] of line.matchAll(QUOTING_TAG)) depth = Math.max(0, depth + (closes ? -1 : 1));
      return before + depth === 0;
    };
    return lines.filter(isUnquoted).join('\n');
  };
  try {
    // Only the blocks are read: marked takes minutes over the emphasis in a long line of stars.
    return { lines: all(new Lexer().blockTokens(body.replace(/\r\n?/g, '\n'), [])).split('\n'), boxes };
  } catch (error) {
    // Thousands of nested quotations overflow the stack. Anyone can post them, so they must not stop a run.
    if (error instanceof RangeError) return { lines: [], boxes: [] };
    throw error;
  }
}

/** By command word: the arguments that it takes, and what to say about any other. */
export type CommandSyntax = Record<string, { argument: RegExp; usage: (head: string) => Bilingual }>;

export interface CommandLine {
  word: string;
  argument: string;
  /** Set when the argument is not valid. */
  usage?: (head: string) => Bilingual;
}

const typedLines = (body: string): string[] =>
  body.split(/\r\n?|\n/).flatMap((line) => (/^ {0,3}\//.test(line) ? line.trim() : []));

/** A quick test, which parses no Markdown. */
const mayHaveCommands = (body: string, syntax: CommandSyntax): boolean =>
  typedLines(body).some((line) => Object.keys(syntax).some((word) => line.startsWith(word)));

/** A comment's commands with these words, in order. Each fills a line, both as it was typed and as it is shown. */
export function commandLinesIn(body: string, syntax: CommandSyntax): CommandLine[] {
  if (!mayHaveCommands(body, syntax)) return [];
  const typed = new Set(typedLines(body));
  return unquotedContent(body).lines.flatMap((line) => {
    const [, word = '', rest = ''] = /^(\S+)(.*)$/s.exec(line.trim()) ?? [];
    const [known, argument] = [ownValue(syntax, word), rest.trim()];
    if (!known || !(typed.has(line.trim()) || argument.includes(OMITTED))) return [];
    return known.argument.test(argument)
      ? { word, argument: argument.toLowerCase() }
      : { word, argument: '', usage: known.usage };
  });
}

/** Whether a comment is a sign-off, one whose checklist is not done, or neither. */
export function signOffIn(body: string): 'complete' | 'unfinished' | undefined {
  if (!body.includes(SIGN_OFF_PHRASE)) return undefined;
  const { lines, boxes } = unquotedContent(body);
  if (!lines.some((line) => line.includes(SIGN_OFF_PHRASE))) return undefined;
  return boxes.length > 0 && boxes.every(Boolean) ? 'complete' : 'unfinished';
}

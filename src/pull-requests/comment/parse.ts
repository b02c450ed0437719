import { Lexer, type MarkedToken, type Token } from 'marked';

export const SIGN_OFF_PHRASE = 'As a PR reviewer and CODEOWNER';

export type CommentCommand =
  | { name: 'reuse'; runId: number | undefined }
  | { name: 'sweep'; sha: string }
  | { name: 'malformed'; word: CommandWord };
export type CommandWord = '/reuse-sweep-run' | '/use' | '/sweep';

/** Stands for what is left out of a line, so that the rest does not seem to fill it. */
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
    const isSpoken = (line: string): boolean => {
      const before = depth;
      for (const [, closes] of line.matchAll(QUOTING_TAG)) depth = Math.max(0, depth + (closes ? -1 : 1));
      return before + depth === 0;
    };
    return lines.filter(isSpoken).join('\n');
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

function commandOf(word: CommandWord, argument: string): CommentCommand {
  if (word === '/sweep') {
    // A contributor could make another commit with the same short id.
    if (/^[\da-f]{40}$/i.test(argument)) return { name: 'sweep', sha: argument.toLowerCase() };
  } else if (/^[1-9]\d{0,14}$/.test(argument)) return { name: 'reuse', runId: Number(argument) };
  else if (word === '/reuse-sweep-run' && argument === '') return { name: 'reuse', runId: undefined };
  return { name: 'malformed', word };
}

export const mayHaveCommands = (body: string): boolean => /^ {0,3}\/(reuse-sweep-run|use|sweep)\b/m.test(body);

/** The commands of a comment, in order. Each fills a line, both as it was typed and as it is shown. */
export function commandsIn(body: string): CommentCommand[] {
  if (!mayHaveCommands(body)) return [];
  const typed = new Set(
    body
      .split(/\r\n?|\n/)
      .filter((line) => /^ {0,3}\//.test(line))
      .map((line) => line.trim()),
  );
  return unquotedContent(body).lines.flatMap((line) => {
    const [, word, argument = ''] = /^(\/reuse-sweep-run|\/use|\/sweep)(?:\s(.*))?$/s.exec(line.trim()) ?? [];
    if (word === undefined || !(typed.has(line.trim()) || argument.includes(OMITTED))) return [];
    return commandOf(word as CommandWord, argument.trim());
  });
}

/** Whether a comment is a sign-off, one whose checklist is not done, or neither. */
export function signOffIn(body: string): 'complete' | 'unfinished' | undefined {
  if (!body.includes(SIGN_OFF_PHRASE)) return undefined;
  const { lines, boxes } = unquotedContent(body);
  if (!lines.some((line) => line.includes(SIGN_OFF_PHRASE))) return undefined;
  return boxes.length > 0 && boxes.every(Boolean) ? 'complete' : 'unfinished';
}

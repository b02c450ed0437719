export const SIGN_OFF_PHRASE = 'As a PR reviewer and CODEOWNER';

export type CommentCommand =
  | { name: 'reuse'; runId: number | undefined }
  | { name: 'sweep'; sha: string }
  | { name: 'malformed'; word: CommandWord };
export type CommandWord = '/reuse-sweep-run' | '/use' | '/sweep';

/** Blocks that run to an end mark: HTML comments, and HTML that quotes. */
const HTML_BLOCKS: [opening: RegExp, closing: RegExp][] = [
  [/^\s*<!--/, /-->/],
  ...['pre', 'code', 'blockquote'].map((tag): [RegExp, RegExp] => [
    new RegExp(`^\\s*<${tag}\\b`, 'i'),
    new RegExp(`</${tag}>`, 'i'),
  ]),
];

/** What ends the block that a line opens, if it opens one. */
function closerOf(line: string): RegExp | undefined {
  const fence = /^\s*(?:(?:[-+*]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
  if (fence) return new RegExp(`^\\s*${fence[0]}{${fence.length},}\\s*$`);
  // Markdown lets a quote go on without its `>` until the next empty line.
  if (/^\s*>/.test(line)) return /^\s*$/;
  return HTML_BLOCKS.find(([opening]) => opening.test(line))?.[1];
}

/** The lines in which a comment's author speaks: those outside quotes, code blocks and HTML comments. */
function spokenLines(body: string): string[] {
  let closer: RegExp | undefined;
  return body.split(/\r\n?|\n/).filter((line) => {
    const open = closer;
    closer ??= closerOf(line);
    if (!closer) return true;
    // A fence looks like its own end.
    if (closer.test(line) && (open || line.includes('<'))) closer = undefined;
    return false;
  });
}

function commandOf(word: CommandWord, argument: string): CommentCommand {
  if (word === '/sweep') {
    // A contributor could make another commit with the same short id.
    if (/^[\da-f]{40}$/i.test(argument)) return { name: 'sweep', sha: argument.toLowerCase() };
  } else if (/^[1-9]\d{0,14}$/.test(argument)) return { name: 'reuse', runId: Number(argument) };
  else if (word === '/reuse-sweep-run' && argument === '') return { name: 'reuse', runId: undefined };
  return { name: 'malformed', word };
}

/** The commands of a comment, in order. Each fills a line; four spaces before it would make it code. */
export function commandsIn(body: string): CommentCommand[] {
  return spokenLines(body).flatMap((line) => {
    const [, word, argument = ''] = /^ {0,3}(\/reuse-sweep-run|\/use|\/sweep)(?:\s(.*))?$/s.exec(line) ?? [];
    return word === undefined ? [] : commandOf(word as CommandWord, argument.trim());
  });
}

/** Whether a comment is a sign-off, one whose checklist is not done, or neither. */
export function signOffIn(body: string): 'complete' | 'unfinished' | undefined {
  const lines = spokenLines(body);
  const says = (line: string): boolean =>
    !/^( {4}|\t)/.test(line) && line.replace(/`[^`]*`/g, '').includes(SIGN_OFF_PHRASE);
  if (!lines.some(says)) return undefined;
  const boxes = lines.flatMap((line) => /^\s*(?:[-+*]|\d+[.)]) +\[([ xX])\]/.exec(line)?.[1] ?? []);
  return boxes.length > 0 && !boxes.includes(' ') ? 'complete' : 'unfinished';
}

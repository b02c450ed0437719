import { codeFrameColumns } from '@babel/code-frame';
import { styleText } from 'node:util';
import type { Diagnostic, Language, Place } from '../../core/diagnostic.ts';
import { sanitizeForTerminal } from '../../core/terminal.ts';

const COLOURS = { error: 'red', warning: 'yellow', notice: 'cyan' } as const;
const WORDS = {
  en: { see: 'see', hint: 'hint', fix: '`sweepgate check --fix` corrects this' },
  zh: { see: '参见', hint: '提示', fix: '可用 `sweepgate check --fix` 自动修正' },
};
const WIDEST_FRAME = 200;

export interface FrameStyle {
  language?: Language;
  colour?: boolean;
}

function frame({ line, column, endColumn, source }: Place): string[] {
  if (source === '') return [];
  const cut = column > WIDEST_FRAME ? column - WIDEST_FRAME / 2 : 0;
  const text = sanitizeForTerminal(source.slice(cut, cut + WIDEST_FRAME));
  const [start, end] = [column - cut, Math.min(endColumn - cut, text.length + 1)];
  const location = { start: { line, column: start }, end: { line, column: Math.max(start + 1, end) } };
  const options = { startLine: line, linesAbove: 0, linesBelow: 0 };
  const drawn = codeFrameColumns(text, location, options);
  return drawn.split('\n').map((each) => `   ${each.slice(1)}`);
}

/** A finding for a terminal: what is wrong, the line with its place underlined, and what to do. */
export function codeFrame(diagnostic: Diagnostic, { language = 'en', colour = false }: FrameStyle = {}): string {
  const { severity, rule, message, place, related = [], hint, fix } = diagnostic;
  const words = WORDS[language];
  const title = `${severity}[${rule}]`;
  const heading = colour ? styleText('bold', styleText(COLOURS[severity], title)) : title;
  const body = [
    message[language],
    `  --> ${place.file}:${place.line}:${place.column}`,
    ...frame(place),
    ...related.map(({ file, line }) => `  ${words.see} ${file}:${line}`),
    ...(hint ? [`  ${words.hint}: ${hint[language]}`] : []),
    ...(fix ? [`  ${words.fix}`] : []),
  ];
  return `${heading}: ${sanitizeForTerminal(body.join('\n'))}`;
}

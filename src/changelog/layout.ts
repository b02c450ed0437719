import type { Document } from '../yaml/document.ts';

/** A changelog's text, cut between its entries. Joined again, the parts are the text. */
export interface Layout {
  header: string;
  /** One block for each entry: the comment lines directly above it, the entry, and the lines up to the next. */
  blocks: string[];
  /** The whitespace before each entry's dash. */
  indent: string;
}

/** Undefined for a list in brackets, or anything else that is not one entry after another. */
export function layoutOf(document: Document | undefined): Layout | undefined {
  if (!document?.kind) return { header: document?.source.text ?? '', blocks: [], indent: '' };
  const { source, start: first, blocks: items } = document;
  const { text } = source;
  if (document.kind !== 'list') return undefined;
  if (items.size === 0) return { header: text.replace(/^ *\[\s*\][ \t]*(\r?\n)?/m, ''), blocks: [], indent: '' };
  const indent = text.slice(source.lineStart(first), first);
  if (text[first] !== '-' || /\S/.test(indent)) return undefined;

  const dashes = Array.from(text.matchAll(new RegExp(`^${indent}-(?=\\s|$)`, 'gm')), (dash) => dash.index);
  if (dashes.length !== items.size) return undefined;
  const starts = dashes.map((dash, index) => {
    let start = dash;
    while (start > 0 && text.startsWith(`${indent}#`, source.lineStart(start - 1))) start = source.lineStart(start - 1);
    // Comments that open the file are about the file.
    return index === 0 && start === 0 ? dash : start;
  });
  return {
    header: text.slice(0, starts[0]),
    blocks: starts.map((start, index) => text.slice(start, starts[index + 1])),
    indent,
  };
}

export const lineBreakOf = (text: string): string => (/^[^\n]*\r\n/.test(text) ? '\r\n' : '\n');

/** A block with the indentation and the line breaks of another file. */
export function restyled(block: string, from: string, to: string, lineBreak: string): string {
  const lines = block
    .split(/\r?\n/)
    .map((line) => (line !== '' && line.startsWith(from) ? to + line.slice(from.length) : line));
  return lines.join(lineBreak);
}

/** Puts blocks after a text, each after an empty line. The text stays as it is, to the last byte. */
export function withBlocks(text: string, blocks: string[], lineBreak: string): string {
  return blocks.reduce((before, block) => {
    const tail = /\s*$/.exec(before.slice(-200))?.[0] ?? '';
    const wanted = before === '' ? 0 : 2 - (tail.split('\n').length - 1);
    const gap = lineBreak.repeat(Math.max(wanted, before === '' || before.endsWith('\n') ? 0 : 1));
    const end = block.indexOf('\n', block.trimEnd().length);
    return before + gap + (end < 0 ? block + lineBreak : block.slice(0, end + 1));
  }, text);
}

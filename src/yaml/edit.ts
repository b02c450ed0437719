import type { Edit, Fix } from '../core/diagnostic.ts';
import { encode } from '../core/encoding.ts';
import type { Document } from './document.ts';
import { scalarsIn, type Path } from './nodes.ts';
import { valueOf } from './scalars.ts';

/** Applies edits that do not overlap. Every other character stays. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copied) throw new Error('edits overlap');
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

const SAFE_UNQUOTED = /^\w([\w./@#+:=-]*\w)?$/;

/** Sets the scalar at `path` to `text`, in the quotes that it has, or in double quotes where it needs some. */
export function replaceScalar(document: Document, path: Path, text: string): Edit | undefined {
  const node = document.located(path);
  if (node?.kind !== 'scalar' || node.start === node.end) return undefined;
  const [start, end] = document.span(node);
  if (start === node.start && !node.plain) return undefined;
  if (document.source.text[start] === "'") return { start, end, text: `'${text.replaceAll("'", "''")}'` };
  const bare = node.plain && SAFE_UNQUOTED.test(text) && valueOf({ ...node, text }) === text;
  return { start, end, text: bare ? text : JSON.stringify(text) };
}

/** Quotes a list item to the end of its line, so that a `: ` or ` #` in it stays text. Only for items on one line. */
export function quotingFix(document: Document, path: Path): Fix | undefined {
  const { source } = document;
  const node = document.located(path);
  if (!node || !/^ *- +$/.test(source.text.slice(source.lineStart(node.start), node.start))) return undefined;
  const line = source.text.slice(node.start, source.lineEnd(node.start)).trimEnd();
  const end = node.start + line.length;
  if (/^[[{'"]/.test(line) || scalarsIn(node).some((scalar) => scalar.end > end)) return undefined;
  return { description: 'Quote the text', edits: [{ start: node.start, end, text: JSON.stringify(line) }] };
}

/** A file's bytes with these edits, in the encoding that it had. */
export const editedBytes = ({ source, encoding }: Document, edits: readonly Edit[]): Uint8Array =>
  encode(applyEdits(source.text, edits), encoding);

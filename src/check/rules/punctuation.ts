import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Document } from '../../yaml/document.ts';
import type { Path, ScalarNode, YamlNode } from '../../yaml/nodes.ts';
import { describePunctuation, WIDE_PUNCTUATION } from '../../yaml/punctuation.ts';

/** The fields that hold text for people. */
const PROSE = new Set(['description', 'message', 'summary', 'step']);

function scalarsBesideProse(node: YamlNode): ScalarNode[] {
  if (node.kind === 'scalar') return [node];
  if (node.kind === 'list') return node.items.flatMap(scalarsBesideProse);
  return [...node.pairs].flatMap(([name, { key, value }]) =>
    PROSE.has(name) ? [] : [key, ...scalarsBesideProse(value)],
  );
}

/** In a whole file, or in the value at a path. A comment may have any punctuation. */
export function checkPunctuation(document: Document, at: Path = []): Diagnostic[] {
  const { source } = document;
  const text = document.blocks.get(String(at[0]))?.text ?? source.text;
  const node = WIDE_PUNCTUATION.test(text) ? document.located(at) : undefined;
  return (node ? scalarsBesideProse(node) : []).flatMap(({ start, end }) => {
    const written = source.text.slice(start, end);
    const offset = written.search(WIDE_PUNCTUATION);
    if (offset < 0) return [];
    const { name, hint } = describePunctuation(written.charAt(offset));
    const message = {
      en: `YAML and shells do not read ${name.en} as punctuation, so it becomes part of the value`,
      zh: `YAML 和 shell 都不把${name.zh}当作标点，它会成为值的一部分`,
    };
    const place = source.place(start + offset, start + offset + 1);
    return finding('yaml/punctuation', place, message, { hint, subject: written });
  });
}

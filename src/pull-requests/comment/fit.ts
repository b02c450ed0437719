import { InputError } from '../../core/failures.ts';
import { shortened } from '../../core/wording.ts';
import { bodyOf, LARGEST_DATA } from './body.ts';
import type { Section, Sections } from './sections.schema.ts';

const LONGEST_COMMENT = 65_536;
/** Of each language of a section, this much is always kept. */
const SHORTEST_TEXT = 1000;

/** The first lines of some Markdown, with any code block and `<details>` closed that the cut left open. */
function leading(markdown: string, length: number): string {
  if (markdown.length <= length) return markdown;
  const start = markdown.slice(0, length + 1);
  const lines = start.split('\n').slice(0, -1);
  let fence: string | undefined;
  let fenceLine = 0;
  let folds = 0;
  for (const [index, line] of lines.entries()) {
    const ticks = /^\s*(`{3,})[^`]*$/.exec(line)?.[1];
    if (fence !== undefined) fence = line.trim() === ticks && ticks.length >= fence.length ? undefined : fence;
    else if (ticks !== undefined) [fence, fenceLine] = [ticks, index];
    else if (line.startsWith('<details')) folds += line.endsWith('</details>') ? 0 : 1;
    else if (line.startsWith('</details>')) folds = Math.max(0, folds - 1);
  }
  // Half a chart would show as an error.
  const inChart = fence !== undefined && lines[fenceLine]?.endsWith('mermaid');
  const kept = inChart ? lines.slice(0, fenceLine) : [...lines, fence ?? ''];
  return kept.join('\n').trimEnd() + '\n\n</details>'.repeat(folds);
}

function withTables(section: Section, length: number): Section {
  const all = section.tables ?? [];
  const tables = all.map((table) => leading(table, length));
  if (tables.every((table, index) => table === all[index])) return section;
  // A table needs its two lines of heading and a row.
  const kept = tables.filter((table, index) => table === all[index] || table.split('\n').length > 2);
  return { ...section, tables: kept, shortened: true };
}

function withText(section: Section, length: number): Section {
  const cut = (text: string): string => leading(text, length) || shortened(text, length);
  const [en, zh] = [cut(section.en), cut(section.zh)];
  return { ...withTables(section, 0), ...(en === section.en && zh === section.zh ? {} : { en, zh, shortened: true }) };
}

function fitting(sections: Sections): string | undefined {
  if (Buffer.byteLength(JSON.stringify({ sections })) > LARGEST_DATA) return undefined;
  const body = bodyOf(sections);
  return body.length <= LONGEST_COMMENT ? body : undefined;
}

/** The body at the greatest length for which `cut` makes it fit. All parts get the same limit, so short ones stay whole. */
function longestFitting(sections: Sections, cut: typeof withTables, least: number): string | undefined {
  const at = (length: number): string | undefined =>
    fitting(Object.fromEntries(Object.entries(sections).map(([name, section]) => [name, cut(section, length)])));
  let best = at(least);
  for (let [low, high] = [least, LONGEST_COMMENT]; best !== undefined && high - low > 100;) {
    const middle = Math.floor((low + high) / 2);
    const body = at(middle);
    if (body === undefined) high = middle;
    else [low, best] = [middle, body];
  }
  return best;
}

/** The comment within GitHub's limit. Tables lose their last rows first; only then does text lose its last lines. */
export function fittedBody(sections: Sections): string {
  const body =
    fitting(sections) ?? longestFitting(sections, withTables, 0) ?? longestFitting(sections, withText, SHORTEST_TEXT);
  if (body === undefined) throw new InputError("the comment's hidden data alone is too large for a GitHub comment");
  return body;
}

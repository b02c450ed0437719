import { deflateSync, inflateSync, strToU8 } from 'fflate';
import {
  COMMENT_VERSION,
  SECTIONS,
  storedValidator,
  type Section,
  type Sections,
} from '#schemas/pull-requests/comment/sections.schema.ts';
import { InputError } from '../../core/failures.ts';
import { parseJson, validated } from '../../core/json.ts';
import { bilingualMarkdown, folded, paragraphs } from '../../core/markdown.ts';
import type { Validator } from '../../core/schema/validator.ts';

/** Matched only at the very start, so that a quoted reply or a log line in the text is not mistaken for it. */
const HEADER = /^<!-- sweepgate:comment v(\d+) (\S*) -->/;
export const LARGEST_DATA = 2 ** 20;
const SHORTENED =
  "_Shortened to fit GitHub's limit; the run's summary has everything. 内容已缩短以符合 GitHub 的长度限制，完整内容见运行摘要。_";

export const hasMarker = (body: string): boolean => HEADER.test(body);

/** The title of the fold that holds a section's tables. */
const FOLD_TITLES: Partial<Record<string, string>> = {
  check: 'Cost 成本明细',
  sweep: 'Results 详细结果',
  targeted: 'Results 详细结果',
  reuse: 'What the run lacks 差异明细',
};

function headingAndText(markdown: string): [heading: string | undefined, text: string] {
  const [, heading, text = markdown] = /^### (.*)\n*([^]*)$/.exec(markdown) ?? [];
  return [heading, text];
}

/** One heading has both languages, so that nobody has to unfold the Chinese to see a verdict. */
function shown(name: string, section: Section, isReuseAsked: boolean): string {
  const [[heading, en], [zhHeading, zh]] = [headingAndText(section.en), headingAndText(section.zh)];
  const { tables = [], shortened } = section;
  const merging = isReuseAsked ? undefined : section.merging;
  const withoutSign = zhHeading?.replace(/^[^\p{L}\p{N}`]+ /u, '');
  return paragraphs(
    heading && `### ${[heading, withoutSign].filter(Boolean).join(' · ')}`,
    zh ? bilingualMarkdown({ en: paragraphs(en, merging?.en), zh: paragraphs(zh, merging?.zh) }) : en,
    tables.length > 0 && folded(FOLD_TITLES[name] ?? 'Details 详情', ...tables),
    shortened && SHORTENED,
  );
}

/** The text is made anew from the hidden data on each write, so nothing that it shows is ever parsed. */
export function bodyOf(sections: Sections): string {
  const hidden = Buffer.from(deflateSync(strToU8(JSON.stringify({ sections })))).toString('base64');
  const text = [...new Set([...SECTIONS, ...Object.keys(sections)])]
    .flatMap((name) => (sections[name]?.en ? { name, section: sections[name] } : []))
    .sort((a, b) => (b.section.news ?? 0) - (a.section.news ?? 0))
    .map(({ name, section }) => shown(name, section, Boolean(sections.reuse?.en)));
  return paragraphs(`<!-- sweepgate:comment v${COMMENT_VERSION} ${hidden} -->`, text.join('\n\n---\n\n'));
}

/** Data that a manual edit has damaged reads as no sections. Each section returns when it is next written. */
export function sectionsOf(body: string): Sections {
  const [, version, hidden = ''] = HEADER.exec(body) ?? [];
  if (Number(version) > COMMENT_VERSION) {
    throw new InputError(
      `the pull request's comment has format version ${version}, but this sweepgate reads up to ${COMMENT_VERSION}; update it`,
    );
  }
  try {
    const bytes = inflateSync(Buffer.from(hidden, 'base64'), { out: new Uint8Array(LARGEST_DATA) });
    return validated('the comment', parseJson('the comment', bytes), storedValidator).sections;
  } catch {
    return {};
  }
}

/** A section's hidden data, if it is valid. */
export function dataOf<T>(section: Section | undefined, validator: Validator<T>): T | undefined {
  return validator.errorsOf(section?.data).length === 0 ? (section?.data as T) : undefined;
}

import type { Bilingual } from '../core/diagnostic.ts';
import { codePointName } from '../core/wording.ts';

/** What a Chinese keyboard or a word processor types in place of ASCII punctuation and the space. */
export const WIDE_PUNCTUATION =
  /[\u2018\u2019\u201c\u201d\u3000-\u3002\u300a-\u3011\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff5e]/;

/** Unicode's own normal form gives the others. */
const MEANT: Record<string, string> = {
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
  '「': '"',
  '」': '"',
  '『': '"',
  '』': '"',
  '、': ',',
  '。': '.',
  '《': '<',
  '》': '>',
  '【': '[',
  '】': ']',
};

const meant = (character: string): string => MEANT[character] ?? character.normalize('NFKC');

/** A text as it would be from an English keyboard. A full-width colon or comma includes the space after it. */
export const withAsciiPunctuation = (text: string): string =>
  text.replace(new RegExp(WIDE_PUNCTUATION, 'g'), (found) => meant(found).replace(/[:,]/, '$& '));

export function describePunctuation(character: string): { name: Bilingual; hint: Bilingual } {
  const [code, ascii] = [codePointName(character), meant(character)];
  if (ascii === ' ') {
    const hint = { en: 'replace it with a plain space', zh: '请改为普通空格' };
    return { name: { en: `a full-width space (${code})`, zh: `全角空格（${code}）` }, hint };
  }
  return {
    name: { en: `\`${character}\` (${code})`, zh: ` \`${character}\`（${code}）` },
    hint: { en: `type \`${ascii}\` with an English keyboard`, zh: `请切换到英文输入法，改为 \`${ascii}\`` },
  };
}

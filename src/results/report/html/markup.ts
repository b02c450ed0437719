import type { Language } from '../../../core/diagnostic.ts';
import { RESULT_WORDS, type ResultWords } from '../messages.ts';
import type { Markup } from '../prose.ts';

export const LANGUAGE_TAGS: Record<Language, string> = { en: 'en', zh: 'zh-Hans' };

/** Escapes untrusted text for an element's content or a quoted attribute. */
export const escaped = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const code = (text: string): string => `<code>${escaped(text)}</code>`;

const list = (items: string[]): string =>
  items.length === 0 ? '' : `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;

export const HTML: Markup = {
  code,
  message: (text) =>
    text
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 === 1 ? code(part) : escaped(part)))
      .join(''),
  strong: (markup) => `<strong>${markup}</strong>`,
  link: (markup, address) => `<a href="${escaped(address)}" rel="noreferrer">${markup}</a>`,
  list: (items) => list(items.map(({ markup, below = [] }) => markup + list(below))),
  paragraph: (markup) => `<p>${markup}</p>`,
};

/** An element for each language, of which the style sheet shows one. */
export function translated(write: (words: ResultWords, language: Language) => string, element = 'span'): string {
  const inLanguage = (language: Language): string =>
    `<${element} lang="${LANGUAGE_TAGS[language]}">${write(RESULT_WORDS[language], language)}</${element}>`;
  return inLanguage('en') + inLanguage('zh');
}

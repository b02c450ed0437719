import type { Bilingual, Language } from './diagnostic.ts';

/** 9472 as `9,472`, to at most one decimal. Intl would do, but loading its locale data takes longer than a check. */
export function formatNumber(value: number): string {
  return String(Math.round(value * 10) / 10).replace(/\B(?=(\d{3})+(?!\d))/g, ',');
}

/** `1 job`, `2 jobs`. */
export function pluralize(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** A no-break space as `U+00A0`. */
export const codePointName = (character: string): string =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

export const inBothLanguages = (write: (language: Language) => string): Bilingual => ({
  en: write('en'),
  zh: write('zh'),
});

/** Joins texts with each language's separator, and skips the absent ones. */
export const joinTexts = (texts: (Bilingual | false | undefined)[], en = '; ', zh = '；'): Bilingual =>
  inBothLanguages((language) => texts.flatMap((text) => (text && text[language]) || []).join({ en, zh }[language]));

export const formatBytes = (bytes: number): string =>
  bytes < 2 ** 30 ? `${formatNumber(bytes / 2 ** 20)} MiB` : `${formatNumber(bytes / 2 ** 30)} GiB`;

/** GPU-hours as they are stored. */
export const roundedHours = (hours: number): number => Number(hours.toFixed(4));

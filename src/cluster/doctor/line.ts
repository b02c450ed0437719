import type { Bilingual, Language } from '../../core/diagnostic.ts';
import { columns } from '../../core/terminal.ts';
import { pluralize } from '../../core/wording.ts';

/** A string is a name, a path or another program's words, which are the same in both languages. */
type LineText = Bilingual | string;

/** One line of `doctor`'s answer. */
export interface DoctorLine<T = LineText> {
  check: string;
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  found: T;
  /** For a warning or a failure. */
  fix?: T;
}

export const ok = (check: string, found: LineText): DoctorLine => ({ check, status: 'ok', found });
export const skipped = (check: string, found: LineText): DoctorLine => ({ check, status: 'skipped', found });
export const warned = (check: string, found: LineText, fix: Bilingual): DoctorLine => ({
  check,
  status: 'warning',
  found,
  fix,
});
export const failed = (check: string, found: LineText, fix: Bilingual): DoctorLine => ({
  check,
  status: 'failed',
  found,
  fix,
});

export const NOT_ON_PATH = { en: 'not on PATH', zh: '不在 PATH 中' };

export const hasFailed = ({ status }: DoctorLine): boolean => status === 'failed';

export function lineIn(language: Language, { found, fix, ...rest }: DoctorLine): DoctorLine<string> {
  const pick = (text: LineText): string => (typeof text === 'string' ? text : text[language]);
  return { ...rest, found: pick(found), fix: fix && pick(fix) };
}

export function doctorText(lines: DoctorLine[], language: Language): string {
  const rows = lines.flatMap((line) => {
    const { status, check, found, fix } = lineIn(language, line);
    const [first = '', ...more] = found.split('\n');
    const advice = fix ? [{ en: `Fix: ${fix}`, zh: `解决方法：${fix}` }[language]] : [];
    return [[status, check, first], ...[...more, ...advice].map((text) => ['', '', text])];
  });
  const failures = lines.filter(hasFailed).length;
  const total =
    failures > 0
      ? { en: `${pluralize(failures, 'check')} failed.`, zh: `${failures} 项检查未通过。` }
      : { en: 'No check failed.', zh: '没有未通过的检查。' };
  return `${columns(rows)}\n\n${total[language]}`;
}

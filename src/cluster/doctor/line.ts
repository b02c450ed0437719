import { columns } from '../../core/terminal.ts';
import { pluralize } from '../../core/wording.ts';

/** One line of `doctor`'s answer. */
export interface DoctorLine {
  check: string;
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  found: string;
  /** For a warning or a failure. */
  fix?: string;
}

export const ok = (check: string, found: string): DoctorLine => ({ check, status: 'ok', found });
export const skipped = (check: string, found: string): DoctorLine => ({ check, status: 'skipped', found });
export const warned = (check: string, found: string, fix: string): DoctorLine => ({
  check,
  status: 'warning',
  found,
  fix,
});
export const failed = (check: string, found: string, fix: string): DoctorLine => ({
  check,
  status: 'failed',
  found,
  fix,
});

export const hasFailed = ({ status }: DoctorLine): boolean => status === 'failed';

export function doctorText(lines: DoctorLine[]): string {
  const rows = lines.flatMap(({ status, check, found, fix }) => {
    const [first = '', ...more] = found.split('\n');
    return [[status, check, first], ...[...more, ...(fix ? [`Fix: ${fix}`] : [])].map((text) => ['', '', text])];
  });
  const failures = lines.filter(hasFailed).length;
  return `${columns(rows)}\n\n${failures > 0 ? pluralize(failures, 'check') : 'No check'} failed.`;
}

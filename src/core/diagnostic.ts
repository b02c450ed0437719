import { RULES, type BuiltInRule, type RuleId, type Severity } from './rules.ts';

/** The same thing said in English and in Simplified Chinese. */
export interface Bilingual {
  en: string;
  zh: string;
}

export type Language = keyof Bilingual;

/** A range within one line. The file is named from the repository root; lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
  /** The column after the range. */
  endColumn: number;
  /** The whole line, for code frames. Empty when the place is the whole file. */
  source: string;
}

/** Replaces the characters from `start` up to `end` of a file's decoded text. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface Fix {
  description: string;
  edits: Edit[];
}

export interface Diagnostic {
  rule: RuleId;
  severity: Severity;
  /** What is wrong, and what it would lead to. */
  message: Bilingual;
  place: Place;
  hint?: Bilingual;
  related?: Place[];
  config?: string;
  /** The recipe reference concerned. With the rule and the config, it identifies a finding across revisions. */
  recipe?: string;
  /** What else identifies it, where a rule can have several findings for one recipe. */
  subject?: string;
  /** Why an error counts only as a warning here. No setting raises it again. */
  downgradeReason?: Bilingual;
  /** A safe correction to the file of `place`. */
  fix?: Fix;
}

type Details = Partial<Omit<Diagnostic, 'rule' | 'message' | 'place'>>;

export function finding(rule: BuiltInRule, place: Place, message: Bilingual, details: Details = {}): Diagnostic {
  return { rule, message, place, ...details, severity: details.severity ?? RULES[rule].severity };
}

export function wholeFile(file: string): Place {
  return { file, line: 1, column: 1, endColumn: 1, source: '' };
}

export function downgraded(diagnostic: Diagnostic, downgradeReason: Bilingual): Diagnostic {
  return { ...diagnostic, severity: isError(diagnostic) ? 'warning' : diagnostic.severity, downgradeReason };
}

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 'error';

/** Drops repeats, which arise when several entries or configs lead to one cause. */
export function distinctFindings(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const identity = ({ rule, place, message, config }: Diagnostic): string =>
    JSON.stringify([rule, place.file, place.line, place.column, message.en, config]);
  return [...new Map(diagnostics.map((diagnostic) => [identity(diagnostic), diagnostic])).values()];
}

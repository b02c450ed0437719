import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Cause } from '../outcome.schema.ts';
import { causeOf } from './causes.ts';
import {
  CHAINED,
  EXCEPTION,
  EXPLAINING_WARNING,
  goesOn,
  HARMLESS,
  IGNORED_EXCEPTION,
  isBelowErrorLevel,
  linesOf,
  NOT_YET,
  PROGRESS,
  SOURCE_CODE,
  STARTED,
  unknownKindOf,
  type UnknownKind,
} from './lines.ts';
import { SIGNATURES } from './signatures.ts';
import type { Rank } from './signatures/signature.ts';

/** A line that reports an error. */
export interface LogError {
  /** The lines of its log. */
  lines: string[];
  at: number;
  text: string;
  /** `site` for a match of `triage.signatures`. */
  kind: Rank | UnknownKind | 'site';
  /** Absent if no signature knows the line. */
  cause?: Cause;
  /** The job went on after it. */
  overcome: boolean;
  /** Some process made progress after it. */
  beforeProgress: boolean;
}

export interface ScannedLog {
  lines: string[];
  findings: LogError[];
  serverStarted: boolean;
}

type Match = Pick<LogError, 'kind' | 'cause'>;
type Matcher = (line: string) => Match | undefined;

/** How many lines after an error a notice of a retry can still be about that error. */
const RETRY_REACH = 3;
/** How many lines the traceback of an ignored exception is taken to have at most. */
const TRACEBACK_REACH = 30;

export const isTransient = ({ cause }: Match): boolean => cause?.class === 'transient';

function siteMatcher({ triage }: Settings): Matcher {
  const signatures = Object.entries(triage.signatures).map(([id, { contains, ...known }]) => ({
    texts: contains.map((text) => text.toLowerCase()),
    cause: { id, ...known, excerpt: '' },
  }));
  return (line) => {
    const found = signatures.find(({ texts }) => texts.some((text) => line.toLowerCase().includes(text)));
    return found && { kind: 'site', cause: found.cause };
  };
}

function builtInMatcher({ triage }: Settings): Matcher {
  const kept = SIGNATURES.filter(({ id }) => !Object.hasOwn(triage.signatures, id));
  const warnings = kept.filter(({ rank }) => rank === 'warning');
  const known = (line: string, signatures = kept): Match | undefined => {
    const found = signatures.find(({ patterns }) => patterns.every((pattern) => pattern.test(line)));
    return found && { kind: found.rank, cause: causeOf(found.id, '') };
  };
  return (line) => {
    if (SOURCE_CODE.test(line)) return undefined;
    if (EXPLAINING_WARNING.test(line)) {
      const match = known(line);
      if (match?.cause?.id === 'gpu-fault') return match;
      return match && !isTransient(match) ? { ...match, kind: 'secondary' } : undefined;
    }
    if (isBelowErrorLevel(line)) return known(line, warnings);
    if (HARMLESS.test(line) || goesOn(line)) return undefined;
    const match = known(line);
    if (match) return match;
    const kind = unknownKindOf(line);
    return kind && { kind };
  };
}

/** Whether the error stands although the server started afterwards. */
function outlastsStart(finding: LogError): boolean {
  const { kind, text } = finding;
  return kind === 'site' ? !isTransient(finding) : kind === 'warning' || (kind === 'decisive' && EXCEPTION.test(text));
}

/** Whether the error stands although something made progress afterwards, as the other ranks do when one has died. */
const outlastsProgress = (finding: LogError): boolean =>
  finding.kind === 'decisive' || finding.kind === 'symptom' || (finding.kind === 'root' && !isTransient(finding));

/** Python prints a chain of exceptions for one error. If one of them is known, the others add nothing. */
function joinChain(chain: LogError[]): void {
  if (!chain.some(({ cause }) => cause)) return;
  for (const finding of chain) if (!finding.cause) finding.kind = 'follow-on';
}

/** Reads one log from top to bottom, and marks the errors that the job got over. */
class LogScanner {
  readonly findings: LogError[] = [];
  serverStarted = false;
  private sinceStart: LogError[] = [];
  private sinceProgress: LogError[] = [];
  private chain: LogError[] = [];
  private chainContinues = false;
  private ignoredUntil = -1;

  constructor(private readonly lines: string[]) {}

  error(at: number, text: string, match: Match): void {
    const finding = { ...match, lines: this.lines, at, text, overcome: false, beforeProgress: false };
    if (EXCEPTION.test(text)) this.exception(finding);
    this.findings.push(finding);
    if (outlastsStart(finding)) return;
    this.sinceStart.push(finding);
    this.sinceProgress.push(finding);
  }

  /** Whether the line is one of Python's remarks on the exception that comes next. */
  remark(at: number, line: string): boolean {
    if (CHAINED.test(line)) this.chainContinues = true;
    else if (IGNORED_EXCEPTION.test(line)) this.ignoredUntil = at + TRACEBACK_REACH;
    else return false;
    return true;
  }

  otherLine(at: number, line: string): void {
    if (STARTED.test(line) && !NOT_YET.test(line)) {
      for (const finding of this.sinceStart.splice(0)) finding.overcome = true;
      this.serverStarted = true;
    } else if (PROGRESS.test(line)) {
      for (const finding of this.sinceProgress.splice(0)) {
        finding.beforeProgress = true;
        finding.overcome ||= !outlastsProgress(finding);
      }
    } else if (this.sinceStart.length > 0 && goesOn(line) && !SOURCE_CODE.test(line)) {
      for (const finding of this.sinceStart.slice(-RETRY_REACH)) finding.overcome ||= at - finding.at <= RETRY_REACH;
    }
  }

  endChain(): void {
    joinChain(this.chain.splice(0));
  }

  private exception(finding: LogError): void {
    if (!this.chainContinues) this.endChain();
    this.chain.push(finding);
    finding.overcome = finding.at <= this.ignoredUntil && finding.kind !== 'site';
    this.chainContinues = false;
    this.ignoredUntil = -1;
  }
}

export function scanLog(text: string, settings: Settings): ScannedLog {
  const site = siteMatcher(settings);
  const builtIn = builtInMatcher(settings);
  const lines = linesOf(text);
  const scanner = new LogScanner(lines);
  for (const [at, line] of lines.entries()) {
    const own = site(line);
    if (!own && scanner.remark(at, line)) continue;
    const match = own ?? builtIn(line);
    if (match) scanner.error(at, line, match);
    else scanner.otherLine(at, line);
  }
  scanner.endChain();
  return { lines, findings: scanner.findings, serverStarted: scanner.serverStarted };
}

import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { oneLine } from '../../core/markdown.ts';
import { ownValue } from '../../core/values.ts';
import { shortened } from '../../core/wording.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Cause } from '../outcome.schema.ts';
import { causeOf, type CauseId } from './causes.ts';
import {
  fatalError,
  firstSymptom,
  firstWarning,
  isKill,
  knownError,
  lesserError,
  overcomeError,
  START_UP_CAUSES,
  unknownError,
} from './decide.ts';
import { isTransient, scanLog, type LogError } from './findings.ts';
import { EXCEPTION, linesOf } from './lines.ts';
import { DECISIVE_STATES, OVERDUE_STATES } from './signatures.ts';

export interface FailureLogs {
  /** The launcher's log. */
  log: string;
  /** The texts of the kept logs, such as the server's. Their order in time against `log` is unknown. */
  otherLogs?: string[];
  /** The job's last state. `TIMEOUT` also serves for a time limit that was not Slurm's, and `SILENT` for a stall. */
  slurmState?: string;
  /** How the job ended, in our words. It is used only where the logs say nothing. */
  reason?: Bilingual | string;
}

const EXCERPT = { width: 300, before: 2, after: 2, tail: 12 };
const LONGEST_QUOTE = 160;

const excerptOf = (lines: string[]): string => lines.map((line) => shortened(line, EXCERPT.width)).join('\n');
const around = ({ lines, at }: LogError): string =>
  excerptOf(lines.slice(Math.max(0, at - EXCERPT.before), at + EXCERPT.after + 1));

function withTail({ lines, at, text }: LogError): string {
  const tailAt = Math.max(0, lines.length - EXCERPT.tail);
  return excerptOf([...(at < tailAt ? [text, '…'] : []), ...lines.slice(tailAt)]);
}

const explained = (finding: LogError | undefined, shown = finding): Cause | undefined =>
  finding?.cause && shown && { ...finding.cause, excerpt: around(shown) };

/** Jobs with the same error share an id, whatever their ranks, times and paths. */
function unknownCause(finding: LogError): Cause {
  const error = finding.text.slice(Math.max(0, finding.text.search(EXCEPTION)));
  const normalized = error.replace(/\S+/g, (word) => (/[\d/]/.test(word) ? '' : word)).replace(/\s/g, '');
  // Backticks mark a code span in a summary, so the log's own must not end it.
  const quote = `\`${shortened(oneLine(error).replaceAll('`', "'").trim(), LONGEST_QUOTE)}\``;
  return {
    ...causeOf('unknown', withTail(finding)),
    id: `unknown-${digestOf(normalized).slice(0, 8)}`,
    summary: { en: `An error with no known cause: ${quote}`, zh: `原因未知的错误：${quote}` },
  };
}

function findingsOf({ log, otherLogs = [] }: FailureLogs, settings: Settings): LogError[] {
  const launcher = scanLog(log, settings);
  const others = otherLogs.flatMap((text) => scanLog(text, settings).findings);
  if (launcher.serverStarted) for (const other of others) other.overcome ||= START_UP_CAUSES.has(other.cause?.id);
  return [...others, ...launcher.findings];
}

/** The errors that can be the cause. A job that ran out of time would do so again, so none of its errors is transient. */
function candidates(findings: LogError[], overdue: boolean): LogError[] {
  const standing = findings.filter(({ overcome }) => !overcome);
  const outOfTime = overdue || standing.some(({ cause }) => cause?.id === 'time-limit');
  return outOfTime ? standing.filter((finding) => !isTransient(finding) && !isKill(finding)) : standing;
}

function knownCause(findings: LogError[], errors: LogError[]): Cause | undefined {
  const known = explained(knownError(errors));
  const symptom = firstSymptom(errors);
  if (known || !symptom) return known;
  const earlier = symptom.cause?.id === 'time-limit' || fatalError(errors) ? undefined : overcomeError(findings);
  return explained(earlier) ?? explained(symptom, unknownError(errors) ?? symptom);
}

/** The end of the launcher's log, or of the first other log if it is empty. */
function tailOf({ log, otherLogs = [] }: FailureLogs, count: number): string | undefined {
  const text = [log, ...otherLogs].find((candidate) => candidate.trim() !== '');
  return text && excerptOf(linesOf(text).slice(-count));
}

function failureIn(findings: LogError[]): Cause | undefined {
  const errors = candidates(findings, false);
  const known = knownCause(findings, errors);
  if (known) return known;
  const error = unknownError(errors) ?? errors.find(isTransient) ?? lesserError(errors);
  return error ? unknownCause(error) : explained(firstWarning(errors));
}

function overdueCause(id: CauseId, findings: LogError[], tail: string): Cause {
  const errors = candidates(findings, true).filter(({ cause }) => cause?.id !== 'time-limit');
  const known = knownCause(findings, errors);
  if (known) return known;
  const fatal = fatalError(errors);
  return fatal ? unknownCause(fatal) : causeOf(id, tail);
}

/** Why a job failed: by its Slurm state, else by the last fatal error in its logs, else by the reason. */
export function triage(evidence: FailureLogs, settings: Settings): Cause {
  const { slurmState = '', reason = '' } = evidence;
  const reasonText = typeof reason === 'string' ? reason : reason.en;
  const tail = (count: number): string => tailOf(evidence, count) ?? excerptOf(linesOf(reasonText).slice(-count));
  const state = /^[A-Z_]*/.exec(slurmState)?.[0] ?? '';
  const decisive = ownValue(DECISIVE_STATES, state);
  if (decisive) return causeOf(decisive, tail(EXCERPT.before + EXCERPT.after));

  const findings = findingsOf(evidence, settings);
  const overdue = ownValue(OVERDUE_STATES, state);
  if (overdue) return overdueCause(overdue, findings, tail(EXCERPT.tail));
  return (
    failureIn(findings) ?? failureIn(scanLog(reasonText, settings).findings) ?? causeOf('unknown', tail(EXCERPT.tail))
  );
}

/** For a launcher that exited 0 without results: the cause, if the logs hold a fatal error. */
export function errorInLogs(evidence: FailureLogs, settings: Settings): Cause | undefined {
  // Such a launcher ran to its end, where it kills its server.
  const findings = findingsOf(evidence, settings).filter((finding) => !isKill(finding));
  const errors = candidates(findings, false);
  const error = unknownError(errors);
  return knownCause(findings, errors) ?? (error && unknownCause(error));
}

import { stripVTControlCharacters } from 'node:util';
import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { ownValue } from '../../core/values.ts';
import { shortened } from '../../core/wording.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Cause } from '../outcome.schema.ts';
import { causeOf } from './causes.ts';
import { DECISIVE_STATES, ROOT_SIGNATURES, SYMPTOM_SIGNATURES, type LogSignature } from './signatures.ts';

export interface Evidence {
  log: string;
  /** The job's last state; `TIMEOUT` also serves for a time limit that was not Slurm's. */
  slurmState?: string;
  /** How the job ended. It is read as the log's last line. */
  reason?: Bilingual | string;
}

const LONGEST_LINE = 2000;
const EXCERPT = { width: 300, before: 2, after: 2, tail: 12 };

const ERROR = /\b\w*(Error|Exception): \S|\b(ERROR|FATAL|CRITICAL)\b|\berror: |Segmentation fault/;
const EXCEPTION = /\b\w+(Error|Exception): \S/;
/** A shell trace, or a message that its program did not treat as fatal. */
const NOT_FATAL = /^\++ |\b(DEBUG|INFO|WARN|WARNING)\b|\bretrying\b/;

interface Match {
  at: number;
  cause: Cause;
}
type Matcher = (line: string) => Cause | undefined;

function linesOf(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trimEnd())
    .filter((line) => line !== '');
}

const excerptOf = (lines: string[]): string => lines.map((line) => shortened(line, EXCERPT.width)).join('\n');
const around = (lines: string[], at: number): string =>
  excerptOf(lines.slice(Math.max(0, at - EXCERPT.before), at + EXCERPT.after + 1));

function builtIn(signatures: LogSignature[], { triage }: Settings): Matcher {
  const kept = signatures.filter(({ id }) => !Object.hasOwn(triage.signatures, id));
  return (line) => {
    const found = kept.find(({ patterns }) => patterns.every((pattern) => pattern.test(line)));
    return found && causeOf(found.id, '');
  };
}

function ofSite({ triage }: Settings): Matcher {
  const signatures = Object.entries(triage.signatures).map(([id, { contains, ...known }]) => ({
    texts: contains.map((text) => text.toLowerCase()),
    cause: { id, ...known, excerpt: '' },
  }));
  return (line) => signatures.find(({ texts }) => texts.some((text) => line.toLowerCase().includes(text)))?.cause;
}

function firstMatch(lines: string[], matcher: Matcher): Match | undefined {
  for (const [at, line] of lines.entries()) {
    const cause = matcher(line);
    if (cause) return { at, cause };
  }
  return undefined;
}

/** The index of the first error, or -1. An exception's own line says more than the traceback that leads to it. */
function firstError(lines: string[]): number {
  const exception = lines.findIndex((line) => EXCEPTION.test(line) && !NOT_FATAL.test(line));
  return exception >= 0 ? exception : lines.findIndex((line) => ERROR.test(line) && !NOT_FATAL.test(line));
}

/** Jobs with the same error share an id, whatever their ranks, times and paths. */
function unknownCause(lines: string[], errorAt: number): Cause {
  const tailAt = Math.max(0, lines.length - EXCERPT.tail);
  const error = lines[errorAt];
  if (error === undefined) return causeOf('unknown', excerptOf(lines.slice(tailAt)));
  const shown = [...(errorAt < tailAt ? [error, '…'] : []), ...lines.slice(tailAt)];
  const normalized = error
    .slice(Math.max(0, error.search(EXCEPTION)))
    .replace(/\S+/g, (word) => (/[\d/]/.test(word) ? '' : word));
  return {
    ...causeOf('unknown', excerptOf(shown)),
    id: `unknown-${digestOf(normalized.replace(/\s/g, '')).slice(0, 8)}`,
  };
}

/** Why a job failed: by its Slurm state, else by the first error in its log that has a signature. */
export function triage({ log, slurmState = '', reason = '' }: Evidence, settings: Settings): Cause {
  const lines = linesOf(`${log}\n${typeof reason === 'string' ? reason : reason.en}`);
  const state = /^[A-Z_]*/.exec(slurmState)?.[0] ?? '';
  const decisive = ownValue(DECISIVE_STATES, state);
  if (decisive) return causeOf(decisive, excerptOf(lines.slice(-EXCERPT.before - EXCERPT.after)));

  const [site, root] = [ofSite(settings), builtIn(ROOT_SIGNATURES, settings)];
  const timedOut = state === 'TIMEOUT' || state === 'DEADLINE';
  const explained = firstMatch(lines, (line) => {
    const cause = site(line) ?? (NOT_FATAL.test(line) ? undefined : root(line));
    // A job that timed out was not ended by a transient error, and a retry would time out again.
    return timedOut && cause?.class === 'transient' ? undefined : cause;
  });
  if (explained) return { ...explained.cause, excerpt: around(lines, explained.at) };

  const errorAt = firstError(lines);
  const symptom = firstMatch(lines, builtIn(SYMPTOM_SIGNATURES, settings));
  if (symptom) {
    const at = errorAt >= 0 ? Math.min(errorAt, symptom.at) : symptom.at;
    return { ...symptom.cause, excerpt: around(lines, at) };
  }
  return timedOut ? causeOf('time-limit', excerptOf(lines.slice(-EXCERPT.tail))) : unknownCause(lines, errorAt);
}

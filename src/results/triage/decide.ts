import { isTransient, type LogError } from './findings.ts';
import { EXCEPTION } from './lines.ts';
import { KILLED } from './signatures/engines.ts';

/** A step that fails within this many lines of an error is taken to fail because of it. */
const STEP_REACH = 10;

/** Causes that keep a server from starting. In a job whose server did start, they hit something that it can do without. */
export const START_UP_CAUSES = new Set<string | undefined>(['port-in-use', 'registry-unavailable', 'gpu-occupied']);

const SLURM_QUERY = /\b(squeue|sacct|sinfo|scontrol): |slurm_load_\w{1,20} error/;

const ofKind = (findings: LogError[], ...kinds: LogError['kind'][]): LogError[] =>
  findings.filter(({ kind }) => kinds.includes(kind));
const lasting = (findings: LogError[]): LogError[] => findings.filter((finding) => !isTransient(finding));

/** The order of two logs in time is unknown, so a line of another log may always have come first. */
const mayPrecede = (a: LogError, b: LogError): boolean => a.lines !== b.lines || a.at < b.at;
const precedes = (a: LogError, b: LogError): boolean => a.lines === b.lines && a.at < b.at;

/** The last one in the first log that has any. The kept logs come first, since they are closer to the failure. */
const last = (findings: LogError[]): LogError | undefined =>
  findings.findLast(({ lines }) => lines === findings[0]?.lines);

/** An unknown error after a known one is taken to follow from it, unless the job made progress in between. */
function lastRoot(errors: LogError[]): LogError | undefined {
  const fatal = fatalError(errors);
  const isReplaced = (root: LogError): boolean => root.beforeProgress && fatal !== undefined && precedes(root, fatal);
  return last(ofKind(lasting(errors), 'root').filter((root) => !isReplaced(root)));
}

/** Whether the other error shows that the job ran on: a failed query stops no server, and one that answers has started. */
function isUnrelated({ cause, text }: LogError, other: LogError): boolean {
  if (SLURM_QUERY.test(text)) return other.kind === 'symptom' || other.kind === 'secondary';
  return START_UP_CAUSES.has(cause?.id) && other.cause?.id === 'request-errors';
}

/** Errors that the engine meets as it runs, to which neither a failed download nor a taken port leads. */
const ENGINE_FAULTS = new Set<string | undefined>(['kernel-crash', 'rdma-failure', 'out-of-memory']);

/** A script's mistake, or an error of TensorRT-LLM. A failed download rarely leads to one. */
const OWN_FAULT = /: (command not found|unbound variable|syntax error|Permission denied)|\[E\] /;

/** Whether the job came as far as an error that the transient one can't have led to. */
function ranOn(found: LogError, other: LogError): boolean {
  const id = found.cause?.id;
  if (id === 'registry-unavailable' && other.cause?.id === 'collective-timeout')
    return other.kind === 'secondary' && precedes(found, other);
  if (id === 'registry-unavailable' && OWN_FAULT.test(other.text)) return precedes(found, other);
  if (id === 'port-in-use') return other.cause?.id === 'kernel-crash';
  return (id === 'registry-unavailable' || id === 'slurm-unreachable') && ENGINE_FAULTS.has(other.cause?.id);
}

/** A transient error is the cause only if nothing else may have ended the job: a useless retry costs GPU-hours. */
function soleTransient(errors: LogError[]): LogError | undefined {
  const transient = errors.filter(isTransient);
  const ofSite = last(ofKind(transient, 'site'));
  if (ofSite) return ofSite;
  // A job that Slurm did not accept has run nothing, so any other error is about the refusal.
  const refusal = transient.find(({ cause }) => cause?.id === 'slurm-busy');
  if (refusal) return refusal;
  if (ofKind(errors, 'fatal').length > 0) return undefined;

  const found = last(ofKind(transient, 'root')) ?? last(ofKind(transient, 'secondary'));
  if (!found) return undefined;
  const isRival = (other: LogError): boolean => {
    if (isUnrelated(found, other) || ranOn(found, other)) return true;
    if (other.kind === 'failed-step') return precedes(found, other) && other.at - found.at > STEP_REACH;
    if (other.kind === 'vague') return found.kind === 'secondary' && other.cause?.id !== 'collective-timeout';
    return other.kind === 'secondary' && (found.kind === 'secondary' || precedes(other, found));
  };
  return lasting(errors).some(isRival) ? undefined : found;
}

/** The first error that others can lead to, unless one that may have led to it is there too. */
function firstIndirect(errors: LogError[]): LogError | undefined {
  const fatal = ofKind(errors, 'fatal');
  const [secondary] = ofKind(lasting(errors), 'secondary');
  const [vague] = ofKind(errors, 'vague');
  if (secondary && !(vague && precedes(vague, secondary)))
    return fatal.some((other) => mayPrecede(other, secondary)) ? undefined : secondary;
  if (!vague || fatal.some((other) => mayPrecede(other, vague))) return undefined;
  // A launcher that has given up kills what it started.
  const gaveUp = isKill(vague) && ofKind(errors, 'symptom', 'failed-step').some((other) => precedes(other, vague));
  return gaveUp ? undefined : vague;
}

export const isKill = ({ kind, text }: LogError): boolean => kind === 'vague' && KILLED.test(text);

/** The known error that ended the job, of those that it did not recover from. */
export function knownError(errors: LogError[]): LogError | undefined {
  const found =
    last(ofKind(lasting(errors), 'site')) ??
    last(ofKind(errors, 'decisive')) ??
    lastRoot(errors) ??
    soleTransient(errors) ??
    firstIndirect(errors);
  const abiWarning = errors.find(({ cause }) => cause?.id === 'rdma-abi');
  return found?.cause?.id === 'rdma-failure' && found.kind !== 'site' ? (abiWarning ?? found) : found;
}

/** An error that ends a process, though no signature knows it. */
export const fatalError = (errors: LogError[]): LogError | undefined => last(ofKind(errors, 'fatal'));

/** The line that says most about a failure without a known cause, of those that show that something did fail. */
export const unknownError = (errors: LogError[]): LogError | undefined =>
  fatalError(errors) ??
  ofKind(errors, 'follow-on').find(({ text }) => EXCEPTION.test(text)) ??
  last(ofKind(errors, 'failed-step'));

export const lesserError = (errors: LogError[]): LogError | undefined =>
  last(ofKind(errors, 'minor')) ?? ofKind(errors, 'follow-on')[0];

export const firstSymptom = (errors: LogError[]): LogError | undefined => ofKind(errors, 'symptom')[0];

export const firstWarning = (errors: LogError[]): LogError | undefined => ofKind(errors, 'warning')[0];

/**
 * The error that explains a symptom although the log went on after it. One log can hold the lines of several servers,
 * of which one starts after another has died.
 */
export const overcomeError = (findings: LogError[]): LogError | undefined =>
  last(
    ofKind(lasting(findings), 'root', 'secondary').filter(
      ({ overcome, text, cause }) => overcome && (EXCEPTION.test(text) || cause?.id === 'kernel-crash'),
    ),
  );

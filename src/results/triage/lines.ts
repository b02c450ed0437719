import { stripVTControlCharacters } from 'node:util';
import { SUBMIT_LIMIT } from './signatures.ts';
import { anyOf } from './signatures/signature.ts';

const LONGEST_LINE = 2000;

export function linesOf(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trimEnd())
    .filter((line) => line !== '');
}

/** A line's level is the first one in it: a word, or the letter of glog, PyTorch or TensorRT-LLM. */
const LEVEL =
  /(?<![\w=])(DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b|([Ww]arning|Error|Exception): |(?:^|[\s[])([IWEF])(?:\d{3,8} | socket|\])|level=(info|warn)/;

export function isBelowErrorLevel(line: string): boolean {
  if (line.includes('error: Warning: ')) return false;
  const level = LEVEL.exec(line)?.slice(1).find(Boolean);
  return level !== undefined && /^[DIW]/i.test(level);
}

/** NCCL and PyTorch give the reason as a warning, and then raise an error that does not repeat it. */
export const EXPLAINING_WARNING = /\bNCCL WARN\b|Warning: CUDA initialization: /;

/** A shell trace, or a traceback's frame or source line. */
export const SOURCE_CODE = /^\++ |\bFile ".{1,300}", line \d|(^| {2})(raise|except) [\w.]{1,80}(\(|:| as |$)/;

/** Errors that jobs print and live with. */
export const HARMLESS = anyOf(
  /out of memory happened|#retracted_reqs|\bnon-?fatal\b|pip's dependency resolver/,
  /^[^:]{0,40}\b(check(ing)?|wait(ing)?) (if|whether|until)\b/,
  /\b(rm|rmdir): (cannot|failed to) remove|\bkill: .{0,40}No such process|No such container|pyxis: epilog/,
);

const RETRY = anyOf(
  /\bretrying\b|\bwill (retry|try again)|\bretry (in \d|\d{1,3}\/\d)|\btrying (again|to resume|(the )?next|another|port|\d)/,
  /\bsleeping (for )?\d.{0,30}\bretry|\b(resuming|reconnecting)\b/,
  /\b(switching to|using|picked) (another |a different |a free )?(mirror|cached|port)\b/,
  /thrown while requesting|\bfall(ing|s)? ?back (to|on)|\b(continuing|ignoring|skipping)\b(?! (eval|the formal))|\binstead\.?$/,
);
const POLLING = /health|waiting for|not ready|\bcleanup\b/i;
const GIVING_UP = /\b(not|after|without) retrying|giving up/i;

/** Whether the program says that it goes on after an error. A launcher that polls a dead server does not count. */
export const goesOn = (line: string): boolean =>
  RETRY.test(line) &&
  !POLLING.test(line) &&
  !GIVING_UP.test(line) &&
  !SUBMIT_LIMIT.test(line) &&
  // An exception's own text may advise to try again.
  !(EXCEPTION.test(line) && !/retrying|thrown while/i.test(line));

/** The server has started, so that no error before this line was fatal. */
export const STARTED = anyOf(
  /Application startup complete|fired up and ready to roll|Uvicorn running on/,
  /\b(server|model|workers?|endpoint) (is |are )?(now )?(ready|healthy|up)(?=$|[.!,]| (on|at|after|in|and) )/,
  /Starting main benchmark run|Serving Benchmark Result/,
);
export const NOT_YET = /\b(wait|waiting|until|before|if|whether|check|checking)\b/i;

/** Some process has got further. It need not be the one that printed an earlier error. */
export const PROGRESS = anyOf(
  /(weights|model) loaded|Load weight end|Loading (model )?weights took|Model loading took|Graph capturing finished/,
  /Capture cuda graph end|Loading safetensors checkpoint shards|\b(Prefill|Decode) batch|Avg prompt throughput/,
  /torch\.compile (takes|took)|Available KV cache memory: \d|KV Cache is allocated|Capturing CUDA graphs|Memory pool end/,
  /(completions|generate) HTTP\/1\.1" 200|\b(listening|serving) on\b|Successful requests: /,
  /\b(download|import|pull|clone|install|retry|attempt \d{1,2})(ed)? (complete|finished|succeeded|done)/,
  /Successfully (installed|downloaded|pulled)|Downloaded newer image|imported docker image|Resolving deltas: 100%/,
  /nfs: server \S{1,100} OK|Connection restored to|Fetching \d{1,5} files: 100%|Exportable Squashfs|Build complete: /,
  /Submitted batch job|Granted job allocation|Step created for|has been allocated resources/,
);

export const EXCEPTION = /\b\w+(Error|Exception)(: \S|$)/;
export const CHAINED = /During handling of the above exception|The above exception was the direct cause/;
export const IGNORED_EXCEPTION = /Exception ignored (in|on)\b/;

/** What other processes print once one has failed. */
const FOLLOW_ON = anyOf(
  /Engine ?core (initialization failed|failed to start|encountered)|EngineDeadError|Engine (process failed|loop has died)/,
  /WorkerProc (initialization failed|failed|hit)|hit an exception|Executor worker returned error|Worker failed with error/,
  /\b(died|is dead|sigquit|unexpectedly)\b|non-?zero exit|exit(ed)? (with )?(exit )?(code|status)/,
  /failed with (error|return) code/,
  /(EOF|BrokenPipe|Connection\w{0,12}|Cancelled|ChildFailed|CalledProcess|Ray\w{0,12}|ActorDied|MaxRetry|Protocol)Error/,
  /(Client\w{1,20}|ServerDisconnected|\bTimeout|DistNetwork|DistStore|DistBackend)Error|RuntimeError: cancelled/,
  /connection (reset|closed|refused)|broken pipe|NCCL error|nccl\w{1,20}Error|communicator was aborted|Event loop is closed/,
  /\b(srun|slurmstepd(-\S{1,60})?): error: |\bpyxis: |Traceback \(most recent|See (the )?(root cause|stack trace)/,
  /\bserver\b.{0,40}\b(exited|failed|terminated)|Critical process failure|FAILURE DETAILS/,
  /not a git repository|\bfailed to start\b/,
  /early EOF|remote end hung up|expected flush|invalid index-pack|No such file or directory.{0,300}\.json\b/,
);

/** A script's or a tool's own last word, perhaps after a time stamp. */
const STATED = /^[\d\s:,.TZ[\]/-]{0,40}(\[(ERROR|FATAL|CRITICAL)\]|(ERROR|FATAL|CRITICAL|[Ee]rror|[Ff]atal):) +\S/;
const ABOUT_A_STEP = /fail|could ?n[o']t|unable to|abort|giving up/i;
const SHELL_ERROR =
  /: (command not found|unbound variable|syntax error)|: \d{1,6}: \S{1,100}: not found|Bus error|core dumped/;
/** How Python's plain exception, C, C++, Rust and the dynamic loader end a process. */
const ABORTED =
  /(^|: {1,3}|\] )Exception: \S|Assertion .{1,200} failed\.|error while loading shared libraries|symbol lookup error|\bwhat\(\): |panicked at \S{1,300} \S/;
const ERROR_LEVEL =
  /\b(ERROR|FATAL|CRITICAL)\b|\b([Ee]rror|Exception): |: (No such file or directory|Permission denied)|\[E\] /;

/**
 * An error that no signature knows:
 * - `fatal`: an exception, or a script's reason to stop.
 * - `failed-step`: a report that some step failed, whose reason may be an earlier line.
 * - `minor`: any other line that is marked as an error.
 * - `follow-on`: an error that follows from another.
 */
export type UnknownKind = 'fatal' | 'failed-step' | 'minor' | 'follow-on';

export function unknownKindOf(line: string): UnknownKind | undefined {
  const isException = EXCEPTION.test(line);
  const isShellError = SHELL_ERROR.test(line);
  if (ABORTED.test(line) && !FOLLOW_ON.test(line)) return 'fatal';
  if (!isException && !isShellError && !ERROR_LEVEL.test(line) && !STATED.test(line)) return undefined;
  if (FOLLOW_ON.test(line)) return 'follow-on';
  if (isException) return 'fatal';
  if (STATED.test(line)) return ABOUT_A_STEP.test(line) ? 'failed-step' : 'fatal';
  return isShellError ? 'failed-step' : 'minor';
}

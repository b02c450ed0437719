import type { CauseId } from './causes.ts';

export interface LogSignature {
  id: CauseId;
  /** All patterns must match the same line. */
  patterns: RegExp[];
}

const signature = (id: CauseId, ...patterns: RegExp[]): LogSignature => ({ id, patterns });

/** What launchers, and our staging script, print for an image that is not there. */
export const IMAGE_MISSING = 'container image path does not exist';

/** Errors that explain a failure. If two match one line, the earlier one is used. */
export const ROOT_SIGNATURES = [
  signature('image-missing', new RegExp(IMAGE_MISSING, 'i')),
  signature('image-missing', /no such file or directory/i, /\.sqsh\b(?!\.lock)/),
  signature('disk-full', /no space left on device|disk quota exceeded|\bENOSPC\b/i),
  signature('huge-pages', /huge[ _-]?(pages?|tlb)/i, /\b(mmap|map|allocat)/i, /fail|cannot|can't|unable|could not/i),
  signature('rdma-abi', /does not support the kernel ABI/i),
  signature('driver-too-old', /driver version is insufficient|driver on your system is too old/i),
  signature('slurm-refused', /invalid (partition|account|qos|generic resource)|node configuration is not available/i),
  signature('out-of-memory', /out of memory|OutOfMemoryError|\boom[-_ ]kill|std::bad_alloc|^MemoryError\b/i),
  signature('out-of-memory', /no available memory for the cache blocks/i),
  signature('unknown-flag', /unrecognized (arguments?|option)|no such option|error: argument \S+ invalid choice/i),
  signature('unknown-flag', /unknown (engine )?(flag|option|argument)/i),
  signature('port-in-use', /address already in use|\bEADDRINUSE\b|port \d+ is (already )?in use/i),
  signature('node-failure', /due to node failure/i),
  signature('preempted', /due to preemption/i),
  signature('slurm-unreachable', /unable to contact slurm controller|socket timed out on send\/recv/i),
  signature('registry-unavailable', /\btoomanyrequests\b/i),
  // A status code alone might come from the benchmarked server, whose failure must not be retried.
  signature(
    'registry-unavailable',
    /registry|\/v2\/\S+\/(manifests|blobs)\/|docker:\/\/|docker\.io|nvcr\.io|ghcr\.io|huggingface\.co/i,
    /(error|status|code|http|returned|answered):? (429|5\d\d)\b|\b(429|5\d\d) (too many|client|server|internal|bad gateway|service|gateway)/i,
  ),
];

/** What the launcher or the client reports after another error. Used only if no root signature matches. */
export const SYMPTOM_SIGNATURES = [
  signature('server-unhealthy', /(never|not|n't|failed to) (becom\w+|became|turn\w*|get|got) (healthy|ready)/i),
  signature('server-unhealthy', /(died|exited) before (becoming|it was) (healthy|ready)/i),
  signature('server-unhealthy', /timed? ?out (while )?waiting for (the )?(server|health)|health check timed out/i),
  signature('request-errors', /too many (failed requests|requests failed)|all requests failed/i),
  signature('time-limit', /due to time limit/i),
];

/** Slurm states that explain a failure whatever the log says: processes on a lost node fail with any error. */
export const DECISIVE_STATES: Record<string, CauseId> = {
  NODE_FAIL: 'node-failure',
  BOOT_FAIL: 'node-failure',
  PREEMPTED: 'preempted',
  OUT_OF_MEMORY: 'out-of-memory',
};

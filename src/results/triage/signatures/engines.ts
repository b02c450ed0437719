import { anyOf, root, symptom, vague } from './signature.ts';

/** Where nothing else has failed, SIGKILL comes from the kernel's out-of-memory killer. */
export const KILLED = /exit ?code\W{1,3}(-9|137)\b|^Killed$|\b\d{1,10} Killed\b/i;

export const ENGINE_SIGNATURES = [
  root(
    'out-of-memory',
    anyOf(
      /out of memory|OutOfMemory|OUT_OF_MEMORY|\boom[-_ ]kill|std::bad_alloc|\bMemoryError\b/,
      /cudaErrorMemoryAllocation|_STATUS_ALLOC_FAILED|HSA_STATUS_ERROR_OUT_OF_RESOURCES/,
      /can(not|'t) allocate memory(?! in static TLS)|(not enough|insufficient) (GPU |host |free |device )?memory/,
      /no available memory for the cache blocks|larger than the available KV cache memory/,
      /maximum number of tokens that can be stored in KV cache|maxTokensInPagedKvCache must be large enough/,
      /Exceeded (job|step) memory limit|node running low on memory/,
    ),
  ),
  root(
    'unknown-flag',
    anyOf(
      /unrecognized (arguments?|option)|no such option|unknown (engine )?(flag|option|argument)/,
      /error: (invalid argument: -|argument -|ambiguous option)|Error: Invalid value for '-|Extra inputs are not permitted/,
      /(Args|LLM)\.__init__\(\) got an unexpected keyword argument|LLM got invalid argument/,
    ),
  ),
  vague('out-of-memory', /(failed|unable) to allocate .{0,40}(memory|bytes|[KMG]i?B)\b|cudaMalloc\w{0,10} failed/i),
  vague('out-of-memory', KILLED),
  symptom(
    'server-unhealthy',
    anyOf(
      /(never|not|n't|failed to) (become|becoming|became|turn|turned|get|got) (healthy|ready)|not ready after \d/,
      /(died|exited) before .{0,200}\b(healthy|ready)\b|server failed to start/,
      /time(d )?out after .{0,30}waiting for (the )?(server|ports?|health|workers?)/,
      /timed? ?out (while )?waiting for (the )?(server|health|engine|http)|health check (timed out|failed after)/,
    ),
  ),
  symptom('request-errors', /\b(request (failure|error)|failed request) rate\b/i, /exceed|above|too high/i),
  symptom('request-errors', /too many (failed requests|requests failed)|all requests failed|Initial test run failed/i),
];

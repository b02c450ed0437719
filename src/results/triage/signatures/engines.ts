import { anyOf, not, root, symptom, vague } from './signature.ts';

/** Where nothing else has failed, SIGKILL comes from the kernel's out-of-memory killer. */
export const KILLED =
  /exit ?code\W{1,3}(-9|137)\b|^Killed$|\b\d{1,10} Killed\b|died with <Signals\.SIGKILL|exited on signal 9\b/i;

const REFUSED_REQUEST = /Error code: 4\d\d - .{0,1000}BadRequestError/;

export const ENGINE_SIGNATURES = [
  root(
    'out-of-memory',
    anyOf(
      /out of memory|OutOfMemory|OUT_OF_MEMORY|\boom[-_ ]kill|std::bad_alloc|\bMemoryError\b/,
      /cudaErrorMemoryAllocation|_STATUS_ALLOC_FAILED|HSA_STATUS_ERROR_OUT_OF_RESOURCES/,
      /can(not|'t) allocate memory(?! in static TLS)|(not enough|insufficient) (GPU |host |free |device )?memory/,
      /no available memory for the cache blocks|larger than the available KV cache memory/,
      /maximum number of tokens that can be stored in KV cache|maxTokensInPagedKvCache must be large enough/,
      /Exceeded (job|step) memory limit|node running low on memory|killed due to memory pressure/,
      /Memory cgroup out of|OOMKilled|\bCUDA OOM\b|\bOOM (error|when|during)|hipErrorMemoryAllocation/,
      /memory allocation of \d{1,20} bytes failed/,
      /leave no GPU memory/,
      /(increase|increasing|decrease|decreasing|lowering) \W{0,3}(gpu.memory.utilization|mem.fraction.static|(kv_cache_)?free_gpu_mem)/,
      /(not enough|insufficient|no) (free |available )?(KV.?cache (memory|blocks|space)|VRAM|HBM)/,
      /Could not allocate .{0,30}KV.?cache/,
      /Failed to CUDA (host )?[cm]?alloc|Requested amount of GPU memory .{0,40}could not be allocated/,
      /exceeds available Mamba cache blocks/,
    ),
  ),
  root(
    'unknown-flag',
    anyOf(
      /unrecognized (arguments?|option)|no such option|unknown (engine )?(flag|option|argument)/,
      /error: (invalid argument: -|argument -|ambiguous option)|Error: Invalid value for '-/,
      /(Args|LLM)\.__init__\(\) got an unexpected keyword argument|LLM got invalid argument/,
      /error: (unexpected argument '-|invalid value '.{0,100}' for '-|the following arguments are required|--[\w-]{1,60} .{0,60}(removed|no longer))/,
      /flag provided but not defined|unknown command line flag|Got unexpected extra argument/,
      /Error: (Missing option|No such command|Option '-)/,
      /(Args|Config)\.__init__\(\) got an unexpected keyword|validation errors? for \w{0,40}Args\b/,
      /Unexpected keyword argument \[type=/,
      /Unknown (quantization method|attention backend|(reasoning|tool.call) parser)/,
      /invalid (tool call parser|reasoning parser|attention backend|choice: )/,
    ),
  ),
  vague(
    'out-of-memory',
    /(failed|unable) to allocate .{0,40}(memory|bytes|pages|blocks|[KMG]i?B)\b|cudaMalloc\w{0,10} failed/i,
  ),
  root('unknown-flag', /Extra inputs are not permitted/, not(REFUSED_REQUEST)),
  vague('out-of-memory', KILLED),
  // Lines of the built-in launcher.
  symptom('server-died', /^sweepgate: the server (died|stopped answering) at/),
  symptom('client-failed', /^sweepgate: the client failed at/),
  symptom(
    'server-unhealthy',
    anyOf(
      /(never|not|n't|failed to) (become|becoming|became|turn|turned|get|got) (healthy|ready)|not ready after \d/,
      /time(d )?out\b.{0,20} waiting for \S{1,200}\/health/,
      /(died|exited) before .{0,200}\b(healthy|ready)\b|server failed to start/,
      /time(d )?out after .{0,30}waiting for (the )?(server|ports?|health|workers?)/,
      /timed? ?out (while )?waiting for (the )?(server|health|engine|http)|health check (timed out|failed after)/,
      /\b(server|service|engine|workers?|endpoint|frontend|router)\b.{0,40}\b(did not|didn't|failed to) (start|come up|respond|register) (with)?in\b/,
      /not (ready|healthy) (with)?in \d|\b(server|engine) (start-?up|launch|readiness) (timed out|timeout|failed)/,
      /died before binding/,
      /Server process (\S{1,20} )?(exited|terminated) (unexpectedly|with)|Initialization failed\. warmup error/,
      /Health check failed\. Server couldn't/,
    ),
  ),
  symptom('request-errors', /\b(request (failure|error)|failed request) rate\b/i, /exceed|above|too high/i),
  symptom(
    'request-errors',
    /too many (failed requests|requests failed)|all requests failed|Initial test run failed|Warmup failed - Please make sure|no successful requests/i,
  ),
  symptom('request-errors', REFUSED_REQUEST),
];

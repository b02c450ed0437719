import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { markdownMessage } from '../../src/core/markdown.ts';
import { presetSettings } from '../../src/project/settings/read.ts';
import { HTML } from '../../src/results/report/html/markup.ts';
import { blamesNode, causeOf } from '../../src/results/triage/causes.ts';
import { SUBMIT_LIMIT } from '../../src/results/triage/signatures.ts';
import { errorInLogs, triage } from '../../src/results/triage/triage.ts';
import { SweepInMemory } from './support.ts';

const settings = presetSettings('default');
const causeIn = (log, slurmState = 'FAILED') => triage({ log, slurmState }, settings);

describe('triage', () => {
  test.each([
    ['FileNotFoundError: Container image path does not exist: /squash/a.sqsh', 'image-missing', 'blocking'],
    ['OSError: [Errno 28] No space left on device', 'disk-full', 'blocking'],
    ['E0807 allocator.cpp:41] Failed to mmap 2MB hugepages: Cannot allocate memory', 'huge-pages', 'blocking'],
    [
      'libibverbs: Warning: Driver bnxt_re does not support the kernel ABI of 8 (supports 1 to 1)',
      'rdma-abi',
      'blocking',
    ],
    ['RuntimeError: The NVIDIA driver on your system is too old', 'driver-too-old', 'blocking'],
    ['sbatch: error: invalid partition specified: gpu', 'slurm-refused', 'blocking'],
    [
      '[ERROR] URL https://registry.example.com/v2/a/b/manifests/1 returned error code: 429',
      'registry-unavailable',
      'transient',
    ],
    ['GET https://example.com/v2/a/blobs/sha256:0: 503 Service Unavailable', 'registry-unavailable', 'transient'],
    ['sweepgate: the image is built for another architecture', 'container-runtime', 'blocking'],
    ["srun: unrecognized option '--container-image=/a.sqsh'", 'container-runtime', 'blocking'],
    ["sbatch: unrecognized option '--segment=2'", 'slurm-refused', 'blocking'],
    ['ValueError: Free memory on device (254/288 GiB) on startup is less than desired', 'gpu-occupied', 'transient'],
    ['ValueError: Free memory on device (272/288 GiB) on startup is less than desired', 'out-of-memory', 'workload'],
    ['OSError: [Errno 98] Address already in use', 'port-in-use', 'transient'],
    ['\u001b[31mtorch.OutOfMemoryError\u001b[0m: HIP out of memory.', 'out-of-memory', 'workload'],
    ['vllm: error: unrecognized arguments: --swap-space 16', 'unknown-flag', 'workload'],
    ['Server did not become healthy within 1800 s', 'server-unhealthy', 'workload'],
  ])('%s', (line, id, kind) => {
    const cause = causeIn(`starting\r\n${line}\r\nbye\r\n`);
    expect(cause).toMatchObject({
      id,
      class: kind,
      step: { en: expect.any(String), zh: expect.stringMatching(/。$/) },
    });
    expect(cause.excerpt).toContain(line.slice(-15));
  });

  test.each([
    ['NODE_FAIL', 'node-failure'],
    ['PREEMPTED', 'preempted'],
    ['OUT_OF_MEMORY', 'out-of-memory'],
  ])('the state %s outranks the log', (state, id) => {
    expect(causeIn('error: unrecognized arguments: -x', state).id).toBe(id);
  });

  test("the server's first error outranks what follows from it", () => {
    const log = ['Server never became healthy', 'CUDA out of memory', 'Address already in use'].join('\n');
    expect(causeIn(log).id).toBe('out-of-memory');
    const unexplained = causeIn(`KeyError: 'rope'\n${'waiting\n'.repeat(50)}Server never became healthy`);
    expect(unexplained).toMatchObject({ id: 'server-unhealthy', excerpt: expect.stringContaining("KeyError: 'rope'") });
  });

  test.each([
    'POST http://localhost:8000/v1/completions: 503 Service Unavailable',
    'WARNING: port 8000 is already in use, trying 8001',
    '+ grep -q "Address already in use" server.log',
    'pulled 512 layers from registry.example.com',
  ])('nothing is retried for: %s', (line) => {
    expect(causeIn(line).class).toBe('unknown');
  });

  test('a job that used up its time is not retried for an earlier hiccup', () => {
    expect(causeIn('Address already in use\nserving', 'TIMEOUT').id).toBe('time-limit');
  });

  test('an unknown cause shows the tail, and is one cause only for one error', () => {
    const log = (rank, error) => `[rank${rank}] ${error} at /tmp/${rank}\n${'noise\n'.repeat(40)}last words`;
    const [a, b, c] = [log(1, 'KeyError: rope'), log(2, 'KeyError: rope'), log(1, 'TypeError: none')].map((text) =>
      causeIn(text),
    );
    expect(a.id).toBe(b.id);
    expect(a.id).not.toBe(c.id);
    expect(a.excerpt).toMatch(/^\[rank1\] KeyError: rope.*last words$/s);
  });

  test("a site's signatures come first, and replace built-in ones of their id", () => {
    const signature = (id, text) =>
      `    ${id}: { class: blocking, contains: ['${text}'], summary: { en: Call the operator, zh: 请联系运维 } }`;
    const site = SweepInMemory.example(
      ['triage:', '  signatures:', signature('lustre', 'LustreError (a+'), signature('port-in-use', 'port taken')].join(
        '\n',
      ),
    ).plan.settings;
    expect(triage({ log: 'lustreerror (a+ out of memory' }, site)).toMatchObject({ id: 'lustre', class: 'blocking' });
    expect(triage({ log: 'Address already in use' }, site).class).toBe('unknown');
  });

  test('any log gives a cause with a short excerpt', () => {
    const line = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('Error: x', 'a'.repeat(50_000), '\u001b['.repeat(900)),
    );
    fc.assert(
      fc.property(fc.array(line, { maxLength: 30 }), fc.string(), (lines, state) => {
        expect(causeIn(lines.join('\n'), state).excerpt.length).toBeLessThan(4500);
      }),
    );
  });
});

const OOM = 'torch.OutOfMemoryError: CUDA out of memory.';
const PORT = 'OSError: [Errno 98] Address already in use';
const STALE = "OSError: [Errno 116] Stale file handle: '/cache/a'";
const ECC = 'RuntimeError: CUDA error: uncorrectable ECC error encountered';
const ILLEGAL = 'RuntimeError: CUDA error: an illegal memory access was encountered';
const WATCHDOG = '[Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1)';
const RENDEZVOUS = 'DistStoreError: Timed out after 601 seconds waiting for clients. 1/2 clients joined.';
const THROTTLED = 'HTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/org/model';
const ABI = 'libibverbs: Warning: Driver x does not support the kernel ABI of 4';
const CHAIN = 'During handling of the above exception, another exception occurred:';
const UNHEALTHY = 'Server did not become healthy';
const STARTED = 'INFO:     Application startup complete.';
const BUG = "KeyError: 'rope'";
const idOf = (cause) => cause?.id.replace(/-[0-9a-f]{8}$/, '');

describe('of several errors', () => {
  test.each([
    ['the last fatal one decides', [OOM, ILLEGAL], 'kernel-crash'],
    ['one that was retried does not', [THROTTLED, 'Retrying in 2s', UNHEALTHY], 'server-unhealthy'],
    ['one whose last retry failed does', [THROTTLED, 'Retrying in 2s', THROTTLED], 'registry-unavailable'],
    ['a poll is not a retry', [PORT, 'Health check failed, retrying in 5s', UNHEALTHY], 'port-in-use'],
    ['waiting is not a start', [PORT, 'Waiting until the server is ready...', UNHEALTHY], 'port-in-use'],
    ['one before the start does not', [OOM, STARTED, WATCHDOG], 'collective-timeout'],
    ['one before progress gives way to an exception', [OOM, 'Load weight end.', BUG], 'unknown'],
    ["other ranks' progress does not hide one", [OOM, 'Decode batch. #running-req: 1', WATCHDOG], 'out-of-memory'],
    ["another server's start does not hide one", [OOM, STARTED, UNHEALTHY], 'out-of-memory'],
    ['an unknown one follows from a known one', [OOM, 'AttributeError: no cache'], 'out-of-memory'],
    ['a transient one gives way to an exception', [PORT, BUG], 'unknown'],
    ['a transient one gives way to an earlier exception', [BUG, STALE], 'unknown'],
    ['a transient one gives way to a panic', [PORT, "thread 'main' panicked at a.rs:1:1: no value"], 'unknown'],
    ['a failed download leads to no crash', [THROTTLED, 'Fatal Python error: Segmentation fault'], 'kernel-crash'],
    ['a compiled model was downloaded', [THROTTLED, 'torch.compile takes 30 s', UNHEALTHY], 'server-unhealthy'],
    ['a mount that came back is no cause', ['nfs: server a not responding', 'nfs: server a OK'], 'unknown'],
    ["a transient one gives way to a script's reason", [PORT, 'Error: TP must be even'], 'unknown'],
    ['a transient one explains the step that it fails', [THROTTLED, 'Error: download failed'], 'registry-unavailable'],
    ['but not a much later step', [THROTTLED, ...Array(20).fill('work'), 'Error: build failed'], 'unknown'],
    [
      'a failed poll of Slurm ends no server',
      ['squeue: error: Socket timed out on send/recv', UNHEALTHY],
      'server-unhealthy',
    ],
    ['failed requests show that the server started', [THROTTLED, 'All requests failed'], 'request-errors'],
    ['a chain of exceptions is one error', [THROTTLED, CHAIN, 'ValueError: no config'], 'registry-unavailable'],
    ['an ignored exception is none', [PORT, 'Exception ignored in: <function A.__del__>', BUG], 'port-in-use'],
    ["the other ranks' time-outs follow", [STALE, WATCHDOG], 'file-system'],
    ['they follow an unknown one too', [BUG, WATCHDOG], 'unknown'],
    ['a rendezvous follows a crash', [BUG, RENDEZVOUS], 'unknown'],
    ['a rendezvous alone is a lost node', [RENDEZVOUS, UNHEALTHY], 'node-failure'],
    ['an error of the clean-up is none', [WATCHDOG, STALE], 'collective-timeout'],
    ['a hardware fault outranks its crashes', [ILLEGAL, ECC, ILLEGAL], 'gpu-fault'],
    ['a kill alone is a lack of memory', ['run.sh: line 3: 77 Killed python3', UNHEALTHY], 'out-of-memory'],
    ["the launcher's own kill is not", [UNHEALTHY, 'run.sh: line 3: 77 Killed python3'], 'server-unhealthy'],
    ["Slurm's time limit rules out a retry", [PORT, '*** JOB 1 CANCELLED DUE TO TIME LIMIT ***'], 'time-limit'],
    ['the ABI warning explains an RDMA error', [ABI, 'RuntimeError: no RDMA device found'], 'rdma-abi'],
    ['the ABI warning explains nothing else', [ABI, BUG], 'unknown'],
  ])('%s', (_, lines, id) => {
    expect(idOf(causeIn(lines.join('\n')))).toBe(id);
  });

  test.each([
    'Model /data/m not found, downloading',
    'Uncorrectable ECC errors: 0',
    '[W101 00:00:00.1 socket.cpp:1] The server socket has failed to bind (errno: 98 - Address already in use).',
    'n1:1:1 [0] NCCL WARN Call to bind failed: Address already in use',
    "rm: cannot remove '/work/a': Stale file handle",
    '    raise RuntimeError("GPU has fallen off the bus")',
    'ERROR [registry.py:3] HTTP error 500',
    'curl: (6) Could not resolve host: huggingface.co',
    'openai.RateLimitError: Error code: 429 - Too Many Requests, see https://github.com/org/engine',
    'ERROR frontend: model registry lookup failed: 503 Service Unavailable',
    "ProxyError: host='huggingface.co': Tunnel connection failed: 503 Service Unavailable",
    'ChunkedEncodingError: Connection broken: IncompleteRead(0 bytes read, 512 more expected)',
    '5 requests were recomputed due to preemption',
    'Uncorrected ECC errors since boot: 0, retired pages 2',
    'Killing stale GPU processes, see the log for any error',
    'Checking whether port 8000 is already in use',
    "tee: 'standard output': Input/output error",
  ])('this is no cause: %s', (line) => {
    expect(causeIn(line).class).toBe('unknown');
  });
});

test.each(['run.sh: line 3: vllm: command not found', 'bash: ./run.sh: Permission denied', '[TRT-LLM] [E] Bad layer'])(
  'a failed download is not retried if %j follows it',
  (line) =>
    expect([causeIn(THROTTLED).class, causeIn(`${THROTTLED}\n${line}`).class]).toEqual(['transient', 'unknown']),
);

describe('the kept logs', () => {
  const causeOfLogs = (log, ...otherLogs) => idOf(triage({ log, otherLogs }, settings));

  test("one log's progress does not clear another's error, in either order", () => {
    expect(causeOfLogs(UNHEALTHY, STALE, STARTED)).toBe('file-system');
    expect(causeOfLogs(UNHEALTHY, STARTED, STALE)).toBe('file-system');
    expect(causeOfLogs('Server is ready\nAll requests failed', `${STARTED}\n${OOM}`)).toBe('out-of-memory');
  });

  test("one worker's error explains the others' time-outs, in either order", () => {
    expect(causeOfLogs(UNHEALTHY, RENDEZVOUS, OOM)).toBe('out-of-memory');
    expect(causeOfLogs('', WATCHDOG, BUG)).toBe('unknown');
    expect(causeOfLogs('', BUG, WATCHDOG)).toBe('unknown');
  });

  test("a helper's taken port is no cause if the server started", () => {
    expect(causeOfLogs('Server is ready\nAll requests failed', PORT)).toBe('request-errors');
  });
});

test('the reason serves only where the logs say nothing', () => {
  const reason = 'it could not start: ENOSPC: no space left on device';
  expect(triage({ log: OOM, reason }, settings)).toMatchObject({ id: 'out-of-memory', excerpt: OOM });
  expect(triage({ log: 'starting', reason }, settings).id).toBe('disk-full');
  expect(triage({ log: 'starting', reason: 'sh exited with code 1' }, settings).excerpt).toBe('starting');
  expect(triage({ log: '', reason: 'sh exited with code 1' }, settings).excerpt).toBe('sh exited with code 1');
});

test.each([
  ['SILENT', 'stalled'],
  ['TIMEOUT', 'time-limit'],
])('a job that ends as %s is explained by a fatal error, but never by a transient one', (state, id) => {
  expect(causeIn('loading\ncompiling', state)).toMatchObject({ id, class: 'workload', excerpt: 'loading\ncompiling' });
  expect(causeIn(OOM, state).id).toBe('out-of-memory');
  expect(idOf(causeIn(BUG, state))).toBe('unknown');
  for (const log of [ECC, RENDEZVOUS, `${BUG}\n${STARTED}`, 'Killed']) expect(causeIn(log, state).id).toBe(id);
});

test('a launcher that exited 0 has a cause only if its logs hold a fatal error', () => {
  const found = (log, ...otherLogs) => idOf(errorInLogs({ log, otherLogs, reason: OOM }, settings));
  expect([found('done', OOM), found(BUG), found('run.sh: line 2: vllm: command not found')]).toEqual([
    'out-of-memory',
    'unknown',
    'unknown',
  ]);
  for (const log of ['', 'done', ABI, `${PORT}\n${STARTED}`, 'ERROR 01-01 no metrics', 'run.sh: line 9: 7 Killed vllm'])
    expect(found(log)).toBeUndefined();
});

test('an unknown cause quotes its error, which stays text in Markdown and HTML', () => {
  const { summary } = causeIn(
    `(pid=1) ValueError: \`a\` <b>@team</b> [x](y)\nRuntimeError: Engine core initialization failed.`,
  );
  const quote = "ValueError: 'a' <b>@team</b> [x](y)";
  expect(summary.zh).toBe(`原因未知的错误：\`${quote}\``);
  expect(markdownMessage(summary.en)).toBe(`An error with no known cause: \`${quote}\``);
  expect(HTML.message(summary.en)).not.toContain('<b>');
});

test("a site's transient signature is retried, unless the job got over the error", () => {
  const site = SweepInMemory.example(
    "triage:\n  signatures:\n    evicted: { class: transient, contains: ['was evicted'], summary: { en: a, zh: b } }",
  ).plan.settings;
  const idAfter = (line) => idOf(triage({ log: `WARNING client was evicted\n${line}` }, site));
  expect([BUG, STARTED, OOM].map(idAfter)).toEqual(['evicted', 'unknown', 'out-of-memory']);
});

test('only a limit that waiting lifts is a limit on submitted jobs', () => {
  const matches = (text) => SUBMIT_LIMIT.test(`sbatch: error: ${text}`);
  const lifted = [
    'QOSMaxSubmitJobPerUserLimit',
    'AssocMaxSubmitJobLimit',
    'MaxSubmitJobsPerAccount',
    'QOSGrpSubmitJobsLimit',
  ];
  expect(lifted.filter(matches)).toEqual(lifted);
  const lasting = [
    'QOSMaxWallDurationPerJobLimit',
    'AssocMaxNodePerJobLimit',
    'Job violates accounting/QOS policy (job submit limit)',
  ];
  expect(lasting.filter(matches)).toEqual([]);
  expect(lasting.map((text) => causeIn(`sbatch: error: ${text}`).id)).toEqual(Array(3).fill('slurm-refused'));
});

test("a node's faults blame the node, which is not stored with the cause", () => {
  const ids = ['node-failure', 'gpu-fault', 'gpu-occupied', 'port-in-use', 'file-system'];
  expect([...ids, 'preempted', 'out-of-memory'].filter((id) => blamesNode(causeOf(id, '')))).toEqual(ids);
  expect(blamesNode(causeIn(BUG))).toBe(false);
  expect(causeOf('gpu-fault', '')).not.toHaveProperty('blamesNode');
});

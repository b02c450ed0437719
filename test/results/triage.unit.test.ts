import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { presetSettings } from '../../src/project/settings/read.ts';
import { triage } from '../../src/results/triage/triage.ts';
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

import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { countNodes as countLines, parseNodes } from '../../src/cluster/capacity/nodes.ts';
import { readTelemetry, telemetryOf } from '../../src/cluster/capacity/telemetry.ts';
import { srtctlSubmissions } from '../../src/cluster/drivers/srtctl/submission.ts';
import { shellLine } from '../../src/cluster/launch/launch.ts';
import { enroot } from '../../src/cluster/runtimes/enroot.ts';
import { sbatchJobId } from '../../src/cluster/slurm/sbatch.ts';
import { parseSacct, parseScontrol, parseSqueue } from '../../src/cluster/slurm/states.ts';

const countNodes = (text) => countLines(parseNodes(text) ?? []);
const DIGEST = `sha256:${'a'.repeat(64)}`;
const bytes = (value) => new TextEncoder().encode(JSON.stringify(value));

describe("other programs' formats", () => {
  test.each([
    ['vllm/vllm-openai:v1', 'vllm/vllm-openai:v1'],
    ['nvcr.io/nvidia/x:1', 'nvcr.io#nvidia/x:1'],
    ['nvcr.io#nvidia/x:1', 'nvcr.io#nvidia/x:1'],
    ['docker.io/vllm/x:1', 'registry-1.docker.io#vllm/x:1'],
    ['localhost:5000/x', 'localhost:5000#x:latest'],
    [`nginx:1@${DIGEST}`, `registry-1.docker.io#library/nginx:${DIGEST}`],
  ])('enroot gets %s as %s', (image, uri) => expect(enroot.importAddress(image)).toBe(`docker://${uri}`));

  test.each([
    ['idle+not_responding', 'downNodes'],
    ['idle*', 'downNodes'],
    ['allocated+drain', 'downNodes'],
    ['idle+maintenance+reserved', 'otherNodes'],
    ['future', 'otherNodes'],
    ['idle+completing', 'allocatedNodes'],
    ['idle+cloud+powered_down', 'idleNodes'],
  ])('a node that is %s counts among the %s', (state, group) => expect(countNodes(`n|${state}|\n`)[group]).toBe(1));

  test('a line of squeue without the figures still names its job', () => {
    expect(parseSqueue('7|RUNNING|None|a')).toMatchObject([{ id: '7', state: 'RUNNING', name: 'a' }]);
  });

  test("a job's name is never read as its state", () => {
    expect(
      parseScontrol('1', 'JobId=1 JobName=a JobState=COMPLETED\n   JobState=FAILED Reason=x\n   A=1 ExitCode=2:0'),
    ).toMatchObject({ state: 'FAILED', exit: '2:0' });
    expect(parseSqueue('7|RUNNING|None|gpu-[1-2]|1-02:03:04|100|160|a|COMPLETED')).toEqual([
      {
        id: '7',
        state: 'RUNNING',
        reason: 'None',
        name: 'a|COMPLETED',
        nodeList: 'gpu-[1-2]',
        runSeconds: 93_784,
        submittedAt: 100,
        startedAt: 160,
      },
    ]);
    expect(parseSacct('7', '7|CANCELLED by 1234\n7.batch|COMPLETED\n77|COMPLETED').state).toBe('CANCELLED');
    expect(sbatchJobId('sbatch: 3 credits left\n42;east\n')).toBe('42');
  });

  test('the parsers take any text, and give only ids that are numbers', () => {
    const pieces = fc.constantFrom(
      '|',
      '\n',
      '12',
      'idle',
      '+',
      '{',
      '"status": "submitted"',
      '"slurm_job_id": ',
      '"',
      '✅ Job ',
      'FAILED',
      ' JobState=',
    );
    const texts = fc
      .array(fc.oneof(pieces, pieces, fc.string({ maxLength: 3 })), { maxLength: 40, size: 'max' })
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, (text) => {
        const jobs = [
          ...parseSqueue(text),
          ...srtctlSubmissions(text, '/x'),
          parseSacct('12', text),
          parseScontrol('12', text),
        ];
        for (const id of [sbatchJobId(text), ...jobs.map((job) => job?.id)]) expect(id ?? '0').toMatch(/^\d+$/);
        const { totalNodes, ...groups } = countNodes(text);
        expect(Object.values(groups).reduce((sum, count) => sum + count, 0)).toBe(totalNodes);
      }),
      { numRuns: 1000 },
    );
  });

  test('telemetry is fresh from 5 s ahead to 120 s old, and no damage to it gives other counts', () => {
    const counts = countNodes('a|idle|\nb|mixed|');
    const whole = telemetryOf([['x', counts]], 1e12);
    const readAt = (age) => readTelemetry(bytes(whole), 'x', 1e12 + age).value;
    expect([-5001, -5000, 120_000, 120_001].map(readAt)).toEqual([undefined, counts, counts, undefined]);
    fc.assert(
      fc.property(fc.nat(20), fc.jsonValue(), (at, junk) => {
        let seen = 0;
        const damaged = JSON.parse(JSON.stringify(whole), (_, value) => (seen++ === at ? junk : value));
        expect(readTelemetry(bytes(damaged), 'x', 1e12).value ?? counts).toEqual(counts);
      }),
      { numRuns: 500 },
    );
  });

  test('a shell reads any words back unchanged', () => {
    const words = fc
      .sample(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), 500)
      .filter((word) => !word.includes('\0'));
    const printed = execFileSync('sh', ['-c', shellLine(['printf', '%s\\0', ...words])], { encoding: 'utf8' });
    expect(printed.split('\0').slice(0, -1)).toEqual(words);
  });
});

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { presetSettings } from '../../src/project/settings/read.ts';
import { triage } from '../../src/results/triage/triage.ts';
import { ROOT } from '../support/repo.ts';

const settings = presetSettings('default');
const logs = ['fitted', 'held-out'].flatMap((name) =>
  JSON.parse(fs.readFileSync(new URL(`../fixtures/failure-logs/${name}.json`, import.meta.url), 'utf8')),
);
const causeIn = (lines) => triage({ log: lines.join('\n'), reason: 'bash exited with code 1' }, settings);
const idIn = (lines) => causeIn(lines).id.replace(/-[0-9a-f]{8}$/, '');

const HICCUP = ['HTTPError: 503 Server Error for url: https://huggingface.co/org/model', 'Model loading took 9 GiB'];
const AFTERMATH = [
  'RuntimeError: [gloo/transport/tcp/pair.cc:1] Connection closed by peer [192.0.2.1]:1',
  'RuntimeError: Engine core initialization failed. See root cause above.',
  'srun: error: n2: task 1: Killed',
  'Server did not become healthy',
];

describe('the wordings of real programs', () => {
  test.each(logs)('$program: $cause, from $source', ({ cause, missedAs = cause, lines }) => {
    expect(idIn(lines)).toBe(missedAs);
    expect(idIn([...HICCUP, ...lines])).toBe(missedAs);
    const explainsNoServer =
      missedAs === 'unknown' || lines[0].startsWith('squeue: ') || lines.at(-1) === 'No IB devices found';
    expect(idIn([...lines, ...AFTERMATH])).toBe(explainsNoServer ? 'server-unhealthy' : missedAs);
  });

  test('an error is not retried if the job got over it and then failed for another', () => {
    // A process that raises a hardware fault has died, whichever server starts after it.
    const raisesFault = ({ cause, lines }) => cause === 'gpu-fault' && /RuntimeError: .*uncorrectable/.test(lines[0]);
    for (const { lines } of logs.filter((log) => !raisesFault(log)))
      expect(idIn([...lines, 'INFO: Application startup complete.', 'ERROR: score too low'])).toBe('unknown');
  });

  test('every signature takes little time on a long line that repeats the start of an error', () => {
    const starts = logs.flatMap(({ lines }) => lines).map((line) => line.slice(0, 30));
    const units = ['a', ' ', '1', '/v2/', 'model ', 'died before ', 'Xid ', ...starts.filter((_, at) => at % 8 === 0)];
    // In a process of its own. A test worker's processor time includes work on all that earlier test files left in it.
    const contents = `import { SIGNATURES } from './src/results/triage/signatures.ts';
      const patterns = SIGNATURES.flatMap((signature) => signature.patterns);
      for (const unit of ${JSON.stringify(units)}) {
        const line = unit.repeat(200_000 / unit.length);
        const before = process.cpuUsage();
        for (const pattern of patterns) pattern.test(line);
        console.log(process.cpuUsage(before).user);
      }`;
    const script = execFileSync('node_modules/.bin/esbuild', ['--bundle', '--platform=node'], {
      cwd: ROOT,
      input: contents,
    });
    const times = execFileSync(process.execPath, { input: script, encoding: 'utf8' }).trim().split('\n').map(Number);
    expect(times).toHaveLength(units.length);
    expect(Math.max(...times)).toBeLessThan(2_000_000);
  });
});

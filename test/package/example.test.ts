import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '../support/needs.ts';
import { cleanEnv, Repo, ROOT } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';

test('npm start needs only Node and git, runs every kind of job, and leaves the tree clean', () => {
  const clone = new Repo();
  for (const part of ['package.json', 'dist', 'configs', 'examples', 'perf-changelog.yaml']) {
    cpSync(path.join(ROOT, part), clone.path(part), { recursive: true });
  }
  clone.git('init', '-q');
  clone.commit();
  const bin = scratchFolder();
  for (const program of ['node', 'npm', 'git', 'sh']) symlinkSync(findProgram(program), path.join(bin, program));

  const env = cleanEnv({ PATH: bin, npm_config_update_notifier: 'false' });
  const { status, stdout, stderr } = spawnSync('npm', ['start'], {
    cwd: clone.dir,
    env,
    encoding: 'utf8',
    timeout: 30_000,
  });
  expect({ status, stderr }).toMatchObject({ status: 0 });
  expect(stdout).toContain('error[recipe/image]');
  const report = stdout.slice(stdout.indexOf('$ sweepgate report'));
  for (const kind of ['single', 'disagg', 'agentic', 'agentic-wide'])
    expect(report).toContain(`\`toy-fp8-local-${kind}\``);
  expect(report).toMatch(/toy.?_sums/);
  expect(report).toContain('<summary>中文</summary>');
  expect(report).not.toMatch(/NaN|undefined/);
  expect(clone.git('status', '--porcelain', '--ignored')).toBe('');
});

import { expect, test } from '@jest/globals';
import { runAction } from '../support/action.ts';
import { startGitHub, TOKENS } from '../support/github/server.ts';
import { MASTER, SETTINGS, smallRepo, toYaml } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

/** A pull request's branch, checked as GitHub would: from a shallow clone that has only its head. */
async function pullRequest(change, { labels = [], files = {}, inputs = {} } = {}) {
  const origin = smallRepo(files);
  origin.git('switch', '-q', '-c', 'topic');
  const head = change(origin).commit();
  origin.git('switch', '-q', 'main');
  origin.addEntry('large-*', '', 'https://github.com/acme/bench/pull/5').commit();
  const github = await startGitHub({ repo: 'acme/bench', git: origin.dir });
  const { number } = github.addPull({ head: 'topic', labels });
  const clone = Repo.clone(`file://${origin.dir}`, '--depth=1', '--branch=topic');
  const event = { pull_request: { number, head: { sha: head }, labels: [] } };
  return {
    clone,
    ...(await runAction('.', { cwd: clone.dir, event, env: github.env, inputs: { token: TOKENS.actions, ...inputs } })),
  };
}

test('a mistake is annotated on its line, and the summary has the finding, the diff and the cost in both languages', async () => {
  const change = (repo) => repo.replace(MASTER, '[8, 32]', '[8, 32, 64]').addEntry('large-h100-disagg');
  const { status, stdout, summary, outputs, clone } = await pullRequest(change, {
    inputs: { 'sarif-file': 'out.sarif' },
  });
  expect({ status, outputs }).toEqual({ status: 1, outputs: { errors: '1', warnings: '1' } });
  expect(stdout).toMatch(
    /^::error title=recipe\/concurrency,file=configs\/team-master.yaml,line=32,.*::this entry lists/m,
  );
  for (const words of [
    'The check failed',
    '检查未通过',
    '1 point added',
    '新增 1 个测点',
    '| `h100-east` | 1 | 1 | 2 | 16 |',
    '`sweep-enabled`',
  ]) {
    expect(summary).toContain(words);
  }
  expect(JSON.parse(clone.read('out.sarif')).runs[0].results).toHaveLength(2);
});

test('labels come from the API, not from the payload that a re-run replays', async () => {
  const change = (repo) => repo.replace(MASTER, '[4, 16]', '[4, 8]');
  expect((await pullRequest(change)).status).toBe(1);
  expect((await pullRequest(change, { labels: ['no-changelog'] })).status).toBe(0);
});

test("a pull request can't lift its own budget", async () => {
  const change = (repo) => repo.write(SETTINGS, 'cost: { budget-gpu-hours: 999 }\n').addEntry('large-h100-agentic');
  const { status, stdout } = await pullRequest(change, { files: { [SETTINGS]: 'cost: { budget-gpu-hours: 1 }\n' } });
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('title=plan/budget') });
});

test('beyond ten annotations the summary has the rest, and hostile text stays text', async () => {
  const keys = [...Array.from({ length: 14 }, (_, index) => `gone-${index}`), '`</details> @team ::error::x'];
  const { stdout, summary } = await pullRequest((repo) => repo.addEntry(keys));
  expect(stdout.match(/^\s*::error/gm)).toHaveLength(10);
  expect(summary).toContain('gone-13');
  const outsideCode = summary.replace(/(?<!\\)(`+).*?\1/g, '');
  expect(outsideCode.match(/<\/details>/g)).toHaveLength(1);
  expect(outsideCode).not.toContain('@team');
});

test('with a base as input it needs no event and no token', async () => {
  const repo = smallRepo().addEntry('small-h100', '', 'TBD');
  expect(await runAction('.', { cwd: repo.dir, inputs: { base: 'main', pr: 7 } })).toMatchObject({
    status: 1,
    outputs: { errors: '1' },
  });
});

test("a site's rule is annotated, and a pull request can't take it away", async () => {
  const rule = {
    config: { properties: { precision: { enum: ['fp8'] } } },
    message: { en: 'Only fp8.', zh: '仅限 fp8。' },
  };
  const change = (repo) => repo.replace(MASTER, 'precision: fp8', 'precision: int3').write(SETTINGS, 'version: 1\n');
  const files = { [SETTINGS]: toYaml({ checks: { rules: { own: rule } } }) };
  const { status, stdout, summary } = await pullRequest((repo) => change(repo).addEntry('small-h100'), { files });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^::error title=site\/own,.*::Only fp8/m)]);
  expect(summary).toContain('仅限 fp8');
});

test('the summary names the patches of the jobs in both languages', async () => {
  const patches = 'patches: [{ file: fix.patch, upstream: "https://example.com/engine/pull/9" }]';
  const { status, summary } = await pullRequest((repo) =>
    repo
      .write('fix.patch', 'a')
      .replace(MASTER, 'precision: fp8', `precision: fp8\n  ${patches}`)
      .addEntry('small-h100'),
  );
  expect(status).toBe(0);
  expect(summary).toMatch(/Patched.*fix\.patch.*engine\/pull\/9.*已打补丁.*fix\.patch/s);
});

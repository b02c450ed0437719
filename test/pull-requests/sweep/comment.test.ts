import { expect, test } from '@jest/globals';
import { marked } from 'marked';
import { DISAGG, SINGLE, Site } from '../../workflows/support/site.ts';
import { say } from '../support/review.ts';

const AWKWARD = '` @team </details> $(id) [link](x) | `` ::error::boom';

test('titles, keys and log lines stay text in the comment and in the log', async () => {
  const site = await Site.open();
  const launcher = 'examples/workload/launch.mjs';
  const failing = `if (process.env.CONC === '8') throw new Error(${JSON.stringify(`${AWKWARD}\n::error::boom\n\`\`\`\n</details>`)});\n`;
  site.propose({
    title: AWKWARD,
    edit: (repo) => repo.write(launcher, failing + repo.read(launcher).replace(/^#!.*/, '')).addEntry(SINGLE),
  });
  const run = site.event('labeled', 'non-canary-full-sweep-enabled');
  const steps = [await site.plan(run), await site.finish(run)];
  site.push((repo) => repo.addEntry(`${AWKWARD}\n::error::boom`));
  steps.push(await site.plan(site.event('synchronize')));
  const inputs = { pr: '1', 'test-name': AWKWARD, 'generate-cli-command': `test-config --config-keys ${DISAGG}` };
  steps.push(await site.plan(site.dispatch(inputs)));
  steps.push(await site.plan(site.dispatch({ ...inputs, ref: `${AWKWARD}\n::error::boom` })));

  for (const { stdout } of steps) expect(stdout).not.toMatch(/^\s*::error::boom/m);
  for (const { en, tables } of Object.values(site.sections())) expect([en, ...tables].join()).toMatch(/team/);
  const html = marked.parse(site.comment());
  expect(html.match(/<\/details>/g)).toHaveLength(html.match(/<details>/g).length);
  expect(html.replace(/<code[^]*?<\/code>/g, '')).not.toMatch(/@team|href="x"/);
});

test('the newest verdict is the first line, in both languages, and tables are folded', async () => {
  const site = await Site.open({ uploads: true });
  site.propose({ keys: DISAGG });
  const firstLine = () => site.comment().split('\n')[0];
  const unfolded = () => site.comment().replace(/<details>[^]*?<\/details>/g, '');
  await site.plan(site.event('opened'));
  expect(firstLine()).toBe('### ✅ The check passed: 1 warning · 检查已通过：1 个警告');
  expect(site.comment()).toContain('| `full-sweep-enabled` |');

  const run = site.event('labeled', 'full-sweep-enabled');
  await site.plan(run);
  expect(firstLine()).toBe('### ⏳ Sweep: running · 扫描：运行中');
  expect(site.comment()).not.toContain('| `full-sweep-enabled` |');
  expect(unfolded().match(/GPU-hours/g)).toHaveLength(1);
  await site.conclude(run);
  await site.plan(site.event('labeled', 'documentation'));
  expect(firstLine()).toBe('### ✅ Sweep: passed · 扫描：已通过');
  expect(unfolded()).not.toMatch(/^\||Sweep passed/m);
  expect(unfolded()).toMatch(
    /Merging runs this sweep again: 1 benchmark \+ 0 eval jobs, 0 to 2\.7 GPU-hours.*`\/reuse-sweep-run`/,
  );
  await say(site, 'reviewer', '/reuse-sweep-run');
  expect([firstLine(), site.comment()]).toEqual([
    expect.stringContaining('Sweep: passed'),
    expect.not.stringContaining('Merging runs'),
  ]);

  site.push((repo) => repo.addEntry('toy-unknown'));
  await site.plan(site.event('synchronize'));
  expect(firstLine()).toBe('### ❌ The check failed: 1 error, 2 warnings · 检查未通过：1 个错误，2 个警告');
});

test.each([
  ['sweep-enabled', true, /Merging runs the full sweep: 3 benchmark .* Only the results of a full sweep/],
  ['full-sweep-enabled', false, /Merging starts no sweep, and publishes nothing. To publish these results instead/],
])('after %s, with `sweep-on-merge` %s, the comment says what a merge does', async (label, sweeps, words) => {
  const site = await Site.open({ uploads: true, settings: { 'pull-requests': { 'sweep-on-merge': sweeps } } });
  site.propose();
  const run = site.event('labeled', label);
  await site.plan(run);
  await site.conclude(run);
  expect(site.comment()).toMatch(words);
});

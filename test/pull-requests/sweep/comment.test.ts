import { expect, test } from '@jest/globals';
import { marked } from 'marked';
import { DISAGG, SINGLE, Site } from '../../workflows/support/site.ts';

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

import { expect, test } from '@jest/globals';
import { Repo, ROOT } from '../support/repo.ts';
import { Site } from '../workflows/support/site.ts';

const PAGE = 'docs/pull-requests.md';
const SHOWN = /(?<=written by `npm run docs`\. -->\n)[^]*(?=<!-- End of the comment)/;

/** Measurements and commit ids differ from run to run. */
const steady = (text) => text.replace(/`[\da-f]{7}`/g, '`commit`').replace(/\d[\d,.]*/g, '0');

test('the manual shows the comment that a sweep of the example gets', async () => {
  const site = await Site.open();
  const edit = (repo) =>
    repo
      .replace('configs/example-master.yaml', 'engine:v1.0.0', 'engine:v1.1.0')
      .addEntry('toy-fp8-local-single', '', 'https://github.com/acme/bench/pull/1');
  site.propose({ edit });
  const run = site.event('labeled', 'full-sweep-fail-fast');
  await site.plan(run);
  expect((await site.finish(run)).outputs.state).toBe('passed');

  const quoted = `\n${site.comment().replace(/^/gm, '> ').replace(/ $/gm, '')}\n\n`;
  const manual = new Repo(ROOT);
  const shown = () => SHOWN.exec(manual.read(PAGE))[0];
  if (process.env.SWEEPGATE_UPDATE_DOCS && steady(shown()) !== steady(quoted)) manual.replace(PAGE, SHOWN, quoted);
  expect(steady(shown())).toBe(steady(quoted));
});

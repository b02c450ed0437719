import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { describeWith } from '../support/needs.ts';
import { pathWithLlama } from '../support/own-engine.ts';
import { MASTER, RUNNERS } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm } from '../support/slurm.ts';
import { act, SLOW } from './support/act.ts';
import { editSettings, Site } from './support/site.ts';

describeWith(['act', 'llama-server', ...SLURM], 'a real engine under act', () => {
  let slurm;
  beforeAll(async () => void (slurm = await startSlurm()));
  afterAll(() => slurm?.stop());

  test(
    'a labelled pull request sweeps two values of a llama-server flag, and the comment compares them',
    async () => {
      const repo = Repo.with({ 'README.md': 'Benchmarks\n' });
      expect(repo.run(['init', '--example', 'llama-cpp'], slurm.env).status).toBe(0);
      const marks = new Repo(scratchFolder());
      repo.append(RUNNERS, `    env: { PATH: '${pathWithLlama()}' }\n`);
      repo.replace(
        MASTER,
        'llama-server --model',
        `echo "$PARAM_PARALLEL" >>${marks.path('starts')}; llama-server --model`,
      );
      editSettings(repo, { launch: { 'poll-seconds': 0.2 } }).commit('Set up sweepgate');
      const site = await Site.open({ repo });
      site.propose({ edit: () => repo.replace(MASTER, 'parallel: [1, 4]', 'parallel: [1, 2]').addEntry('tiny-llama') });

      const { status, artifact } = await act(site, site.event('labeled', 'full-sweep-fail-fast'), {
        clusterEnv: slurm.env,
      });
      expect([status, marks.read('starts'), slurm.jobs('all').length]).toEqual([0, '1\n2\n', 2]);
      const rows = artifact('results_bmk', 'agg_bmk.json');
      expect(rows.map(({ params, conc }) => `${params.parallel}/${conc}`)).toEqual([
        '1/1',
        '1/2',
        '1/4',
        '2/1',
        '2/2',
        '2/4',
      ]);
      expect(site.comment()).toMatch(/parallel=2`: [-+][\d.]+% total throughput against `parallel=1`, over 3 points/);
      expect(site.comment().match(/^\| `128_64 tp1 parallel=2` \| \d \| [\d,]+ \([-+][\d.]+%\)/gm)).toHaveLength(3);
    },
    SLOW,
  );
});

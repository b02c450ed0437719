import { describe, expect, test } from '@jest/globals';
import {
  CHANGELOG,
  configWith,
  MASTER,
  repoWithConfigs,
  role,
  SETTINGS,
  smallRepo,
  toYaml,
} from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

const plan = (repo, ...flags) => repo.run(['plan', '--format', 'json', ...flags]).json();
const names = (repo, ...flags) => plan(repo, ...flags).jobs.map(({ name }) => name);
const refusal = (words) => ({ status: 1, stdout: '', stderr: expect.stringContaining(words) });

test('a change without an entry has an empty plan', () => {
  expect(plan(smallRepo())).toMatchObject({ version: 1, jobs: [], canary: null, shards: [] });
  expect(smallRepo().run(['plan'])).toMatchObject({
    status: 0,
    stdout: 'No jobs: the change adds no changelog entry.\n',
  });
});

test('jobs carry what later steps need, and the canary is the smallest', () => {
  const { jobs, canary, cost } = plan(smallRepo().addEntry('large-*'), '--label', 'full-sweep-fail-fast');
  expect(jobs[0]).toMatchObject({
    kind: 'benchmark',
    config: 'large-h100-disagg',
    runsOn: ['cluster:h100-east'],
    clusters: ['h100-east'],
    nodes: 2,
    gpus: 16,
    timeLimitMinutes: 240,
    recipe: { file: 'recipes/disagg.yaml' },
    assumed: [],
  });
  expect(jobs.find(({ id }) => id === canary).name).toBe('large-h100-agentic agentic tp8 c1');
  // Three agentic hours on 8 GPUs; then 4 jobs of 8 GPUs for 8 hours and 2 of 16 for 4.
  expect(cost.total).toMatchObject({ benchmarkJobs: 4, evalJobs: 2, gpuHours: { floor: 24, ceiling: 384 } });
  expect(cost.labels.find(({ label }) => label === 'sweep-enabled')).toMatchObject({
    benchmarkJobs: 2,
    gpuHours: { floor: 8 },
  });
});

test('the canary is on the fewest nodes, although a larger job has a lower concurrency', () => {
  const repo = repoWithConfigs({
    'two-nodes': configWith([1024, 1024], [{ prefill: role(), decode: role(), 'conc-list': [1] }]),
    'one-node': configWith([1024, 1024], [{ tp: 8, 'conc-list': [64, 32] }]),
  });
  const { jobs, canary } = plan(repo.addEntry('*'));
  expect(jobs.map(({ nodes }) => nodes)).toEqual([2, 1, 1]);
  expect(jobs.find(({ id }) => id === canary).name).toBe('one-node 1k1k tp8 c32');
});

test('ids are unique, survive unrelated changes, and follow the recipe', () => {
  const repo = smallRepo().replace(MASTER, '[4, 16]', '[4, 4]').addEntry('*');
  const ids = () => plan(repo).jobs.map(({ id }) => id);
  const before = ids();
  expect(new Set(before).size).toBe(before.length);
  repo.append('recipes/disagg.yaml', '# A note.\n').commit();
  expect(plan(repo, '--base', 'HEAD~1').jobs.map(({ id }) => id)).toEqual(before);
  repo.append('recipes/disagg.yaml', 'backend: { seed: 1 }\n').addEntry('*');
  expect(ids().filter((id) => !before.includes(id))).toEqual([
    expect.stringMatching(/^large-h100-disagg-c8/),
    expect.stringMatching(/-eval-/),
  ]);
});

describe('evals', () => {
  test("no-evals drops an entry's evals, and leaves them to another entry", () => {
    const repo = smallRepo().addEntry('small-h100', 'no-evals: true');
    expect(names(repo)).toEqual(['small-h100 8k1k tp4 c4', 'small-h100 8k1k tp4 c16']);
    expect(names(repo.addEntry('small-*')).slice(2)).toEqual(['small-h100 8k1k tp4 c16 eval']);
  });

  test.each(['evals-only: true', 'all-evals: true', 'eval-min-prefill-ep: 2'])(
    'no-evals conflicts with %s',
    (field) => {
      expect(smallRepo().addEntry('small-h100', `no-evals: true\n  ${field}`).run(['plan'])).toMatchObject(
        refusal('contradicts'),
      );
    },
  );

  test.each(['evals-only', 'all-evals'])('no-evals conflicts with the label %s', (label) => {
    expect(smallRepo().addEntry('small-h100', 'no-evals: true').run(['plan', '--label', label])).toMatchObject(
      refusal('contradicts the label'),
    );
  });
});

describe('labels', () => {
  test('a new label is one line of settings, and the usual ones stay', () => {
    const repo = smallRepo({
      [SETTINGS]: 'labels: { primary: { quick: { trim: true, fail-fast: true } } }\n',
    }).addEntry('small-h100');
    expect(plan(repo, '--label', 'Quick', 'docs')).toMatchObject({
      policy: { label: 'quick', trim: true, failFast: true },
      canary: null,
    });
    expect(repo.run(['plan', '--label', 'quick', 'sweep-enabled'])).toMatchObject(refusal('label/conflict'));
  });

  test('agentx-fast shortens agentic rows, but keeps their fingerprints', () => {
    const repo = smallRepo().addEntry('large-h100-agentic');
    const [{ row }] = plan(repo).jobs;
    expect(plan(repo, '--label', 'agentx-fast').jobs[0].row).toEqual({ ...row, duration: 1200 });
  });
});

describe('append-only', () => {
  const appending = (repo, key = 'small-h100') => repo.addEntry(key, 'append-only: true');
  const wider = () => smallRepo().replace(MASTER, '[4, 16]', '[4, 16, 64]');

  test('runs only the added points, without evals', () => {
    expect(names(appending(wider()))).toEqual(['small-h100 8k1k tp4 c64']);
    expect(
      names(
        appending(
          smallRepo().replace(MASTER, '[8, 32]', '[8, 32, 48]').replace('recipes/disagg.yaml', '8x32', '8x32x48'),
          'large-h100-disagg',
        ),
      ),
    ).toEqual(['large-h100-disagg 8k1k 1P tp8 + 1D tp8/ep8/dpa c48']);
  });

  test('may add a topology to a series', () => {
    const repo = smallRepo().replace(MASTER, '[4, 16] }', '[4, 16] }\n          - { tp: 8, conc-list: [4] }');
    expect(names(appending(repo))).toEqual(['small-h100 8k1k tp8 c4']);
  });

  test.each([
    ['adds no point', () => smallRepo()],
    ['removes or alters points', () => wider().replace(MASTER, 'engine:v1', 'engine:v9')],
    ['touches `large-h100-agentic`', () => wider().replace(MASTER, 'conc-end: 4', 'conc-end: 8')],
    ["can't share a change", () => wider().addEntry('large-h100-disagg')],
    [
      'exactly this one image',
      () =>
        smallRepo().replace(
          MASTER,
          '[4, 16] }',
          '[4, 16] }\n          - { tp: 4, spec-decoding: mtp, conc-list: [4] }',
        ),
    ],
  ])('is refused when it says: %s', (words, change) => {
    expect(appending(change()).run(['plan'])).toMatchObject(refusal(words));
  });

  describe('where a second config draws on the same curve', () => {
    const config = (tp, concurrencies, image) =>
      configWith([8192, 1024], [{ tp, 'conc-list': concurrencies }], { image });
    const appendingToBoth = (secondImage) => {
      const repo = repoWithConfigs({
        first: config(4, [4], 'acme/engine:v1'),
        second: config(8, [4], secondImage),
      });
      repo.write(MASTER, toYaml({ first: config(4, [4, 8], 'acme/engine:v1'), second: config(8, [4], secondImage) }));
      return appending(repo, ['first', 'second']);
    };

    test('it runs if both have one image', () => {
      expect(names(appendingToBoth('acme/engine:v1'))).toEqual(['first 8k1k tp4 c8']);
    });

    test('it is refused if their images differ', () => {
      expect(appendingToBoth('acme/engine:v2').run(['plan'])).toMatchObject(
        refusal('`first` gets points on a series that did not have exactly this one image'),
      );
    });
  });

  test("can't name a new config, or go with an eval label", () => {
    expect(
      appending(
        smallRepo().append(MASTER, `\n${smallRepo().read(MASTER).split('\n\n')[0].replace('small-h100', 'new')}\n`),
        'new',
      ).run(['plan']),
    ).toMatchObject(refusal('is a new config'));
    expect(appending(wider()).run(['plan', '--label', 'all-evals'])).toMatchObject(refusal('eval label'));
  });
});

describe('revisions', () => {
  function branch() {
    const repo = smallRepo();
    repo.git('switch', '-q', '-c', 'topic');
    repo.addEntry('small-h100').commit();
    repo.commit('More');
    repo.git('switch', '-q', 'main');
    repo.addEntry('large-*').commit();
    return repo;
  }

  test('--head is read from git, whatever is checked out', () => {
    const repo = branch().write(MASTER, 'broken: [');
    expect(plan(repo, '--head', 'topic')).toMatchObject({
      base: repo.git('rev-parse', 'main~1'),
      head: repo.git('rev-parse', 'topic'),
      jobs: { length: 3 },
    });
  });

  test.each([[[]], [['--base', 'origin/main']]])(
    'a shallow clone of one branch fetches its base, given %j',
    (flags) => {
      const clone = Repo.clone(`file://${branch().dir}`, '--depth=1', '--branch=topic');
      expect(names(clone, ...flags)).toHaveLength(3);
    },
  );

  test('a shallow clone that cannot fetch says how to get the base', () => {
    const origin = branch();
    const clone = Repo.clone(`file://${origin.dir}`, '--depth=1', '--branch=topic');
    origin.remove('.git');
    expect(clone.run(['plan', '--base', 'HEAD~1'])).toMatchObject(refusal('git fetch --unshallow'));
  });

  test('a fault in an unselected config does not stop a plan, but rewritten history does', () => {
    const repo = smallRepo().replace(MASTER, 'conc-end: 4', 'conc-end: none').addEntry('small-h100');
    expect(names(repo)).toHaveLength(3);
    expect(repo.replace(CHANGELOG, /^[^]*?\n\n/, '').run(['plan'])).toMatchObject(refusal('removes 1 old entry'));
  });
});

test('--matrix plans a selection, with a job apart for each eval', () => {
  expect(names(smallRepo(), '--matrix', 'test-config --config-keys small-h100 --conc 16')).toEqual([
    'small-h100 8k1k tp4 c16',
    'small-h100 8k1k tp4 c16 eval',
  ]);
});

test.each([
  [6, 'above the limit of 20,000'],
  [26, 'than the limit of 100,000'],
])('a plan of %i huge configs is refused', (count, words) => {
  const huge = configWith([1, 1], [{ tp: 1, 'conc-list': Array.from({ length: 4000 }, (_, index) => index + 1) }]);
  const configs = Object.fromEntries(Array.from({ length: count }, (_, index) => [`huge-${index}`, huge]));
  expect(repoWithConfigs(configs).addEntry('huge-*').run(['plan'])).toMatchObject(refusal(words));
});

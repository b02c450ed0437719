import { expect, test } from '@jest/globals';
import {
  checked,
  configWith,
  MASTER,
  RUNNERS,
  SETTINGS,
  SMALL_PROJECT,
  smallRepo,
  toYaml,
} from '../support/projects.ts';

const RECIPE_LINE = '- CONFIG_FILE=recipes/disagg.yaml';
const withSetting = (setting) =>
  smallRepo({
    [SETTINGS]: "launch: { command: ['true'] }\n",
    [RUNNERS]: `${SMALL_PROJECT[RUNNERS]}    slurm: { squash: { dir: /images, import: unchecked } }\n`,
  })
    .replace(MASTER, RECIPE_LINE, `${RECIPE_LINE}\n                - ${setting}`)
    .addEntry('large-h100-disagg');

test.each([
  ...['SLURM_CLUSTERS', 'SLURM_CONF', 'RUNNER_NAME', 'RESULT_FILENAME', 'SWEEPGATE_X', 'GITHUB_SHA', 'LD_PRELOAD'].map(
    (name) => [name, 'x', 'config/schema'],
  ),
  ['FLAGS', 'x'.repeat(2 ** 17), 'config/schema'],
  ['ROUTER_IMAGE', 'acme/Router:v1', 'image/invalid'],
])('check refuses the %s that a run would refuse', (name, value, rule) => {
  const repo = withSetting(`${name}=${value}`);
  expect(checked(repo).errors).toEqual([rule]);
  expect(repo.run(['stage', '--dry-run']).status).toBe(1);
});

test.each(['SLURM_PARTITION=batch', 'ROUTER_IMAGE=acme/router:v1', 'ROUTER_IMAGE=/images/Router.sqsh'])(
  'both accept %s',
  (setting) => {
    const repo = withSetting(setting);
    expect(checked(repo).errors).toEqual([]);
    for (const command of ['stage', 'run']) expect(repo.run([command, '--dry-run']).status).toBe(0);
  },
);

test.each([
  ['TP=8', ['config/schema']],
  ['ISL=128', ['config/schema']],
  ['MODEL=/models/local', []],
])('on one node, %s may not make the job differ from its row', (setting, errors) => {
  const config = configWith([128, 32], [{ tp: 2, 'conc-list': [1], 'additional-settings': [setting] }]);
  expect(
    checked(
      smallRepo()
        .append(MASTER, toYaml({ own: config }))
        .addEntry('own'),
    ).errors,
  ).toEqual(errors);
});

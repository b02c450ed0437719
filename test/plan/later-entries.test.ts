// Retired entries, video scenarios, and what the later presets do to a plan.
import { describe, expect, test } from '@jest/globals';
import { asOctober, fragmentFiles, fragmentRepo } from '../support/fragments.ts';
import { CHANGELOG, checked, MASTER, SETTINGS, smallRepo } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

const refusal = (words) => ({ status: 1, stderr: expect.stringContaining(words) });

describe('a retired entry', () => {
  const removed = () => smallRepo().replace(MASTER, /^[^]*?\n\n/, '');

  test('is written for what the change removes, passes, and plans nothing', () => {
    const repo = removed();
    expect(repo.run(['changelog', 'add', '--retired', '-m', 'Drop it.']).stdout).toMatch(/small-h100[^]*retired: true/);
    expect(checked(repo).diagnostics).toEqual([]);
    expect(repo.run(['plan', '--format', 'json']).json().jobs).toEqual([]);
  });

  test.each([
    ['tiny-*', 'retired: true', [], 'changelog/retired'],
    ['*-h100*', 'retired: true', [], 'changelog/retired'],
    ['small-h100', 'retired: true', ['--label', 'all-evals'], 'changelog/retired'],
    ['small-h100', 'retired: true\n  no-evals: true', [], 'changelog/schema'],
    ['small-h100', 'retired: false', [], 'changelog/unknown-key'],
  ])('for %s with %j and %j gives %s', (key, extra, flags, rule) => {
    expect(checked(removed().addEntry(key, extra), ...flags).errors).toEqual([rule]);
  });
});

describe('a video config', () => {
  const video = [
    { spec: 'clip.yaml', set: 'short', 'search-space': [{ gpus: 8, 'conc-list': [1], 'srt-recipe': 'v.yaml' }] },
  ];
  const repo = () => fragmentRepo(({ one }) => (one.scenarios = { 'video-generation': video }));
  const CANNOT = "can't run the scenario `video-generation`";

  test('is accepted with a notice, and stops no other config', () => {
    expect(checked(repo(), '--all')).toMatchObject({ status: 0, notices: ['config/schema'], warnings: [] });
    const { json, stderr } = repo().run(['matrix', 'full-sweep']);
    expect([json().length, stderr]).toEqual([1, expect.stringContaining(CANNOT)]);
    expect(repo().addEntry('*').run(['plan']).status).toBe(0);
  });

  test("says that it can't be run when it is selected", () => {
    expect(repo().run(['matrix', 'test-config', '--config-keys', 'one'])).toMatchObject(refusal(CANNOT));
    expect(repo().run(['matrix', 'full-sweep', '--scenario-type', 'video-generation'])).toMatchObject(refusal(CANNOT));
    expect(repo().addEntry('one').run(['plan'])).toMatchObject(refusal(CANNOT));
    expect(repo().addEntry('*', 'scenario-type: [video-generation]').run(['plan'])).toMatchObject(refusal(CANNOT));
  });
});

describe('a plan', () => {
  const planOf = (change) => fragmentRepo(change).addEntry('*').run(['plan', '--format', 'inferencex']);

  test("in InferenceX's format spells out its month's defaults", () => {
    expect(planOf(asOctober).json().single_node['8k1k'][0]['require-power']).toBe(false);
    const november = planOf().json();
    expect(november.single_node['8k1k'][0]).not.toHaveProperty('require-power');
    expect(november.multi_node['8k1k']).toMatchObject([
      { 'require-power': false, power: false, prefill: { 'dwdp-size': 1 }, decode: { 'dwdp-size': 1 } },
    ]);
  });

  test('refuses sequence lengths that the preset does not list', () => {
    expect(planOf((project) => (project.item = { isl: 2048 }))).toMatchObject(refusal('1k1k and 8k1k'));
  });
});

describe.each([
  ['inferencex-2026-10', asOctober],
  ['inferencex-2026-11', undefined],
])('a project in the layout of %s', (preset, format) => {
  const files = Object.entries(fragmentFiles(format)).filter(([file]) => file !== SETTINGS);
  const repo = () => Repo.with(Object.fromEntries(files.map(([file, text]) => [`inferencex-e2e/${file}`, text])));

  test('gets that preset from init, and then passes', () => {
    const installed = repo();
    expect(installed.run(['init', '--uses', 'acme/sweepgate@v1', '--format', 'json']).json().preset).toBe(preset);
    expect(checked(installed, '--all').diagnostics).toEqual([]);
  });

  test.each([[[]], [['--preset', 'inferencex-2026-09']]])('is told of it by check %j', (flags) => {
    const { stdout, stderr } = repo()
      .append(`inferencex-e2e/${CHANGELOG}`, '# A note.\n')
      .run(['check', ...flags]);
    expect(stdout + stderr).toContain(`--preset ${preset}`);
  });
});

test('check --all finds an old link that leads to no pull request', () => {
  const repo = smallRepo().replace(CHANGELOG, 'https://github.com/acme/bench/pull/1', 'TBD');
  repo.commit();
  expect([checked(repo).errors, checked(repo, '--all').errors]).toEqual([[], ['changelog/link']]);
});

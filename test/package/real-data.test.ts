import { expect, test } from '@jest/globals';
import path from 'node:path';
import { describeWith } from '../support/needs.ts';
import { checked } from '../support/projects.ts';
import { Repo, ROOT } from '../support/repo.ts';

const AUGUST = ['--preset', 'inferencex-2026-08'];

describeWith(['real data'], "on InferenceX's last revision", () => {
  test('check --all finds the known faults and no others', () => {
    const errors = checked(Repo.real(), '--all', ...AUGUST).diagnostics.filter(({ severity }) => severity === 'error');
    const pairs = new Map(errors.map(({ rule, config, recipe }) => [`${rule} ${config} ${recipe}`, rule]));
    const counts = {};
    for (const rule of pairs.values()) counts[rule] = (counts[rule] ?? 0) + 1;
    expect(counts).toEqual({
      'recipe/gpus': 15,
      'recipe/router': 5,
      'recipe/image': 2,
      'recipe/concurrency': 2,
      'yaml/duplicate-key': 2,
    });
  });

  test('a new image changes 35 points in the image alone, at the known cost', () => {
    const repo = Repo.real();
    const [key, old, image] = ['kimik3-fp4-h200-vllm-agentic', 'vllm/vllm-openai:kimi-k3', 'vllm/vllm-openai:v0.29.0'];
    repo.replace('configs/nvidia-master.yaml', `\n${key}:\n  image: ${old}`, `\n${key}:\n  image: ${image}`);
    const recipes = repo.git('ls-files', '*/kimi-k3/agentic/agg-h200-*').split('\n');
    expect(recipes).toHaveLength(3);
    for (const recipe of recipes) repo.write(recipe, repo.read(recipe).replaceAll(old, image));

    expect(repo.run(['diff', '--only', 'image', ...AUGUST])).toMatchObject({
      status: 0,
      stdout: `${key}: 35 points changed (only \`image\` and the recipes' record of it)\n`,
    });
    repo.run(['changelog', 'add', '-m', 'Update the image.', ...AUGUST]);
    expect(checked(repo, ...AUGUST).diagnostics).toMatchObject([{ rule: 'image/unavailable', severity: 'notice' }]);
    const { cost } = repo.run(['plan', '--format', 'json', ...AUGUST]).json();
    const amount = { benchmarkJobs: 35, evalJobs: 2, nodes: 4, gpus: 32, gpuHours: { floor: 1120, ceiling: 9472 } };
    expect(cost).toMatchObject({ total: amount, clusters: [{ cluster: 'h200-dgxc', ...amount }] });
    expect(cost.labels.find(({ label }) => label === 'sweep-enabled').benchmarkJobs).toBe(3);
  });

  test("the last commit is planned, run with the example's workload, and reported", () => {
    const repo = Repo.real();
    const command = [process.execPath, path.join(ROOT, 'examples/workload/launch.mjs')];
    const launch = { command, 'cancel-by-runner-name': false };
    repo.write('configs/sweepgate.yaml', JSON.stringify({ preset: 'inferencex-2026-08', launch }));
    const { jobs } = repo.run(['plan', '--base', 'HEAD~1', '--format', 'json', '--output', 'plan.json']).json();
    expect(jobs.length).toBeGreaterThan(4);
    expect(repo.run(['run', '--plan', 'plan.json', '--parallel', '2'])).toMatchObject({ status: 0 });

    const { status, stdout } = repo.run(['report', '--plan', 'plan.json']);
    expect(status).toBe(0);
    expect(stdout).toContain('dsv4-fp4-b200-vllm-agentic-mtp');
    for (const { row } of jobs) expect(stdout).toMatch(new RegExp(`^\\|.*tp${row.tp}.*\\| ${row.conc} \\|`, 'm'));
  });
});

// InferenceX's projects from after August.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { withPythonLauncher } from '../cluster/support/python-launcher.ts';
import { describeWith, REAL_DATA } from '../support/needs.ts';
import { checked } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { SLURM, startSlurm } from '../support/slurm.ts';

const ROOT = 'inferencex-e2e';

/** A copy of one project, with the preset that `init` gives it. */
function installed(name) {
  const repo = Repo.with({});
  cpSync(path.join(REAL_DATA, 'later', name), repo.dir, { recursive: true });
  const { preset } = repo.run(['init', '--uses', 'acme/sweepgate@v1', '--format', 'json']).json();
  repo.commit();
  return { repo, preset };
}

describeWith(['real data'], "on InferenceX's later projects", () => {
  test.each([
    ['october', 'inferencex-2026-10', ['changelog/link', 'recipe/router']],
    ['november', 'inferencex-2026-11', ['recipe/router']],
    ['late-november', 'inferencex-2026-11', []],
  ])('%s is recognised as %s, has the errors %j, and each point has its variant', (name, expected, rules) => {
    const { repo, preset } = installed(name);
    expect([preset, [...new Set(checked(repo, '--all').errors)].sort()]).toEqual([expected, rules]);

    const { recipes } = repo.run(['recipe', '*', '--format', 'json']).json();
    const variants = recipes
      .filter(({ row }) => !row.prefill)
      .map(({ config, row, variant }) => ({
        config,
        conc: row.conc,
        tp: row.tp,
        'kv-offloading': row['kv-offloading'] ?? null,
        variant,
      }));
    expect(variants).toEqual(JSON.parse(repo.read('variants.json')));
  });
});

describeWith(['real data', 'mksquashfs', ...SLURM], "in InferenceX's November project", () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()));
  afterAll(() => slurm.stop());

  test.each([
    ['qwen3.5-fp8-b200-sglang-agentic-mtp', 'lmsysorg/sglang:v9.0.0'],
    ['dsr1-fp4-b200-sglang', 'lmsysorg/sglang:v9.0.0'],
    ['dsr1-fp4-b200-dynamo-trt', 'nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:9.0.0'],
  ])('a new image for %s is checked, planned, run by a stand-in launcher, and reported', (key, image) => {
    const { repo } = installed('november');
    const { env, variablesOf } = withPythonLauncher(repo, ROOT);
    // Images are staged, by the stand-in for enroot, and must not go to the clusters' own folders.
    const runnersFile = `${ROOT}/configs/runners.yaml`;
    repo.write(runnersFile, repo.read(runnersFile).replace(/(?<=squash:\n +dir: ).*/g, scratchFolder()));
    repo.commit();
    expect(repo.run(['bump', key, '--image', image]).status).toBe(0);
    expect(repo.git('diff', '--name-only').split('\n')).toEqual([
      `${ROOT}/configs/nvidia-master.yaml`,
      `${ROOT}/perf-changelog.yaml`,
    ]);
    expect(checked(repo).errors).toEqual([]);

    const { jobs, runners } = repo.run(['plan', '--format', 'json', '--output', 'plan.json']).json();
    expect(new Set(jobs.map(({ kind }) => kind))).toEqual(new Set(['benchmark', 'eval']));
    const [runner] = runners.labels[jobs[0].row.runner];
    expect(repo.run(['run', '--plan', 'plan.json', '--runner', runner], { ...env, ...slurm.env })).toMatchObject({
      status: 0,
    });
    for (const job of jobs) expect(variablesOf(job)).toMatchObject({ IMAGE: image, SRT_RECIPE: job.row['srt-recipe'] });

    const { status, stdout } = repo.run(['report', '--plan', 'plan.json']);
    expect([status, stdout]).toEqual([0, expect.stringContaining(key)]);
    for (const conc of jobs.flatMap(({ row }) => row.conc)) expect(stdout).toContain(`| ${conc} |`);
  });
});

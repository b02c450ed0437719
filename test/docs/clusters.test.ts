import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Repo, ROOT } from '../support/repo.ts';

const page = ['docs/clusters.md', 'docs/cluster-reference.md']
  .map((file) => readFileSync(path.join(ROOT, file), 'utf8'))
  .join('\n');

test("the operator's page has a cluster entry that works, and names every variable of the contract", () => {
  const repo = Repo.example();
  for (const [, content, file] of page.matchAll(/```yaml\n(# (configs\/\S+)\n.*?)```/gs)) repo.write(file, content);
  repo.append('configs/sweepgate.yaml', 'recipes: { root: examples/recipes/ }\n');
  repo.replace('configs/example-master.yaml', /runner: \S+/g, 'runner: cluster:h200-east');
  expect(repo.run(['plan', '--matrix', 'full-sweep', '-o', 'plan.json']).stderr).toBe('');

  const { jobs } = repo.run(['run', '--plan', 'plan.json', '--dry-run', '--format', 'json']).json();
  expect(jobs[0].argv).toEqual(expect.arrayContaining(['sbatch', '--partition=batch', '--gres=gpu:h200:2']));
  expect(repo.run(['run', '--plan', 'plan.json', '--dry-run']).stdout).toContain('--container-image=/shared/images/');
  const names = jobs.flatMap(({ env }) => Object.keys(env)).map((name) => name.replace(/^(PREFILL|DECODE)_/, ''));
  const undocumented = new Set(names.filter((name) => !page.includes(`\`${name}\``)));
  expect([...undocumented]).toEqual(['ENGINE_ARGS']);
});

import { beforeAll, expect, test } from '@jest/globals';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describeWith } from '../support/needs.ts';
import { cleanEnv, Repo, ROOT } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';

const OFFLINE = ['--offline', '--no-audit', '--no-fund', '--no-update-notifier'];
const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, ...OFFLINE, '--cache', scratchFolder()], {
    cwd,
    env: cleanEnv(),
    encoding: 'utf8',
    stdio: 'pipe',
  });
/** By the source from which it was installed, a folder that has the package. */
const homes = {};

beforeAll(() => {
  const copy = new Repo();
  const files = new Repo(ROOT).git('ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const file of [...files.filter((name) => existsSync(path.join(ROOT, name))), 'dist', 'schemas']) {
    cpSync(path.join(ROOT, file), copy.path(file), { recursive: true });
  }
  copy.git('init', '-q');
  copy.commit();
  const folder = scratchFolder();
  const tarball = path.join(folder, npm(copy.dir, 'pack', '--silent', '--pack-destination', folder).trim());
  for (const [name, source] of Object.entries({
    'the packed tarball': tarball,
    'a git URL': `git+file://${copy.dir}`,
  })) {
    homes[name] = new Repo().write('package.json', '{}');
    npm(homes[name].dir, 'install', source);
  }
});

for (const [version, program] of [
  ['this Node', 'node'],
  ['the lowest Node', 'node20.12'],
  ['Node 24', 'node24'],
]) {
  describeWith([program], `on ${version}`, () => {
    test.each(['the packed tarball', 'a git URL'])(
      '%s gives a sweepgate that runs init, check and the example',
      (source) => {
        const home = homes[source];
        expect(readFileSync(home.path('node_modules/sweepgate/dist/licenses.txt'), 'utf8')).toMatch(
          /js-yaml [\d.]+ \(MIT\)[^]*Permission is hereby granted/,
        );

        const node = execFileSync(program, ['-p', 'process.execPath'], { encoding: 'utf8' }).trim();
        const env = cleanEnv({
          PATH: [home.path('node_modules/.bin'), path.dirname(node), process.env.PATH].join(path.delimiter),
        });
        const repo = Repo.with({ 'README.md': 'Benchmarks\n' });
        const sweepgate = (...args) => {
          const result = spawnSync('sweepgate', args, { cwd: repo.dir, env, encoding: 'utf8' });
          expect({ args, ...result }).toMatchObject({ status: 0 });
          return result.stdout;
        };
        sweepgate('init', '--example');
        expect(repo.exists('.github/workflows/run-sweep.yml')).toBe(true);
        expect(sweepgate('check')).toContain('The check passed');
        sweepgate('plan', '--label', 'sweep-enabled', '--output', 'plan.json');
        sweepgate('run', '--plan', 'plan.json', '--parallel', '2');
        expect(sweepgate('report', '--plan', 'plan.json')).toContain('toy-fp8-local-disagg');
      },
    );
  });
}

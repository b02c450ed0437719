// Which libraries the built bundle loads. V8's coverage lists the loaded files, and their source maps name the sources.
import { afterEach, expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { runAction } from '../support/action.ts';
import { startGitHub, TOKENS } from '../support/github/server.ts';
import { closeServers, serve } from '../support/registry-front.ts';
import { Repo, ROOT } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';

const LIBRARIES = {
  octokit: /node_modules\/@octokit\//,
  undici: /node_modules\/undici\//,
  'http client': /src\/adapters\/http\.ts/,
  'ajv compiler': /node_modules\/ajv\/dist\/compile\//,
  '@actions/github': /node_modules\/@actions\/github\//,
};

/** `start` gets the variables for the process, and returns its result. */
async function loadedBy(start) {
  const folder = scratchFolder();
  const { status } = await start({ NODE_V8_COVERAGE: folder });
  const scripts = readdirSync(folder).flatMap((file) => JSON.parse(readFileSync(path.join(folder, file))).result);
  const sources = scripts
    .filter(({ url }) => url.startsWith(pathToFileURL(path.join(ROOT, 'dist')).href))
    .flatMap(({ url }) => JSON.parse(readFileSync(`${fileURLToPath(url)}.map`)).sources);
  expect(sources).toContainEqual(expect.stringContaining('src/entry/'));
  const libraries = Object.keys(LIBRARIES).filter((name) => sources.some((source) => LIBRARIES[name].test(source)));
  return { status, libraries };
}

function changedRepo() {
  const repo = Repo.example();
  repo.addEntry('toy-fp8-local-single').commit();
  return repo;
}

afterEach(closeServers);

test.each(['check --base HEAD~1', 'check --all', 'plan --base HEAD~1', 'diff --base HEAD~1', 'matrix full-sweep'])(
  '`%s` loads none of the large libraries',
  async (command) => {
    expect(await loadedBy((env) => changedRepo().run(command.split(' '), env))).toEqual({ status: 0, libraries: [] });
  },
);

test('`capacity` loads the HTTP client for telemetry, but not Octokit', async () => {
  const { host, requests } = await serve(({ reply }) => reply(503));
  const args = ['capacity', '--cluster', 'h200', '--telemetry', `http://${host}/`];
  const { libraries } = await loadedBy((env) => Repo.example().start(args, env).done);
  expect([libraries, requests.length]).toEqual([['undici', 'http client'], 1]);
});

test('`dispatch` loads Octokit and the HTTP client', async () => {
  const repo = Repo.example();
  const fake = await startGitHub();
  const args = ['dispatch', '--dry-run', '--pr', '1'];
  const { libraries } = await loadedBy((env) => repo.start(args, { ...env, ...fake.env, GH_TOKEN: TOKENS.app }).done);
  expect(libraries).toEqual(['octokit', 'undici', 'http client']);
});

test('an action loads @actions/github without Octokit', async () => {
  const options = { cwd: Repo.example().dir, inputs: { command: 'full-sweep' } };
  const { status, libraries } = await loadedBy((env) => runAction('actions/matrix', { ...options, env }));
  expect(status).toBe(0);
  expect(libraries).toContain('@actions/github');
  expect(libraries).not.toContain('octokit');
});

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parse } from 'yaml';
import { measuredConcurrencies } from '../../../src/matrix/row.ts';
import { runAction } from '../../support/action.ts';
import { runOf } from '../../support/github/routes/runs.ts';
import { TOKENS } from '../../support/github/server.ts';
import { Repo, ROOT } from '../../support/repo.ts';
import { Site } from '../../workflows/support/site.ts';

const EXAMPLES = createRequire(import.meta.url)('@octokit/webhooks-examples');
const COMMENTED = EXAMPLES.find(({ name }) => name === 'issue_comment').examples[0];

export const shipped = (file) => readFileSync(path.join(ROOT, 'workflows', file), 'utf8');

/** A site with e2e-tests.yml and more `files` on its default branch. */
export async function openSite({ files = {}, ...options } = {}) {
  const site = await Site.open(options);
  site.repo.write('.github/workflows/e2e-tests.yml', shipped('e2e-tests.yml'));
  for (const [file, text] of Object.entries(files)) site.repo.write(file, text);
  site.repo.commit('Install');
  return site;
}

/** Spawns a workflow's action in a shallow clone, with only the permissions that its job asks for. */
function play(site, workflow, action, { inputs, event, run }) {
  const [{ permissions }] = Object.values(parse(shipped(workflow)).jobs);
  site.github.tokens[workflow] = { ...site.github.tokens[TOKENS.actions], permissions };
  const cwd = Repo.clone(`file://${site.repo.dir}`, '--depth=1', '--no-checkout').dir;
  return runAction(`actions/${action}`, { cwd, event, inputs: { token: workflow, ...inputs }, env: site.envOf(run) });
}

/** The run that GitHub starts for a comment, with one of its real payloads. */
export function commentRun(site, comment, { action = 'created', sender = comment.author, from = '' } = {}) {
  const payload = {
    ...COMMENTED,
    action,
    issue: { ...COMMENTED.issue, number: comment.number, pull_request: {} },
    comment: {
      ...COMMENTED.comment,
      id: comment.id,
      user: { login: comment.author },
      body: comment.body,
      updated_at: new Date(comment.updatedAt).toISOString(),
    },
    changes: { body: { from } },
    sender: { login: sender },
  };
  return site.github.addRun({ workflow: 'comment-commands.yml', event: 'issue_comment', branch: 'main', payload });
}

export async function deliver(site, comment, { inputs, ...details } = {}) {
  const run = commentRun(site, comment, details);
  const result = await play(site, 'comment-commands.yml', 'comment-command', { inputs, event: run.payload, run });
  if (result.status !== 0) throw new Error(result.stdout);
  return { ...result, comment, answer: result.outputs.answer };
}

export const say = (site, author, body, inputs) => deliver(site, site.github.addComment(1, author, body), { inputs });

export function edit(site, comment, body, sender) {
  const from = comment.body;
  return deliver(site, Object.assign(comment, { body, updatedAt: site.github.now() }), {
    action: 'edited',
    sender,
    from,
  });
}

export function remove(site, comment) {
  site.github.comments.splice(site.github.comments.indexOf(comment), 1);
  return deliver(site, comment, { action: 'deleted' });
}

/** Plays follow-up.yml after a run, by default one for the present head. */
export async function followUp(site, after = site.event('synchronize'), inputs = {}) {
  const run = site.github.addRun({ workflow: 'follow-up.yml', event: 'workflow_run', branch: 'main' });
  const event = { workflow_run: runOf(site.github, after) };
  const result = await play(site, 'follow-up.yml', 'follow-up', {
    inputs: { 'run-id': after.id, ...inputs },
    event,
    run,
  });
  if (result.status !== 0) throw new Error(result.stdout);
  return result;
}

/** An ended sweep of the present head, with its real plan and without running its jobs. The first `failing` have no result. */
export async function swept(site, { labels = ['full-sweep-enabled'], failing = 0, origin, ...fields } = {}) {
  const planned = await site.repo.start(['plan', '--base=main', '--head=change', '--format=json', '--label', ...labels])
    .done;
  const plan = { ...planned.json(), repo: site.github.repo, pullRequest: 1, trigger: 'label', ...origin };
  const run = site.github.addRun({ conclusion: failing ? 'failure' : 'success', headSha: plan.head, ...fields });
  const jobs = plan.jobs.map(({ id, row }, index) => ({
    id,
    faults: [],
    ...(index < failing
      ? { verdict: 'failed', points: [] }
      : { verdict: 'passed', points: measuredConcurrencies(row) }),
  }));
  const counted = 'jobs passed failed cancelled skipped points measured compared warned regressed'.split(' ');
  const counts = Object.fromEntries(counted.map((name) => [name, 0]));
  const report = {
    version: 1,
    verdict: failing ? 'failed' : 'passed',
    counts,
    jobs,
    causes: [],
    comment: { en: '', zh: '', tables: '' },
  };
  site.github.addArtifact(run.id, 'sweepgate-plan', { 'plan.json': plan });
  site.github.addArtifact(run.id, 'sweep-report', { 'report.json': report });
  site.github.addArtifact(run.id, 'results_bmk', { 'agg_bmk.json': [] });
  return Object.assign(run, { plan });
}

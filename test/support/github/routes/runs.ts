import { parse } from 'yaml';
import { NO_CONTENT, NOT_FOUND, paged, refuse } from '../replies.ts';
import { timeText } from '../state.ts';

export const runOf = (github, run) => ({
  id: run.id,
  run_attempt: run.attempt,
  html_url: `${github.web}/actions/runs/${run.id}`,
  display_title: run.title,
  path: `.github/workflows/${run.workflow}`,
  event: run.event,
  status: run.status,
  conclusion: run.conclusion,
  head_branch: run.branch,
  head_sha: run.headSha,
  head_repository: { full_name: run.headRepo },
  pull_requests: run.pulls.map((number) => ({ number })),
  created_at: timeText(run.createdAt),
});

const withRun = (route) => (github, request) => {
  const run = github.run(request.params.run_id);
  return run ? route(github, request, run) : NOT_FOUND;
};

function listRuns(github, request) {
  const { event, branch, head_sha: headSha, status, created = '' } = request.query;
  const wanted = Object.entries({ workflow: request.params.workflow_id, event, branch, headSha });
  const found = github.runs
    .filter((run) => !run.unlisted && wanted.every(([field, value]) => value === undefined || run[field] === value))
    .filter((run) => [undefined, run.status, run.conclusion].includes(status))
    .filter((run) => timeText(run.createdAt) >= created.replace('>=', ''))
    .sort((a, b) => b.id - a.id);
  const wrap = (page) => ({ total_count: found.length, workflow_runs: page.map((run) => runOf(github, run)) });
  return paged(request, found.slice(0, 1000), wrap);
}

const cancel = (kind) =>
  withRun((github, _, run) => {
    if (run.status === 'completed') return refuse(409, 'Cannot cancel a workflow run that is completed.');
    run.cancelRequests.push(kind);
    if (github.endsOnCancel || kind === 'force') github.endRun(run.id, 'cancelled');
    return { status: 202 };
  });

/** With git, the workflow's file must be on the default branch and declare the inputs. */
function dispatch(
  github,
  { params: { workflow_id: workflow }, body: { ref, inputs = {}, return_run_details }, actor },
) {
  if (github.gitDir) {
    const text = github.git('cat-file', 'blob', `${github.defaultBranch}:.github/workflows/${workflow}`);
    if (text === undefined) return NOT_FOUND;
    if (!github.commitOf(`refs/heads/${ref}`)) return refuse(422, `No ref found for: ${ref}`);
    const declared = parse(text).on?.workflow_dispatch?.inputs ?? {};
    const unexpected = Object.keys(inputs).filter((name) => !declared[name]);
    if (unexpected.length > 0) return refuse(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  }
  if (JSON.stringify(inputs).length > 65_535) return refuse(422, 'inputs are too large.');
  const name = [inputs['test-name'] || inputs['generate-cli-command'], inputs['dispatch-id']].filter(Boolean).join(' ');
  const where = { branch: ref, headSha: github.commitOf(ref) ?? 'b'.repeat(40) };
  const run = github.addRun({
    workflow,
    event: 'workflow_dispatch',
    status: 'queued',
    title: `e2e Test - ${name}`,
    inputs,
    ...where,
  });
  github.emit('workflow_dispatch', actor, { workflow, inputs, run: run.id });
  if (!return_run_details || !github.returnsRunId) return NO_CONTENT;
  return { body: { workflow_run_id: run.id, html_url: `${github.web}/actions/runs/${run.id}` } };
}

function listArtifacts(github, request) {
  const { params, query } = request;
  const found = github.artifacts
    .filter(
      ({ runId, name }) => [undefined, String(runId)].includes(params.run_id) && [undefined, name].includes(query.name),
    )
    .toReversed();
  const artifactOf = ({ id, runId, name, zip, expired, createdAt }) => {
    const { branch, headSha, headRepo = github.repo } = github.run(runId) ?? {};
    const repos = { repository_id: 1, head_repository_id: headRepo === github.repo ? 1 : 2 };
    const workflow_run = { id: runId, head_branch: branch, head_sha: headSha, ...repos };
    return { id, name, size_in_bytes: zip.length, expired, created_at: timeText(createdAt), workflow_run };
  };
  return paged(request, found, (page) => ({ total_count: found.length, artifacts: page.map(artifactOf) }));
}

export const routes = {
  'actions/list-workflow-runs': ['actions: read', listRuns],
  'actions/list-workflow-runs-for-repo': ['actions: read', listRuns],
  'actions/get-workflow-run': ['actions: read', withRun((github, _, run) => ({ body: runOf(github, run) }))],
  'actions/list-jobs-for-workflow-run': [
    'actions: read',
    withRun((_, request, run) => {
      const jobs = run.jobs.map((job, index) => ({ id: index + 1, run_id: run.id, ...job }));
      return paged(request, jobs, (page) => ({ total_count: jobs.length, jobs: page }));
    }),
  ],
  'actions/cancel-workflow-run': ['actions: write', cancel('cancel')],
  'actions/force-cancel-workflow-run': ['actions: write', cancel('force')],
  'actions/create-workflow-dispatch': ['actions: write', dispatch],
  'actions/list-workflow-run-artifacts': ['actions: read', withRun(listArtifacts)],
  'actions/list-artifacts-for-repo': ['actions: read', listArtifacts],
  'actions/download-artifact': [
    'actions: read',
    (github, { params }) => {
      const artifact = github.artifacts.find(({ id }) => id === Number(params.artifact_id));
      if (!artifact) return NOT_FOUND;
      if (artifact.expired) return refuse(410, 'Artifact has expired');
      return { status: 302, headers: { location: `${github.url}/blobs/${artifact.id}` } };
    },
  ],
};

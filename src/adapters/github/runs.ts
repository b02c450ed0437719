import type { RestEndpointMethodTypes } from '@octokit/rest';
import { unlessRefused, type Runs, type WorkflowRun } from '../../ports/github.ts';
import type { Client } from './client.ts';

export type Reply = RestEndpointMethodTypes['actions']['getWorkflowRun']['response']['data'];

const WRITE = 'actions: write';

/** Also for the run in a `workflow_run` event, which has the same fields. */
export function runOf(reply: Reply): WorkflowRun {
  const headRepo = (reply.head_repository as Reply['head_repository'] | null)?.full_name;
  return {
    id: reply.id,
    attempt: reply.run_attempt ?? 1,
    title: reply.display_title,
    path: reply.path.replace(/@.*/, ''),
    event: reply.event,
    status: reply.status ?? 'queued',
    conclusion: reply.conclusion ?? undefined,
    head: { ref: reply.head_branch ?? undefined, sha: reply.head_sha, repo: headRepo },
    pullRequests: (reply.pull_requests ?? []).map(({ number }) => number),
    createdAt: Date.parse(reply.created_at),
  };
}

export function runs(client: Client): Runs {
  const { actions, repos } = client.api;
  const read = client.needs('actions: read');
  return {
    async list({ workflow, event, branch, status, createdSince, limit = 1000 }) {
      const created =
        createdSince === undefined ? undefined : `>=${new Date(createdSince).toISOString().slice(0, 19)}Z`;
      const query = { ...read, event, branch, status, created };
      const runsOf = (page: { workflow_runs: Reply[] }): Reply[] => page.workflow_runs;
      const found =
        workflow === undefined
          ? client.all(actions.listWorkflowRunsForRepo, query, runsOf, limit)
          : client.all(actions.listWorkflowRuns, { ...query, workflow_id: workflow }, runsOf, limit);
      return (await found).map(runOf);
    },
    async get(id) {
      const reply = await unlessRefused(actions.getWorkflowRun({ ...read, run_id: id }), 404);
      return reply && runOf(reply.data);
    },
    async jobs(id) {
      const jobs = await client.all(actions.listJobsForWorkflowRun, { ...read, run_id: id }, (page) => page.jobs);
      return jobs.map(({ status, conclusion }) => ({ status, conclusion: conclusion ?? undefined }));
    },
    async cancel(id, { force = false } = {}) {
      const cancel = force ? actions.forceCancelWorkflowRun : actions.cancelWorkflowRun;
      return (await unlessRefused<unknown>(cancel({ ...client.needs(WRITE), run_id: id }), 409)) !== undefined;
    },
    async dispatch(workflow, branch, inputs) {
      const fields = { workflow_id: workflow, ref: branch, inputs, return_run_details: true };
      const reply = await actions.createWorkflowDispatch({ ...client.needs(WRITE, { once: true }), ...fields });
      return (reply.data as { workflow_run_id?: number } | undefined)?.workflow_run_id;
    },
    async sendEvent(type, payload) {
      const scope = client.needs('contents: write', { once: true });
      await repos.createDispatchEvent({ ...scope, event_type: type, client_payload: payload });
    },
  };
}

// The service behind `@actions/artifact`. Like github.com, it lists at most 1,000 artifacts and answers bursts with 403.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

const MOST_LISTED = 1000;
const MOST_AT_ONCE = 16;
const MOST_OF_A_JOB = 500;

const refusal = (status, msg) => ({ status, body: { code: 'refused', msg } });
const digestOf = ({ zip }) => `sha256:${createHash('sha256').update(zip).digest('hex')}`;

/** Keeps its artifacts in the fake GitHub's list, so that the REST API has them too. */
export class ArtifactService {
  /** `{ method, name }`, in order. A transfer's method is `download` or `upload`. */
  requests = [];
  /** Says which requests to answer with 403, apart from those above the limit. */
  refuses = () => false;
  refused = 0;
  open = 0;
  uploads = new Map();

  constructor(github) {
    this.github = github;
  }

  async start() {
    this.server = createServer((request, response) => void this.serve(request, response));
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  /** What a runner gives the actions of a job. */
  envOf(run, job = 'job') {
    const claims = Buffer.from(JSON.stringify({ scp: `Actions.Results:${run.id}:${job}` })).toString('base64url');
    return { ACTIONS_RESULTS_URL: this.url, ACTIONS_RUNTIME_TOKEN: `e30.${claims}.unsigned` };
  }

  async serve(request, response) {
    const isBurst = ++this.open > MOST_AT_ONCE;
    const [url, sent] = [new URL(request.url, this.url), await buffer(request)];
    // Long enough for requests that start together to overlap.
    await setTimeout(1);
    const {
      status = 200,
      body,
      raw,
      headers,
    } = url.pathname.startsWith('/twirp/')
      ? this.call(url.pathname.split('/').at(-1), JSON.parse(sent), isBurst)
      : this.transfer(request.method, url, sent);
    this.open--;
    response.writeHead(status, headers).end(raw ?? (body && JSON.stringify(body)));
  }

  call(method, { workflow_run_backend_id: run, workflow_job_run_backend_id: job, ...asked }, isBurst) {
    const name = asked.name ?? asked.name_filter;
    this.requests.push({ method, name });
    if (isBurst || this.refuses(this.requests.at(-1), this.requests.length))
      return (this.refused++, refusal(403, 'Forbidden'));
    const { github } = this;
    const runId = Number(run);
    const found = github.artifacts.filter(
      (known) =>
        known.runId === runId &&
        known.name === (name ?? known.name) &&
        known.id === Number(asked.id_filter ?? known.id),
    );
    const [first] = found;
    const ids = { workflow_run_backend_id: run, workflow_job_run_backend_id: job };
    const answers = {
      ListArtifacts: () => ({
        artifacts: found.slice(0, MOST_LISTED).map((known) => ({
          ...ids,
          database_id: known.id,
          name: known.name,
          size: known.zip.length,
          digest: digestOf(known),
        })),
      }),
      GetSignedArtifactURL: () => ({ signed_url: `${this.url}/store/zips/${first.id}` }),
      DeleteArtifact: () => (
        github.artifacts.splice(github.artifacts.indexOf(first), 1),
        { ok: true, artifact_id: first.id }
      ),
      CreateArtifact: () => ({ ok: true, signed_upload_url: `${this.url}/store/uploads/${run}-${name}` }),
      FinalizeArtifact: () => {
        const { zip } = this.uploads.get(`${run}-${name}`);
        return { ok: true, artifact_id: github.addArtifact(runId, name, {}, { zip, job }).id };
      },
    };
    if (method !== 'CreateArtifact') return { body: answers[method]() };
    if (first) return refusal(409, 'an artifact with this name already exists on the workflow run');
    const ofJob = github.artifacts.filter((known) => known.runId === runId && known.job === job);
    return ofJob.length < MOST_OF_A_JOB ? { body: answers[method]() } : refusal(400, 'a job may upload 500 artifacts');
  }

  /** Azure's block blobs: the blocks, and then their order. */
  transfer(method, { pathname, searchParams }, sent) {
    const key = pathname.split('/').at(-1);
    if (method === 'GET') {
      const { name, zip } = this.github.artifacts.find(({ id }) => id === Number(key));
      this.requests.push({ method: 'download', name });
      return { raw: zip, headers: { 'content-type': 'application/zip' } };
    }
    const upload = this.uploads.get(key) ?? this.uploads.set(key, { blocks: new Map() }).get(key);
    if (searchParams.get('comp') === 'block') upload.blocks.set(searchParams.get('blockid'), sent);
    else
      upload.zip = Buffer.concat([...String(sent).matchAll(/<Latest>(.*?)</g)].map(([, id]) => upload.blocks.get(id)));
    return { status: 201 };
  }
}

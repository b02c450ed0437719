// A stand-in for GitHub's API that keeps state, and holds every request and reply to GitHub's own description.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';
import { ArtifactService } from './artifact-service.ts';
import { checkRequest, completeReply, findOperation } from './description.ts';
import { NOT_FOUND, refuse } from './replies.ts';
import * as comments from './routes/comments.ts';
import * as pulls from './routes/pulls.ts';
import * as repository from './routes/repository.ts';
import * as runs from './routes/runs.ts';
import { ACTIONS_BOT, State } from './state.ts';

export { ACTIONS_BOT };
/** A workflow's GITHUB_TOKEN, an app's token, and the personal token of `maintainer`. */
export const TOKENS = { actions: 'actions-token', app: 'app-token', maintainer: 'maintainer-token' };

const started = [];
afterAll(() => Promise.all(started.splice(0).map((github) => github.stop())));

class FakeGitHub extends State {
  /** `[permission, (github, { params, query, body, actor, url }) => reply]` by operation id. Tests may add or replace some. */
  routes = { ...pulls.routes, ...comments.routes, ...repository.routes, ...runs.routes };
  graphql = { ...pulls.graphql };
  /** With `permissions`, such as `{ contents: 'read' }`, a token has only those. */
  tokens = {
    [TOKENS.actions]: { login: ACTIONS_BOT },
    [TOKENS.app]: { login: 'refresh-app[bot]' },
    [TOKENS.maintainer]: { login: 'maintainer' },
  };
  /** Repositories other than ours that exist, such as one that takes a `repository_dispatch`. */
  otherRepos = [];
  /** `{ id, params, query, body, actor }`, in order. */
  requests = [];
  /** The texts of the GraphQL requests. */
  queries = new Set();
  violations = [];
  interceptors = [];

  async start() {
    this.server = createServer((request, response) => void this.serve(request, response));
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    this.env = { GITHUB_API_URL: this.url, GITHUB_REPOSITORY: this.repo };
    this.service = await new ArtifactService(this).start();
    return this;
  }

  /** Happens by itself after the test file. Fails if a request or a reply broke GitHub's description. */
  stop() {
    for (const { server } of [this, this.service]) server.close().closeAllConnections();
    if (this.violations.length > 0) throw new Error(this.violations.splice(0).join('\n'));
  }

  requestsTo(id) {
    return this.requests.filter((request) => request.id === id);
  }

  /** Puts `handle(request, proceed)` in front of an operation, or of any for '*', for its next `times` requests. */
  intercept(id, handle, times = 1) {
    this.interceptors.push({ id, handle, times });
  }

  /** `accepted`: it takes effect all the same. `drop`: the connection breaks instead. */
  fail(id, { status = 502, message = 'Server Error', headers, times = 1, accepted = false, drop = false } = {}) {
    const handle = (_, proceed) => {
      if (accepted) proceed();
      return { ...refuse(status, message), headers, drop };
    };
    this.intercept(id, handle, times);
  }

  /** Refuses everything for that long. A secondary limit says `retry-after`, the primary one when it resets. */
  limitRate(seconds, kind = 'primary') {
    const reset = Math.ceil(Date.now() / 1000) + seconds;
    const until = kind === 'primary' ? reset * 1000 : Date.now() + seconds * 1000;
    const reply =
      kind === 'primary'
        ? {
            ...refuse(403, 'API rate limit exceeded'),
            headers: { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': reset },
          }
        : { ...refuse(429, 'You have exceeded a secondary rate limit'), headers: { 'retry-after': seconds } };
    this.intercept('*', (_, proceed) => (Date.now() < until ? reply : proceed()), Infinity);
  }

  async serve(incoming, response) {
    let reply;
    try {
      reply = await this.answer(incoming, new URL(incoming.url, this.url), await text(incoming));
    } catch (error) {
      if (error.code !== 'ECONNRESET') this.violations.push(`${incoming.method} ${incoming.url}: ${error.message}`);
      reply = refuse(400, `the fake GitHub objects: ${error.message}`);
    }
    if (reply.drop) return void response.destroy();
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(reply.raw ?? JSON.stringify(reply.body));
  }

  answer({ method, headers }, url, sent) {
    const blob = this.artifacts.find(({ id }) => url.pathname === `/blobs/${String(id)}`);
    if (blob) return { raw: blob.zip, headers: { 'content-type': 'application/zip' } };
    const token = this.tokens[headers.authorization?.replace(/^(token|bearer) /i, '')];
    if (!token) return refuse(401, 'Bad credentials');
    if (headers['x-github-api-version'] !== '2022-11-28') throw new Error('the API version is not pinned');

    const body = sent === '' ? undefined : JSON.parse(sent);
    const { operation, params } = findOperation(method, url.pathname);
    const id = url.pathname === '/graphql' ? /\{\s*(\w+)/.exec(body.query)[1] : operation?.id;
    const [permission, route] = (operation ? this.routes : this.graphql)[id] ?? [];
    if (!route) throw new Error('there is no route for it');
    const request = { id, url, params, query: Object.fromEntries(url.searchParams), body, actor: token.login };
    this.requests.push(request);
    if (operation) checkRequest(operation, request.query, body);
    else this.queries.add(body.query);

    const proceed = () => {
      const [scope, level] = permission.split(': ');
      const allowed = !token.permissions || scope === 'metadata' || [level, 'write'].includes(token.permissions[scope]);
      const message = 'Resource not accessible by integration';
      if (!operation)
        return {
          body: allowed ? { data: { [id]: route(this, request) } } : { errors: [{ type: 'FORBIDDEN', message }] },
        };
      if (params.repo && ![this.repo, ...this.otherRepos].includes(`${params.owner}/${params.repo}`)) return NOT_FOUND;
      const reply = allowed ? route(this, request) : refuse(403, message);
      return reply.status >= 400
        ? reply
        : { ...reply, body: completeReply(operation, reply.status ?? 200, reply.body) };
    };
    const interceptor = this.interceptors.find((known) => [id, '*'].includes(known.id) && known.times-- > 0);
    return interceptor ? interceptor.handle(request, proceed) : proceed();
  }
}

/** Options are `repo`, `git` and `defaultBranch`. Spawn with `startNode` or `runAction`: a blocking call would starve it. */
export async function startGitHub(options = {}) {
  started.push(new FakeGitHub(options));
  return started.at(-1).start();
}

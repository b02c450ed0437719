import { spawnSync } from 'node:child_process';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { cleanEnv } from '../repo.ts';

export const ACTIONS_BOT = 'github-actions[bot]';
/** Events that start a run even when GITHUB_TOKEN caused them. */
const ALWAYS_STARTING = ['workflow_dispatch', 'repository_dispatch'];

export const timeText = (time) => (time ? `${new Date(time).toISOString().slice(0, 19)}Z` : null);

/** What the fake knows. Tests read and change these lists directly, or use the methods, which act as a person would. */
export class State {
  pulls = [];
  comments = [];
  runs = [];
  artifacts = [];
  statuses = [];
  /** What would have started a workflow: `{ name, action, actor, ... }`. */
  events = [];
  /** Called with each of those. */
  onEvent = () => {};
  /** By login. Anyone else may read. */
  permissions = { maintainer: 'admin', reviewer: 'write' };
  /** Logins by `org/slug`. */
  teams = {};
  /** Whether the reply to a dispatch names the run. */
  returnsRunId = true;
  /** Whether a cancelled run ends at once. Otherwise it only gets `cancelRequests`. */
  endsOnCancel = true;
  /** Added to the time of day, so that a test can put things in order without waiting. */
  skew = 0;
  lastId = 1000;

  /** `git` is a repository's folder, bare or not, from which branches, commits and files are served. */
  constructor({ repo = 'acme/bench', git, defaultBranch = 'main' }) {
    Object.assign(this, { repo, gitDir: git, defaultBranch, web: `https://github.com/${repo}` });
  }

  now() {
    return Date.now() + this.skew;
  }

  /** What git prints, or undefined when it fails. */
  git(...args) {
    if (!this.gitDir) return undefined;
    const { status, stdout } = spawnSync('git', args, { cwd: this.gitDir, env: cleanEnv(), encoding: 'utf8' });
    return status === 0 ? stdout : undefined;
  }

  commitOf(ref) {
    return this.git('rev-parse', '--verify', '--quiet', `${ref}^{commit}`)?.trim();
  }

  emit(name, actor, details = {}) {
    if (actor === ACTIONS_BOT && !ALWAYS_STARTING.includes(name)) return;
    this.events.push({ name, actor, ...details });
    this.onEvent(this.events.at(-1));
  }

  /**
   * Without `headSha`, the head follows the branch `head` in git. `headRepo` makes it a fork's. `reviews` are
   * `{ author, state, commit, body, at }`, and `history` has `{ event, commit, at }`.
   */
  addPull(fields = {}) {
    const number = fields.number ?? Math.max(0, ...this.pulls.map((pull) => pull.number)) + 1;
    const people = { author: 'contributor', headRepo: this.repo };
    const texts = { title: 'Retune', body: '', labels: [], state: 'open', draft: false };
    const pull = {
      number,
      ...people,
      ...texts,
      reviews: [],
      history: [],
      head: 'change',
      base: this.defaultBranch,
      createdAt: this.now(),
      ...fields,
    };
    this.pulls.push(pull);
    return pull;
  }

  pull(number) {
    return this.pulls.find((pull) => pull.number === Number(number));
  }

  headOf(pull) {
    if (pull.state === 'open' || !pull.lastHead) pull.lastHead = this.commitOf(pull.head) ?? pull.lastHead;
    return pull.headSha ?? pull.lastHead ?? 'a'.repeat(40);
  }

  /** Marks it as merged by a commit that the test has made. */
  merge(number, mergeCommit) {
    const pull = this.pull(number);
    this.headOf(pull);
    return Object.assign(pull, { state: 'closed', closedAt: this.now(), mergedAt: this.now(), mergeCommit });
  }

  addComment(number, author, body) {
    const time = this.now();
    this.comments.push({ id: ++this.lastId, number, author, body, createdAt: time, updatedAt: time, reactions: [] });
    return this.comments.at(-1);
  }

  /** The bodies of a pull request's comments that have our marker and that a workflow wrote. */
  ourComments(number) {
    const isOurs = ({ author, body }) => author === ACTIONS_BOT && body.startsWith('<!-- sweepgate:comment ');
    return this.comments.filter((comment) => comment.number === number && isOurs(comment)).map(({ body }) => body);
  }

  /** `jobs` are `{ name, status, conclusion }`, and `pulls` are numbers. With a `conclusion`, it has ended. */
  addRun(fields = {}) {
    const run = {
      id: fields.id ?? ++this.lastId,
      attempt: 1,
      workflow: 'run-sweep.yml',
      title: 'Run Sweep',
      event: 'pull_request',
      status: fields.conclusion ? 'completed' : 'in_progress',
      conclusion: null,
      branch: 'change',
      headSha: 'a'.repeat(40),
      headRepo: this.repo,
      pulls: [],
      jobs: [],
      cancelRequests: [],
      createdAt: this.now(),
      ...fields,
    };
    this.runs.push(run);
    return run;
  }

  run(id) {
    return this.runs.find((run) => run.id === Number(id));
  }

  /** Ends a run, and the jobs of it that have not ended. */
  endRun(id, conclusion) {
    const run = this.run(id);
    for (const part of [run, ...run.jobs.filter(({ status }) => status !== 'completed')])
      Object.assign(part, { status: 'completed', conclusion });
  }

  /** The texts of a run's artifact, by file name. */
  filesOf(runId, name) {
    const { zip } = this.artifacts.findLast((known) => known.runId === runId && known.name === name);
    return Object.fromEntries(Object.entries(unzipSync(zip)).map(([file, bytes]) => [file, strFromU8(bytes)]));
  }

  /** `files` maps names to text, bytes, or a value to be written as JSON. */
  addArtifact(runId, name, files, fields = {}) {
    const bytesOf = (content) =>
      ArrayBuffer.isView(content) ? content : strToU8(typeof content === 'string' ? content : JSON.stringify(content));
    const zip = zipSync(
      Object.fromEntries(Object.entries(files).map(([file, content]) => [file, [bytesOf(content), {}]])),
    );
    this.artifacts.push({ id: ++this.lastId, runId, name, zip, expired: false, createdAt: this.now(), ...fields });
    return this.artifacts.at(-1);
  }
}

export interface PullRequest {
  number: number;
  nodeId: string;
  url: string;
  title: string;
  body: string;
  author: string;
  state: 'open' | 'closed';
  draft: boolean;
  labels: string[];
  /** The head lives in another repository, or in one that was deleted. */
  fork: boolean;
  /** `repo` is OWNER/NAME. */
  head: { ref: string; sha: string; repo: string | undefined };
  base: { ref: string; sha: string };
  mergeCommit: string | undefined;
  /** Times are milliseconds since 1970, here and in all that GitHub returns. */
  createdAt: number;
  closedAt: number | undefined;
  mergedAt: number | undefined;
}

export interface Pulls {
  get(number: number): Promise<PullRequest>;
  /** Newest first. `head` is a branch of this repository, or OWNER:BRANCH. */
  list(filter: { state: 'open' | 'closed' | 'all'; head?: string; limit?: number }): Promise<PullRequest[]>;
  /** Those that a commit belongs to, or that merged it. */
  ofCommit(sha: string): Promise<PullRequest[]>;
  /** Sent once; may throw `Unconfirmed`. */
  create(fields: { title: string; body: string; head: string; base: string; draft?: boolean }): Promise<PullRequest>;
  update(number: number, fields: { title?: string; body?: string; state?: 'open' | 'closed' }): Promise<PullRequest>;
  markReady(pull: Pick<PullRequest, 'nodeId'>): Promise<void>;
  addLabels(number: number, labels: string[]): Promise<void>;
}

export interface Comment {
  id: number;
  url: string;
  author: string;
  body: string;
  createdAt: number;
  updatedAt: number;
}

export type Reaction = '+1' | '-1' | 'confused' | 'eyes' | 'rocket';

export interface Comments {
  /** All of a pull request's, oldest first. */
  list(number: number): Promise<Comment[]>;
  get(id: number): Promise<Comment | undefined>;
  /** Sent once; may throw `Unconfirmed`. */
  create(number: number, body: string): Promise<Comment>;
  update(id: number, body: string): Promise<void>;
  remove(id: number): Promise<void>;
  react(id: number, reaction: Reaction): Promise<void>;
}

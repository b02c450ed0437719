export interface PullRequest {
  number: number;
  nodeId: string;
  url: string;
  body: string;
  state: 'open' | 'closed';
  draft: boolean;
  labels: string[];
  /** The head lives in another repository, or in one that was deleted. */
  fork: boolean;
  /** `repo` is OWNER/NAME. */
  head: { ref: string; sha: string; repo: string | undefined };
  base: { ref: string; sha: string };
  /** Times are milliseconds since 1970, in all of this port's types. */
  createdAt: number;
  closedAt: number | undefined;
  mergedAt: number | undefined;
}

export interface Review {
  author: string;
  /** Such as `APPROVED`, `CHANGES_REQUESTED`, `DISMISSED` or `COMMENTED`. */
  state: string;
  /** The commit that its author had in front of them. */
  commit: string | undefined;
  body: string;
  submittedAt: number;
}

/** One entry of a pull request's history. */
export interface PullEvent {
  /** GitHub's word, such as `head_ref_force_pushed` or `base_ref_changed`. */
  kind: string;
  commit: string | undefined;
  createdAt: number;
}

export interface Pulls {
  get(number: number): Promise<PullRequest>;
  /** Newest first. `head` is a branch of this repository, or OWNER:BRANCH. */
  list(filter: { state: 'open' | 'closed' | 'all'; head?: string }): Promise<PullRequest[]>;
  /** Those that a commit belongs to, or that merged it. */
  ofCommit(sha: string): Promise<PullRequest[]>;
  /** Oldest first. */
  reviews(number: number): Promise<Review[]>;
  /** Oldest first. */
  events(number: number): Promise<PullEvent[]>;
  /** Sent once; may throw `UnconfirmedRequest`. */
  create(fields: { title: string; body: string; head: string; base: string; draft?: boolean }): Promise<PullRequest>;
  update(number: number, fields: { state: 'closed' }): Promise<PullRequest>;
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

export interface Comments {
  /** All of a pull request's, oldest first. */
  list(number: number): Promise<Comment[]>;
  get(id: number): Promise<Comment | undefined>;
  /** Sent once; may throw `UnconfirmedRequest`. */
  create(number: number, body: string): Promise<Comment>;
  update(id: number, body: string): Promise<void>;
  remove(id: number): Promise<void>;
  react(id: number, reaction: '+1' | 'confused'): Promise<void>;
}

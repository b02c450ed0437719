export interface Status {
  context: string;
  state: 'error' | 'failure' | 'pending' | 'success';
  /** Cut to GitHub's 140 characters. */
  description: string;
  url?: string;
}

export interface Commits {
  /** The full id of a SHA, a branch or a tag. Undefined when GitHub has no such commit. */
  get(ref: string): Promise<string | undefined>;
  /** Those in `head` and not in `base`, oldest first. */
  between(base: string, head: string): Promise<{ sha: string }[]>;
  /** A file of at most 1 MB. Undefined when there is none. */
  file(ref: string, path: string): Promise<Uint8Array | undefined>;
  /** Newest first. */
  statuses(sha: string): Promise<Status[]>;
  setStatus(sha: string, status: Status): Promise<void>;
}

export interface Branches {
  defaultName(): Promise<string>;
  /** The commit at its tip. Undefined when there is no such branch. */
  tip(name: string): Promise<string | undefined>;
  /** Succeeds if the branch does not exist. */
  remove(name: string): Promise<void>;
}

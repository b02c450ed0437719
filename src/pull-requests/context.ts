import type { Context } from '../ports/context.ts';
import type { GitHub, People } from '../ports/github.ts';

/** One attempt of a workflow run. */
export interface RunAttempt {
  runId: number;
  attempt: number;
}

/** What a step of a workflow run works with. */
export interface GitHubContext extends Context {
  github: GitHub;
  /** The run that this step is part of. */
  run: RunAttempt;
  /** From a second token, where there is one that can read teams. */
  teams?: Pick<People, 'teamMembers'>;
}

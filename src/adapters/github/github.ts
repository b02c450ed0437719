import type { GitHub } from '../../ports/github.ts';
import { systemClock } from '../host/clock.ts';
import { artifacts } from './artifacts.ts';
import { Client, type Connection } from './client.ts';
import { comments } from './comments.ts';
import { branches, commits } from './commits.ts';
import { people } from './people.ts';
import { pulls } from './pulls.ts';
import { runs } from './runs.ts';

export function connectGitHub(connection: Connection & { server: string }): GitHub {
  const client = new Client(connection);
  return {
    repo: connection.repo,
    server: connection.server,
    pulls: pulls(client),
    comments: comments(client),
    commits: commits(client),
    branches: branches(client),
    runs: runs(client),
    artifacts: artifacts(client),
    people: people(client),
    clock: systemClock,
  };
}

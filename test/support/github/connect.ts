import { connectGitHub } from '../../../src/adapters/github/github.ts';
import { TOKENS } from './server.ts';

/** The real adapter on a fake, for tests that need no process of their own. `logged` holds what it says. */
export function connect(fake, token = TOKENS.actions, more = {}) {
  const logged = [];
  const note = (line) => void logged.push(line);
  const log = { info: note, notice: note, warning: note };
  return {
    ...connectGitHub({ repo: fake.repo, token, apiUrl: fake.url, server: 'https://github.com', log, ...more }),
    logged,
  };
}

import { expect, test } from '@jest/globals';
import { runAction } from '../support/action.ts';
import { Repo } from '../support/repo.ts';

test.each(['', '{"issue":'])('the damaged event file %j gives one clear error', async (event) => {
  const { status, stdout, stderr } = await runAction('actions/comment-command', { cwd: Repo.example().dir, event });
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(/^::error::the event payload in GITHUB_EVENT_PATH can't be read as JSON: .*\n$/);
});

test.each(['null', '[]'])('the event %s is not a comment', async (event) => {
  const { status, stdout } = await runAction('actions/comment-command', { cwd: Repo.example().dir, event });
  expect([status, stdout]).toEqual([2, expect.stringContaining('needs an `issue_comment` event')]);
});

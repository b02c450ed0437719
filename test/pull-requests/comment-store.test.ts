import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { marked } from 'marked';
import { codeBlock, table } from '../../src/core/markdown.ts';
import { bodyOf, sectionsOf } from '../../src/pull-requests/comment/body.ts';
import { fittedBody } from '../../src/pull-requests/comment/fit.ts';
import { SECTIONS } from '../../src/pull-requests/comment/sections.schema.ts';
import { readSections, writeSection } from '../../src/pull-requests/comment/store.ts';
import { connect } from '../support/github/connect.ts';
import { ACTIONS_BOT, startGitHub, TOKENS } from '../support/github/server.ts';

const said = (word, more) => ({ en: `${word} in English`, zh: `${word} 中文`, ...more });
const stored = (word, more) => said(word, { runId: 1, attempt: 1, stamp: word, ...more });

async function start() {
  const fake = await startGitHub();
  fake.addPull();
  const write = (section, runId, content, { attempt = 1, token } = {}) =>
    writeSection(connect(fake, token), 1, { section, writer: runId && { runId, attempt }, content });
  return { fake, write, read: () => readSections(connect(fake), 1) };
}

test("ten runs among 150 other comments leave one comment, and a marker in someone else's is ignored", async () => {
  const { fake, write, read } = await start();
  const forged = bodyOf({ sweep: stored('forged', { runId: 999 }) });
  const theirs = fake.addComment(1, 'contributor', forged);
  for (let index = 0; index < 149; index++) fake.addComment(1, index % 2 ? ACTIONS_BOT : 'reviewer', `> ${forged}`);
  for (let run = 1; run <= 10; run++) await write('sweep', run, said(`run ${run}`));
  expect(fake.comments).toHaveLength(151);
  expect(fake.ourComments(1)).toEqual([expect.stringMatching(/run 10 in English\n\n<details><summary>中文/)]);
  expect(theirs.body).toBe(forged);
  expect((await read()).sweep.runId).toBe(10);
});

test('only the same or a later run replaces a section, and other sections stay', async () => {
  const { write, read } = await start();
  await write('sweep', 20, said('running'), { attempt: 2 });
  await write('check', 5, said('checked', { data: { head: '-->' } }));
  await write('sweep', 19, said('older'), { attempt: 9 });
  await write('sweep', 20, said('earlier attempt'));
  expect((await read()).sweep).toMatchObject(said('running'));
  await write('sweep', 20, said('passed'), { attempt: 2, token: TOKENS.maintainer });
  expect(await read()).toMatchObject({ check: { data: { head: '-->' } }, sweep: said('passed') });
});

test('a writer for each section at once: there is one comment, the oldest, that has every section', async () => {
  const { fake, write, read } = await start();
  await Promise.all(SECTIONS.map((section, index) => write(section, index + 1, said(section))));
  expect(fake.requestsTo('issues/create-comment').length).toBeGreaterThan(1);
  expect(fake.comments).toMatchObject([{ id: 1001 }]);
  expect(Object.keys(await read()).sort()).toEqual([...SECTIONS].sort());
});

test('writers of equal rank that disagree come to rest, and each builds on the others', async () => {
  const { write, read } = await start();
  await write('sign-off', undefined, said('first', { data: [] }));
  const add = (word) => write('sign-off', undefined, ({ data }) => said(word, { data: [...data, word] }));
  await Promise.all(['a', 'b', 'c'].map(add));
  expect((await read())['sign-off'].data.sort()).toEqual(['a', 'b', 'c']);
});

test('a write that another overwrote is made again, on top of theirs', async () => {
  const { fake, write, read } = await start();
  await write('targeted', undefined, said('list', { data: [1] }));
  fake.intercept('issues/update-comment', (_, proceed) => {
    const reply = proceed();
    fake.comments[0].body = bodyOf({ targeted: stored('list', { data: [1, 2] }) });
    return reply;
  });
  await write('targeted', undefined, (previous) => said('list', { data: [...previous.data, 3] }));
  expect((await read()).targeted.data).toEqual([1, 2, 3]);
});

test.each([true, false])('a 502 on a new comment (accepted: %s) leaves one', async (accepted) => {
  const { fake, write } = await start();
  fake.fail('issues/create-comment', { accepted });
  await write('check', 1, said('checked'));
  expect(fake.requestsTo('issues/create-comment')).toHaveLength(accepted ? 1 : 2);
  expect(fake.ourComments(1)).toHaveLength(1);
});

test('a newer format is left alone, damaged data is replaced, and an unknown section is kept', async () => {
  const { fake, write, read } = await start();
  const comment = fake.addComment(1, ACTIONS_BOT, '<!-- sweepgate:comment v2 abc -->');
  await expect(write('check', 1, said('checked'))).rejects.toThrow('format version 2');
  comment.body = '<!-- sweepgate:comment v1 abc -->';
  await write('check', 1, said('checked'));
  expect(Object.keys(await read())).toEqual(['check']);
  comment.body = bodyOf({ future: stored('future') });
  await write('check', 1, said('checked'));
  expect(comment.body).toMatch(/checked in English.*future in English/s);
});

const noise = (lines) => Array.from({ length: lines }, () => randomBytes(30).toString('hex'));

test('tables lose rows so that every verdict, both languages and the data stay', async () => {
  const { fake, write, read } = await start();
  const long = table([['Job'], ...noise(2465).map((line) => [line])]);
  const short = table([['Label'], ['last short row']]);
  await write('check', 1, said('check passed', { tables: [long, short], data: noise(20) }));
  await write('sweep', 2, said('sweep failed', { tables: [long] }));
  const [body] = fake.ourComments(1);
  expect(body.length).toBeGreaterThan(60_000);
  expect(body).toMatch(/sweep failed 中文.*check passed in English.*check passed 中文.*last short row.*Shortened/s);
  expect((await read()).check.data).toHaveLength(20);
});

test('text that is too long is cut without leaving a block or a fold open', () => {
  const log = `<details><summary>Log</summary>\n\n${codeBlock(['```', '</details>', ...noise(3000)].join('\n'))}\n\n</details>`;
  const body = fittedBody({ check: stored('a', { en: `Failed\n\n${log}`, zh: `失败\n\n${log}` }), sweep: stored('b') });
  const html = marked.parse(body);
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(html).toMatch(/<p>b in English<\/p>.*<p>Failed<\/p>.*<p>失败<\/p>/s);
  expect(html.split('<details>').length).toBe(html.split('</details>').length);
});

test('any text comes back as it was written, and any hidden data reads without an error', () => {
  const text = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(text, text, fc.base64String(), (en, zh, hidden) => {
      const sections = { check: stored('a', { en, zh }) };
      expect(sectionsOf(fittedBody(sections))).toEqual(sections);
      expect(sectionsOf(`<!-- sweepgate:comment v1 ${hidden} -->${en}`)).toEqual({});
    }),
  );
});

import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Marked } from 'marked';
import { spawnSync } from 'node:child_process';
import { COMMENT_COMMANDS } from '../../src/pull-requests/commands/respond.ts';
import { signOffIn } from '../../src/pull-requests/comment/parse.ts';
import { ownedPathsOf, parseOwners } from '../../src/pull-requests/sign-off/codeowners.ts';
import { Repo } from '../support/repo.ts';

const SHA = 'ab'.repeat(20);
const PHRASE = 'As a PR reviewer and CODEOWNER';

const commandsIn = (body) => COMMENT_COMMANDS.flatMap((command) => command.linesIn(body));

describe('commands', () => {
  test.each([
    ['/reuse-sweep-run', [{ word: '/reuse-sweep-run', argument: '' }]],
    ['Fine.\r\n  /use  12 \r\n/reuse-sweep-run 13', [{ argument: '12' }, { argument: '13' }]],
    [`/sweep ${SHA.toUpperCase()}`, [{ word: '/sweep', argument: SHA }]],
    [
      '```\n/use 1\n```\n/use 2\n> quoted\n\n/use 3\n<!-- a -->\n/use 4',
      [{ argument: '2' }, { argument: '3' }, { argument: '4' }],
    ],
    ...['/use', '/use 0', '/use 1 please', '/sweep', '/sweep abcdef1', '/use $(id)'].map((body) => [
      body,
      [{ usage: expect.any(Function) }],
    ]),
    ...['Try /use 1', '`/use 1`', '> /use 1', '> quoted\n/use 1', '    /use 1', '\t/use 1', '/useful 1'].map((body) => [
      body,
      [],
    ]),
    ...['~~~\n/use 1', '````\n```\n/use 1', '- ```\n  /use 1', '<!--\n/use 1\n-->', '<pre>\n/use 1\n</pre>'].map(
      (body) => [body, []],
    ),
    ...['a `b\n/use 1\nc`', 'a <!--\n/use 1\n-->', '```\n    ```\n/use 1'].map((body) => [body, []]),
  ])('%j', (body, commands) => expect(commandsIn(body)).toMatchObject(commands));

  test('what Markdown shows as code or a quotation, or hides, is never a command', () => {
    const pieces = [
      '/use 7',
      '/use 7',
      '```',
      '````',
      '~~~',
      '>',
      '> ',
      '    ',
      ' ',
      '- ',
      'text',
      '<!--',
      '-->',
      '`',
      '\n',
      '\n',
      '\n',
      '\n\n',
    ];
    const bodies = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(''));
    const unquoted = new Marked({ renderer: { blockquote: () => '' } });
    const expectShown = (body) => {
      const shown = unquoted.parse(body).replace(/<code.*?<\/code>|<!--.*?-->/gs, '');
      if (commandsIn(body).some(({ usage }) => !usage)) expect(shown).toContain('/use 7');
    };
    fc.assert(
      fc.property(bodies, (body) => expectShown(body)),
      { numRuns: 10_000 },
    );
  });

  test('any text of the largest size is read without an error', () => {
    const bodies = fc
      .string({ unit: 'binary', minLength: 1, maxLength: 6 })
      .map((text) => text.repeat(65_536 / text.length));
    for (const body of [
      ...fc.sample(bodies, 20),
      ...['`', ' ', '<!--', '*a ', '>', '` ``'].map((text) => text.repeat(16_000)),
    ])
      expect(commandsIn(`/sweep ${SHA}\n\n${body}`).length).toBeLessThan(2);
  });
});

test.each([
  [`${PHRASE}\n- [x] a\n  - [X] b`, 'complete'],
  [`**${PHRASE}**:\n\n* [x] a\n\n> - [ ] quoted`, 'complete'],
  [`${PHRASE}\n- [x] a\n    - [ ] b`, 'unfinished'],
  [`${PHRASE}\n\`\`\`\n- [x] a\n\`\`\``, 'unfinished'],
  [`> ${PHRASE}\n> - [x] a\n\nThanks`, undefined],
  [`Please write \`${PHRASE}\`\n- [x] a`, undefined],
])('the sign-off in %j is %s', (body, verdict) => expect(signOffIn(body)).toBe(verdict));

describe('CODEOWNERS', () => {
  const text = [
    '*.md @early',
    '* @everyone # the default',
    '*.yaml @configs ops@example.com',
    '/runners/ @acme/gpu',
    '/runners/free.sh',
    'docs/* @docs',
    'a\\ b/[x].txt @odd',
    '!*.txt @negated',
    '*.sh not-an-owner',
  ].join('\r\n');

  test.each([
    ['README.md', undefined],
    ['deep/a.yaml', '@configs ops@example.com'],
    ['deep/a.YAML', undefined],
    ['runners/deep/a.yaml', '@acme/gpu'],
    ['runners/a.sh', '@acme/gpu'],
    ['runners/free.sh', undefined],
    ['other/runners/a.sh', undefined],
    ['docs/a.txt', '@docs'],
    ['docs/deep/a.txt', undefined],
    ['a b/[x].txt', '@odd'],
    ['a b/x.txt', undefined],
  ])('%s belongs to %s', (file, owners) =>
    expect(ownedPathsOf([file], parseOwners(text))[0]?.owners.join(' ')).toBe(owners),
  );

  test('a pattern matches what it does in .gitignore, unless it ends in `/*`', () => {
    const repo = Repo.with({ 'README.md': '' });
    const below = (folders) => folders.flatMap((folder) => ['a', 'b', 'ab'].map((name) => `${folder}/${name}`));
    const files = ['a', 'b', ...below(['a', 'b']), ...below(below(['a', 'b']))];
    const names = fc.array(fc.constantFrom('a', 'b', '*', '**', 'a*', '?'), { minLength: 1, maxLength: 3 });
    const slash = fc.constantFrom('', '/');
    const check = (start, middle, end) => {
      const pattern = start + middle.join('/') + end;
      fc.pre(!pattern.endsWith('/*'));
      repo.write('.gitignore', pattern);
      const { stdout } = spawnSync('git', ['check-ignore', ...files], { cwd: repo.dir, encoding: 'utf8' });
      const [rule] = parseOwners(`${pattern} @a`);
      expect(files.filter((file) => rule.matches(file))).toEqual(stdout.split('\n').filter(Boolean));
    };
    fc.assert(fc.property(slash, names, slash, check), { numRuns: 300 });
  });

  test('any file and any path give only owners that the file names', () => {
    const texts = fc
      .array(fc.constantFrom(...'*/\\[]()?!#.a \n-^$+{'.split(''), '**', ' @a\n'), { maxLength: 12 })
      .map((parts) => parts.join(''));
    const check = (pattern, file) => {
      for (const { owners } of ownedPathsOf([file, 'a/a'], parseOwners(`${pattern} @a`)))
        expect(owners).toContain('@a');
    };
    fc.assert(fc.property(texts, fc.string({ minLength: 1 }), check), { numRuns: 3000 });
  });
});

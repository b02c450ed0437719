import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { CHANGELOG, checked, MASTER, SMALL_PROJECT, smallRepo } from '../support/projects.ts';

const PULL_REQUEST = ['--pr', '7', '--repo', 'acme/bench'];
const LINK = 'https://github.com/acme/bench/pull/7';

test('text underlines the place, in either language', () => {
  const repo = smallRepo().replace(MASTER, 'tp: 4', 'tp: true');
  expect(repo.run(['check']).stdout).toBe(`error[config/schema]: \`tp\` must be a whole number, but is \`true\`
  --> configs/team-master.yaml:14:15
    14 |           - { tp: true, conc-list: [4, 16] }
       |               ^^^^^^^^

The check failed: 1 error.
`);
  expect(repo.run(['check', '--lang', 'zh']).stdout).toContain('`tp` 必须是整数，实际为 `true`');
});

test("a file's text can't reach the terminal or the runner as a command", () => {
  const repo = smallRepo().addEntry('small-h100', '', String.raw`"x\n::error::boo \e[31m ##[group]"`);
  const { stdout } = repo.run(['check']);
  expect(stdout).toContain('boo');
  expect(stdout).not.toMatch(/^\s*::|##\[/m);
  expect(stdout).not.toContain('\u001b');
});

test('SARIF has the rule, the region and a fix that applies', () => {
  const repo = smallRepo().addEntry('small-h100', '', 'TBD');
  const { status, json } = repo.run(['check', '--format', 'sarif', ...PULL_REQUEST]);
  const [{ tool, results }] = json().runs;
  expect(status).toBe(1);
  expect(tool.driver.rules.map(({ id }) => id)).toContain('changelog/link');
  const region = { startLine: 15, startColumn: 3, endColumn: 15 };
  expect(results).toMatchObject([
    {
      ruleId: 'changelog/link',
      level: 'error',
      locations: [{ physicalLocation: { artifactLocation: { uri: CHANGELOG }, region } }],
    },
  ]);
  const [{ deletedRegion, insertedContent }] = results[0].fixes[0].artifactChanges[0].replacements;
  expect(repo.read(CHANGELOG).substr(deletedRegion.charOffset, deletedRegion.charLength)).toBe('TBD');
  expect(insertedContent.text).toBe(LINK);
});

test('--fix mends link, position, whitespace and quoting at once, and gives the old bytes back', () => {
  const old = SMALL_PROJECT[CHANGELOG];
  const added =
    '# Why.\n- config-keys: [small-h100]\t\n  description:\n    - Fix: faster\n    - See #5\n  pr-link: TBD\n\n';
  const repo = smallRepo().write(
    CHANGELOG,
    old.replace('\n\n', `\n\n${added}`).replace('    - large-*', '  - large-*').trimEnd().replaceAll('\n', '\r\n'),
  );
  const untouched = repo.read(CHANGELOG);

  expect(repo.run(['check', '--fix', '--dry-run', ...PULL_REQUEST])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('would fix'),
  });
  expect(repo.read(CHANGELOG)).toBe(untouched);

  expect(checked(repo, '--fix', ...PULL_REQUEST)).toMatchObject({ status: 0, diagnostics: [] });
  expect(repo.read(CHANGELOG)).toBe(
    `${old}\n# Why.\n- config-keys: [small-h100]\n  description:\n    - "Fix: faster"\n    - "See #5"\n  pr-link: ${LINK}\n`,
  );
});

test("--fix leaves alone the links of others' entries that a stale base shows as added", () => {
  const repo = smallRepo().addEntry('large-*', '', 'https://github.com/acme/bench/pull/5');
  const merged = repo.read(CHANGELOG);
  expect(checked(repo.addEntry('small-h100'), '--fix', ...PULL_REQUEST).errors).toEqual(['changelog/link']);
  expect(repo.read(CHANGELOG).startsWith(merged)).toBe(true);
});

test('--fix keeps the encoding', () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const entry = (link) =>
    `${SMALL_PROJECT[CHANGELOG]}\n- { config-keys: [small-h100], description: [调优], pr-link: '${link}' }\n`;
  const repo = smallRepo({ [CHANGELOG]: utf16(SMALL_PROJECT[CHANGELOG]) }).write(CHANGELOG, utf16(entry('XXX')));
  expect(checked(repo, '--fix', ...PULL_REQUEST).diagnostics).toEqual([]);
  expect(readFileSync(repo.path(CHANGELOG))).toEqual(utf16(entry(LINK)));
});

test.each([
  [['check', '--fix', '--head', 'HEAD'], 2, 'cannot be used with'],
  [['check', '--pr', 'seven'], 2, 'whole number'],
  [['check', '--preset', 'inferencex-2026-8'], 2, 'did you mean'],
  [['check', '-C', 'nowhere'], 2, 'no directory nowhere'],
  [['check', '--base', 'mian'], 1, '`mian` is not a commit'],
  [['chek'], 2, 'check'],
])('%j exits %i and says why', (args, status, words) => {
  expect(smallRepo().run(args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(words) });
});

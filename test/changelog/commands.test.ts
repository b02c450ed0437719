import { describe, expect, test } from '@jest/globals';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { parse } from 'yaml';
import { CHANGELOG, checked, MASTER, SMALL_PROJECT, smallRepo } from '../support/projects.ts';
import { CLI, Repo } from '../support/repo.ts';

const OLD = SMALL_PROJECT[CHANGELOG];
const link = (number) => `https://github.com/acme/bench/pull/${number}`;
const links = (repo) => parse(repo.read(CHANGELOG)).map((entry) => entry['pr-link']);

describe('add', () => {
  test('names the configs that changed, once', () => {
    const repo = smallRepo().replace(MASTER, '[4, 16]', '[4, 8]');
    chmodSync(repo.path(CHANGELOG), 0o664);
    expect(repo.run(['changelog', 'add', '-m', 'Fix: see #5', 'no']).status).toBe(0);
    expect(repo.read(CHANGELOG)).toBe(
      `${OLD}\n- config-keys:\n    - small-h100\n  description:\n    - "Fix: see #5"\n    - "no"\n  pr-link: XXX\n`,
    );
    expect(statSync(repo.path(CHANGELOG)).mode & 0o777).toBe(0o664);
    expect(readdirSync(repo.dir).sort()).toEqual(['.git', 'configs', CHANGELOG, 'recipes']);
    expect(checked(repo).diagnostics).toEqual([]);
    expect(repo.run(['changelog', 'add', '-m', 'Again.'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--config-keys'),
    });
  });

  test('limits itself to the scenario that changed', () => {
    const both = '    agentic-coding:\n      - search-space: [{ tp: 1, kv-offloading: none, conc-list: [1] }]\n';
    const repo = smallRepo()
      .replace(MASTER, 'runner: h100', 'runner: cluster:h100-east')
      .replace(MASTER, '[4, 16] }\n', `[4, 16] }\n${both}`);
    repo.commit();
    repo
      .replace(MASTER, 'conc-list: [1]', 'conc-list: [1, 2]')
      .run(['changelog', 'add', '-m', 'More.', '--pr', '9', '--no-evals']);
    expect(parse(repo.read(CHANGELOG)).at(-1)).toMatchObject({
      'scenario-type': ['agentic-coding'],
      'no-evals': true,
      'pr-link': link(9),
    });
  });

  test('writes nothing in a dry run, for an unknown key, or to a broken file', () => {
    const repo = smallRepo();
    const add = (...flags) => repo.run(['changelog', 'add', '-m', 'Rerun.', '--config-keys', ...flags]);
    expect(add('small-*', '--dry-run').stdout).toContain('small-*');
    expect(add('smal-h100')).toMatchObject({ status: 1, stderr: expect.stringContaining('did you mean `small-h100`') });
    expect(repo.read(CHANGELOG)).toBe(OLD);
    repo.append(CHANGELOG, '- [');
    expect(add('small-h100').status).toBe(1);
    expect(repo.read(CHANGELOG)).toBe(`${OLD}- [`);
  });

  test.each([undefined, '', '[]\n'])('starts a changelog that is %j', (text) => {
    const repo = text === undefined ? smallRepo().remove(CHANGELOG) : smallRepo({ [CHANGELOG]: text });
    repo.commit();
    repo.run(['changelog', 'add', '-m', 'First.', '--config-keys', '*']);
    expect(parse(repo.read(CHANGELOG))).toEqual([{ 'config-keys': ['*'], description: ['First.'], 'pr-link': 'XXX' }]);
  });
});

test('link replaces the placeholders of added entries only', () => {
  const repo = smallRepo().addEntry('large-*');
  repo.commit();
  const before = repo.read(CHANGELOG);
  repo.addEntry('small-h100').addEntry('small-*', '', `"${link('XXX')}" # soon`);
  expect(repo.run(['changelog', 'link', '--pr', '7']).stderr).toContain('Linked 2 entries');
  expect(links(repo)).toEqual([link(1), link(2), 'XXX', link(7), link(7)]);
  expect(repo.read(CHANGELOG).startsWith(before)).toBe(true);
  expect(repo.read(CHANGELOG)).toContain(`"${link(7)}" # soon`);
});

describe('resolve', () => {
  /** Two branches that each appended an entry; `topic` is checked out. */
  function diverged(files = {}) {
    const repo = smallRepo(files);
    repo.git('branch', 'topic');
    repo.addEntry('large-*', '', link(5)).commit();
    const target = repo.read(CHANGELOG);
    repo.git('switch', '-q', 'topic');
    repo.addEntry('small-h100', '', link(7)).commit();
    return { repo, target, main: repo.git('rev-parse', 'main') };
  }

  function expectResolved({ repo, target, main }) {
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.read(CHANGELOG).startsWith(target)).toBe(true);
    expect(links(repo)).toEqual([1, 2, 5, 7].map(link));
    expect(checked(repo, '--base', main, '--pr', '7', '--repo', 'acme/bench')).toMatchObject({
      status: 0,
      diagnostics: [],
    });
  }

  const WAYS = [
    ['main is merged into the branch', [], ['merge', 'main']],
    ['the branch is rebased', [], ['rebase', 'main']],
    ['the branch is merged into main', ['main'], ['merge', 'topic']],
  ];

  test.each(WAYS)('when %s', (_, checkout, operation) => {
    const state = diverged();
    const { repo } = state;
    for (const branch of checkout) repo.git('switch', '-q', branch);
    expect(() => repo.git(...operation)).toThrow();
    expect(repo.run(['changelog', 'resolve']).status).toBe(0);
    expect(checked(repo, '--fix', '--pr', '7', '--repo', 'acme/bench').diagnostics).toEqual([]);
    repo.git(operation[0], '--continue');
    expectResolved(state);
  });

  test.each([
    [
      'above its entry, with an empty line between',
      (text) => text.replace(/\n- config-keys: \["small/, '\n# Keep.\n$&'),
      /pull\/5\n\n# Keep.\n\n- config/,
    ],
    ['below its entry', (text) => `${text}\n# Keep.\n`, /pull\/7\n\n# Keep.\n$/],
    ['in an old entry', (text) => text.replace('    - large-*', '    # Keep.\n$&'), /# Keep.\n {4}- large-\*/],
    ['at the top', (text) => `# Keep.\n\n${text}`, /^# Keep.\n\n- config/],
  ])("the branch's comment %s stays there", (_, withComment, where) => {
    const { repo } = diverged();
    repo.write(CHANGELOG, withComment(repo.read(CHANGELOG))).commit();
    expect(() => repo.git('merge', 'main')).toThrow();
    expect(repo.run(['changelog', 'resolve']).status).toBe(0);
    expect(repo.read(CHANGELOG)).toMatch(where);
    expect([links(repo), repo.read(CHANGELOG).split('# Keep.').length]).toEqual([[1, 2, 5, 7].map(link), 2]);
  });

  test('comments of both sides in one place are left for a person', () => {
    const { repo } = diverged();
    repo.write(CHANGELOG, `# Ours.\n\n${repo.read(CHANGELOG)}`).commit();
    repo.git('switch', '-q', 'main');
    repo.write(CHANGELOG, `# Theirs.\n\n${repo.read(CHANGELOG)}`).commit();
    expect(() => repo.git('merge', 'topic')).toThrow();
    expect(repo.run(['changelog', 'resolve'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('would lose the comment'),
    });
  });

  const withDriver = () => {
    const state = diverged({ '.gitattributes': `${CHANGELOG} merge=sweepgate\n` });
    state.repo.git('config', 'merge.sweepgate.driver', `'${process.execPath}' '${CLI}' changelog resolve %O %A %B`);
    return state;
  };

  test.each(WAYS)('as a merge driver, when %s', (_, checkout, operation) => {
    const state = withDriver();
    for (const branch of checkout) state.repo.git('switch', '-q', branch);
    state.repo.git(...operation);
    expectResolved(state);
  });

  test('when main pulls from its upstream, the published entries stay first', () => {
    const origin = smallRepo();
    const repo = Repo.clone(origin.dir);
    const main = origin.addEntry('large-*', '', link(5)).commit();
    repo.addEntry('small-h100', '', link(7)).commit();
    expect(() => repo.git('pull', '--no-rebase')).toThrow();
    repo.run(['changelog', 'resolve']);
    repo.git('merge', '--continue');
    expectResolved({ repo, target: origin.read(CHANGELOG), main });
  });

  test('a later commit of a rebase may edit its own entry', () => {
    const state = withDriver();
    state.repo.replace(CHANGELOG, 'Retune.', 'Retune again.').commit();
    state.repo.git('rebase', 'main');
    expectResolved(state);
    expect(parse(state.repo.read(CHANGELOG)).at(-1).description).toEqual(['Retune again.']);
  });

  test('edits of one old entry on both sides are left as a conflict, with both in it', () => {
    const { repo } = withDriver();
    repo.replace(CHANGELOG, 'Add the small', 'Ours small').commit();
    repo.git('switch', '-q', 'main');
    repo.replace(CHANGELOG, 'Add the small', 'Theirs small').commit();
    expect(() => repo.git('merge', 'topic')).toThrow(/both sides changed/);
    expect(repo.read(CHANGELOG)).toMatch(/<<<<<<<[^]*Theirs small[^]*Ours small[^]*>>>>>>>/);
  });

  test('without a conflict it says so', () => {
    expect(smallRepo().run(['changelog', 'resolve'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not in conflict'),
    });
  });
});

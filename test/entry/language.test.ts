import { beforeAll, expect, test } from '@jest/globals';
import { Repo } from '../support/repo.ts';

const KEY = 'toy-fp8-local-disagg';
const repo = Repo.example();
const printed = (command) => {
  const { stdout, stderr } = repo.run([...command.split(' '), '--lang', 'zh']);
  return stdout + stderr;
};

let ran;
beforeAll(() => {
  repo.replace('configs/example-master.yaml', 'conc-end: 16', 'conc-end: 32').addEntry(KEY);
  repo.run(['plan', '--base', 'main', '--output', 'plan.json']);
  ran = printed('run --plan plan.json');
  repo.run(['history', 'add', '--plan', 'plan.json']);
});

test.each([
  ['check --base main', '检查未通过'],
  ['diff --base main', '新增 1 个测点'],
  ['plan --base main', '1 个基准测试任务和 0 个评测任务'],
  ['capacity --plan plan.json', '未检查容量'],
  ['doctor', '这些任务以本机进程的方式运行'],
  ['collect --plan plan.json', '1 个任务中 1 个已通过'],
  ['compare --plan plan.json --baseline none', /^扫描已通过[^]*平均 TTFT/],
  ['report --plan plan.json', /^✅ \*\*扫描已通过[^]*<summary>English/],
  ['report --plan plan.json --format html', 'id="zh" checked'],
  [`history show ${KEY}`, '测点数'],
])('`%s --lang zh` prints Chinese', (command, words) => {
  expect(printed(command)).toMatch(words);
});

test('so does the summary of a run, and a finding that stops another command', () => {
  expect(ran).toContain('1 个任务：1 个已通过');
  const broken = Repo.example().addEntry('toy-unknown');
  expect(broken.run(['--lang', 'zh', 'plan', '--base', 'main']).stderr).toContain('没有与 `toy-unknown` 匹配的配置');
});

test('a Chinese heading takes two columns for each character', () => {
  const [head, row] = printed('plan --base main').split('\n');
  expect(head.length + head.match(/\p{Script=Han}/gu).length).toBe(row.length);
});

test('JSON is the same in both languages', () => {
  expect(printed('doctor --format json')).toBe(repo.run(['doctor', '--format', 'json']).stdout);
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { parse } from 'yaml';
import { ROOT } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';

// GitHub's evaluator and parser are published for bundlers: their imports lack the extensions that Node needs.
const outfile = path.join(scratchFolder(), 'expressions.mjs');
buildSync({
  stdin: {
    contents: "export * from '@actions/expressions'; export * as parser from '@actions/workflow-parser';",
    resolveDir: ROOT,
  },
  bundle: true,
  format: 'esm',
  platform: 'browser',
  outfile,
});
const { data, Evaluator, Lexer, Parser, parser } = await import(outfile);

export const workflow = (file) => parse(readFileSync(path.join(ROOT, 'workflows', file), 'utf8'));

export async function parserErrors(name, content) {
  const { context, value } = parser.parseWorkflow({ name, content }, new parser.NoOperationTraceWriter());
  if (value) await parser.convertWorkflowTemplate(context, value);
  return context.errors.getErrors().map(({ message }) => message);
}

export function evaluate(expression, contexts, status = {}) {
  const functions = Object.entries(status).map(([name, value]) => ({
    name,
    minArgs: 0,
    maxArgs: 0,
    call: () => new data.BooleanData(value),
  }));
  const parsed = new Parser(new Lexer(expression).lex().tokens, Object.keys(contexts), functions).parse();
  const values = JSON.parse(JSON.stringify(contexts), data.reviver);
  const result = new Evaluator(parsed, values, new Map(functions.map((known) => [known.name, known]))).evaluate();
  return JSON.parse(JSON.stringify(result, data.replacer));
}

/** A part of a workflow with its expressions evaluated. One that is a whole value keeps its type. */
export function expand(part, contexts) {
  if (typeof part === 'object')
    return Object.fromEntries(Object.entries(part).map(([name, value]) => [name, expand(value, contexts)]));
  const whole = /^\$\{\{((?:(?!\}\}).)*)\}\}$/s.exec(part);
  if (whole) return evaluate(whole[1], contexts);
  return typeof part === 'string'
    ? part.replace(/\$\{\{(.*?)\}\}/gs, (_, inner) => evaluate(inner, contexts) ?? '')
    : part;
}

function matrixOf({ strategy }, contexts) {
  if (!strategy) return { items: [{}] };
  const { matrix, ...options } = expand(strategy, contexts);
  const items = matrix.include ?? matrix.number.map((number) => ({ number }));
  if (items.length === 0 || items.length > 256) throw new Error(`GitHub refuses a matrix of ${items.length} jobs`);
  return { ...options, items };
}

/**
 * Goes through sweep-stages.yml by GitHub's rules, given the plan job's outputs. `results` says how jobs end other than
 * well, and `cancelAfter` names the job during which the run is cancelled. Gives those that start, by id.
 */
export function stagesFor(planOutputs, { results = {}, cancelAfter, event = 'pull_request' } = {}) {
  const { jobs } = workflow('sweep-stages.yml');
  const ancestors = (id) => [jobs[id].needs ?? []].flat().flatMap((need) => [need, ...ancestors(need)]);
  const [ended, started] = [{}, {}];
  let cancelled = false;
  for (const [id, job] of Object.entries(jobs)) {
    const needs = Object.fromEntries([job.needs ?? []].flat().map((need) => [need, ended[need]]));
    const before = ancestors(id).map((ancestor) => ended[ancestor].result);
    const success = !cancelled && before.every((result) => result === 'success');
    const status = { always: true, cancelled, success, failure: before.includes('failure') };
    const written = job.if?.replace(/^\$\{\{|\}\}$/g, '') ?? 'true';
    const condition = /\b(always|cancelled|success|failure)\(/.test(written) ? written : `success() && (${written})`;
    const starts = evaluate(condition, { needs, github: { event_name: event } }, status);
    const steps = { plan: { outputs: planOutputs }, save: { outcome: 'success' } };
    const outputs = starts ? expand(job.outputs ?? {}, { steps }) : {};
    ended[id] = { result: starts ? (results[id] ?? 'success') : 'skipped', outputs };
    if (starts) started[id] = { ...matrixOf(job, { needs }), needs };
    if (starts && job.uses)
      started[id].shards = started[id].items.map((matrix) => shardFor(expand(job.with, { needs, matrix })));
    cancelled ||= id === cancelAfter;
  }
  return started;
}

function shardFor(inputs) {
  const { job } = workflow('sweep-shard.yml').jobs;
  const { items, ...options } = matrixOf(job, { inputs });
  const shown = { name: job.name, 'runs-on': job['runs-on'], 'timeout-minutes': job['timeout-minutes'] };
  // Evaluating a step parses the whole shard, so one job stands for the others.
  const steps = job.steps.map((step) =>
    expand(step.with ?? {}, { inputs, matrix: items[0], steps: {}, secrets: {}, github: {} }),
  );
  return { ...options, steps, jobs: items.map((matrix) => ({ id: matrix.id, ...expand(shown, { matrix }) })) };
}

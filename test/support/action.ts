import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { ROOT, startNode } from './repo.ts';
import { scratchFolder } from './scratch.ts';

function namedValues(file) {
  const blocks = readFileSync(file, 'utf8').matchAll(/^([^\n]+?)<<(\S+)\n(.*?)\n\2$/gms);
  return Object.fromEntries(Array.from(blocks, ([, name, , value]) => [name, value]));
}

/**
 * Starts the bundle that an action.yml names, as a runner would. `folder` is '.' or such as 'actions/run'.
 * Defaults that are expressions are left empty. `saved()` reads what it has written so far.
 */
export function startAction(folder, { cwd, inputs = {}, env = {}, event, phase = 'main', state = {} }) {
  const action = parse(readFileSync(path.join(ROOT, folder, 'action.yml'), 'utf8'));
  const undeclared = Object.keys(inputs).find((name) => !action.inputs?.[name]);
  if (undeclared) throw new Error(`${folder} has no input ${undeclared}`);
  const payload = typeof event === 'string' ? event : JSON.stringify(event ?? {});
  const temp = scratchFolder();
  const variables = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: cwd, RUNNER_TEMP: temp };
  for (const name of ['OUTPUT', 'STATE', 'ENV', 'STEP_SUMMARY', 'EVENT_PATH']) {
    variables[`GITHUB_${name}`] = path.join(temp, name);
    writeFileSync(path.join(temp, name), name === 'EVENT_PATH' ? payload : '');
  }
  for (const [name, declared] of Object.entries(action.inputs ?? {})) {
    const fallback = String(declared.default ?? '');
    variables[`INPUT_${name.toUpperCase()}`] = String(inputs[name] ?? (fallback.includes('${{') ? '' : fallback));
  }
  for (const [name, value] of Object.entries(state)) variables[`STATE_${name}`] = value;

  const started = startNode([path.join(ROOT, folder, action.runs[phase])], cwd, { ...variables, ...env });
  const saved = () => ({
    outputs: namedValues(variables.GITHUB_OUTPUT),
    state: namedValues(variables.GITHUB_STATE),
    summary: readFileSync(variables.GITHUB_STEP_SUMMARY, 'utf8'),
  });
  return { ...started, saved, done: started.done.then((result) => ({ ...result, ...saved() })) };
}

export const runAction = (folder, options) => startAction(folder, options).done;

import * as core from '@actions/core';
import type { Diagnostic } from '../core/diagnostic.ts';
import { FindingsError, UsageError } from '../core/failures.ts';
import { sanitizeForTerminal } from '../core/terminal.ts';
import type { Context, Log } from '../ports/context.ts';
import { openContext } from './context.ts';
import { workflow } from './event.ts';
import { explain } from './failure.ts';
import { matching, matchingNumber } from './input-values.ts';

export const actionLog: Log = {
  info: (line) => core.info(sanitizeForTerminal(line)),
  notice: (line) => core.notice(sanitizeForTerminal(line)),
  warning: (line) => core.warning(sanitizeForTerminal(line)),
};

/** Undefined for an input that is empty. */
export function input(name: string): string | undefined {
  return core.getInput(name) || undefined;
}

export function requiredInput(name: string): string {
  const value = input(name);
  if (value === undefined) throw new UsageError(`the input \`${name}\` is required`);
  return value;
}

export function booleanInput(name: string): boolean {
  return matching(`the input \`${name}\``, input(name)?.toLowerCase(), /^(true|false)$/, 'true or false') === 'true';
}

/** Undefined for an input that is empty. */
export const optionalBooleanInput = (name: string): boolean | undefined =>
  input(name) === undefined ? undefined : booleanInput(name);

export const integerInput = (name: string): number | undefined =>
  matchingNumber(`the input \`${name}\``, input(name), /^[1-9]\d{0,14}$/, 'a whole number above 0');

export function setOutputs(outputs: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
}

/** Lets git fetch with the `token` input, since the checkout may not have persisted its credentials. */
function gitCredentials(): NodeJS.ProcessEnv {
  const token = input('token');
  if (token === undefined) return {};
  const basic = Buffer.from(`x-access-token:${token}`).toString('base64');
  core.setSecret(basic);
  const key = `http.${workflow().serverUrl}/.extraheader`;
  // The empty value drops a header that actions/checkout left, since GitHub refuses two.
  const values = { GIT_CONFIG_VALUE_0: '', GIT_CONFIG_VALUE_1: `AUTHORIZATION: basic ${basic}` };
  return { GIT_CONFIG_COUNT: '2', GIT_CONFIG_KEY_0: key, GIT_CONFIG_KEY_1: key, ...values };
}

/** From the inputs `working-directory`, `preset` and `token`, where the action declares them. */
export function actionContext(): Context {
  const options = { directory: input('working-directory'), preset: input('preset'), fetchEnv: gitCredentials() };
  return openContext(options, actionLog);
}

export function annotate({ severity, rule, message, hint, place, related = [] }: Diagnostic): void {
  const references = related.map(({ file, line }) => `See ${file}:${line}`);
  const lines = [message.en, ...references, hint && `Hint: ${hint.en}`, message.zh];
  const write = { error: core.error, warning: core.warning, notice: core.notice }[severity];
  write(sanitizeForTerminal(lines.filter(Boolean).join('\n')), {
    title: rule,
    file: place.file,
    startLine: place.line,
    endLine: place.line,
    startColumn: place.column,
    endColumn: Math.max(place.column, place.endColumn - 1),
  });
}

/** Runs an action's body, and fails the step with the cause of any error. */
export function runAction(body: () => void | Promise<void>): void {
  Promise.resolve()
    .then(body)
    .catch((error: unknown) => {
      const { text, exitCode } = explain(error);
      if (error instanceof FindingsError) error.diagnostics.forEach(annotate);
      else core.error(sanitizeForTerminal(text));
      process.exitCode = exitCode;
    });
}

import type { Command } from 'commander';
import type { Language } from '../../core/diagnostic.ts';
import { toJson } from '../../core/json.ts';
import { sanitizeForTerminal } from '../../core/terminal.ts';
import type { Context, Log } from '../../ports/context.ts';
import { openContext, type ContextOptions } from '../context.ts';

const toStandardError = (line: string): void => void process.stderr.write(`${sanitizeForTerminal(line)}\n`);

const terminalLog: Log = {
  info: toStandardError,
  notice: (line) => toStandardError(`note: ${line}`),
  warning: (line) => toStandardError(`warning: ${line}`),
};

export const contextOf = (command: Command): Context =>
  openContext(command.optsWithGlobals<ContextOptions>(), terminalLog);

export const languageOf = (command: Command): Language => command.optsWithGlobals<{ lang: Language }>().lang;

export const wantsColour = (stream: NodeJS.WriteStream): boolean => stream.isTTY && stream.hasColors();

export function printText(text: string): void {
  process.stdout.write(`${sanitizeForTerminal(text)}\n`);
}

/** A part of a file's content, as it is. Waits for a slow reader, so that a long output is not held in memory. */
export const printPiece = (text: string): Promise<void> =>
  new Promise((resolve) => void process.stdout.write(text, () => resolve()));

export function printJson(value: unknown): void {
  process.stdout.write(toJson(value));
}

/** A command's result, by its `--format`. */
export const printAs = (format: string, json: unknown, text: string): void =>
  format === 'json' ? printJson(json) : printText(text);

/** One line unless a person reads it, since workflows put a matrix in $GITHUB_OUTPUT as `name=value`. */
export function printMatrix(value: unknown): void {
  process.stdout.write(process.stdout.isTTY ? toJson(value) : `${JSON.stringify(value)}\n`);
}

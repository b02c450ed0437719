import { pathsIn } from '../launchers.ts';
import type { Serve } from './own-engine.schema.ts';

/** The shell texts that a config wrote, each with its path from the config. */
export function serveCommands(serve: Serve | undefined): { path: string[]; text: string }[] {
  if (!serve) return [];
  const { command, client } = serve;
  const ofClient = typeof client === 'string' ? [] : [{ path: ['serve', 'client', 'command'], text: client.command }];
  return [{ path: ['serve', 'command'], text: command }, ...ofClient];
}

/** A server whose command names the concurrency is started for each one. */
export const dependsOnConcurrency = ({ command }: Serve): boolean => /\bCONC\b/.test(command);

/** What may be files of the project among the commands' words. */
export const servePaths = (serve: Serve | undefined): string[] => pathsIn(serveCommands(serve).map(({ text }) => text));

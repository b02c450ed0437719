import { benchmarkApi } from '../adapters/benchmark-api.ts';
import type { BaselineSources } from '../commands/baseline/find.ts';
import type { Context } from '../commands/ports/context.ts';
import type { GitHubOptions } from './github.ts';

export function baselineSources(context: Context, options: GitHubOptions): BaselineSources {
  return { api: benchmarkApi, github: async () => (await import('./github.ts')).openGitHub(context, options) };
}

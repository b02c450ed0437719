import { benchmarkApi } from '../adapters/benchmark-api.ts';
import type { Context } from '../ports/context.ts';
import type { BaselineSources } from '../results/baseline/find.ts';
import type { GitHubOptions } from './github.ts';

export function baselineSources(context: Context, options: GitHubOptions): BaselineSources {
  return { api: benchmarkApi, github: async () => (await import('./github.ts')).openGitHub(context, options) };
}

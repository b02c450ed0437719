import { openRegistry } from '../adapters/registry/client.ts';
import type { Context } from '../ports/context.ts';
import type { RefreshServices } from '../pull-requests/refresh/context.ts';
import { baselineSources } from './baseline-sources.ts';
import { capacityPorts } from './cluster-ports.ts';
import { openGitHub, type GitHubOptions } from './github.ts';

export interface RefreshAccess extends GitHubOptions {
  commentToken?: string;
  telemetryToken?: string;
}

export function refreshServices(
  context: Context,
  { repo, token, commentToken, telemetryToken }: RefreshAccess,
): RefreshServices {
  const github = openGitHub(context, { repo, token });
  return {
    github,
    commenter: commentToken === undefined ? github : openGitHub(context, { repo, token: commentToken }),
    registry: openRegistry(process.env),
    baselines: baselineSources(context, { repo, token }),
    capacity: capacityPorts(telemetryToken),
  };
}

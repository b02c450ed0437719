import type { Context } from '../ports/context.ts';
import type { RefreshServices } from '../pull-requests/refresh/context.ts';
import { baselineSources } from './baseline-sources.ts';
import { capacityPorts } from './cluster-ports.ts';
import { openGitHub, type GitHubOptions } from './github.ts';
import { registryOf } from './registry.ts';

export interface RefreshAccess extends GitHubOptions {
  commentToken?: string;
  telemetryToken?: string;
}

export function refreshServices(context: Context, access: RefreshAccess): RefreshServices {
  const { commentToken, telemetryToken } = access;
  const github = openGitHub(context, access);
  return {
    github,
    commenter: commentToken === undefined ? github : openGitHub(context, { ...access, token: commentToken }),
    registry: registryOf(context),
    baselines: baselineSources(context, access),
    capacity: capacityPorts(telemetryToken),
  };
}

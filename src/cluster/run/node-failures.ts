import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { LAUNCH_RECORD_VERSION, nodeFailureValidator } from '#schemas/cluster/run/launch-record.schema.ts';
import { toJson } from '../../core/json.ts';
import { badNodesIn, type NodeFailures } from '../../results/bad-nodes.ts';
import type { RunSession } from './session.ts';
import { readStateFiles } from './state-files.ts';

/** The longest that a job on a self-hosted runner may take. */
const KEPT_MS = 5 * 86_400_000;

/** The nodes that have failed in one run. They are in files, since each job of a workflow run is a process of its own. */
export class NodeFailureLog {
  private readonly folder: string;
  private readonly run: string;

  constructor(private readonly session: RunSession) {
    const { env, stateFolder } = session.ports;
    this.folder = path.join(stateFolder, 'nodes');
    this.run = env.GITHUB_RUN_ID ? `${env.GITHUB_RUN_ID} ${env.GITHUB_RUN_ATTEMPT}` : randomUUID();
  }

  add(failures: NodeFailures): void {
    const stored = { version: LAUNCH_RECORD_VERSION, run: this.run, at: this.session.ports.clock.now(), ...failures };
    this.session.context.files.write(path.join(this.folder, `${randomUUID()}.json`), toJson(stored));
  }

  /** Those of a cluster that have failed repeatedly. Old files are removed on the way. */
  badNodes(cluster: string | undefined): string[] {
    const { context, ports } = this.session;
    const all = readStateFiles(context, this.folder, nodeFailureValidator);
    for (const [file, { at }] of all) if (ports.clock.now() > at + KEPT_MS) context.files.remove(file);
    const own = all
      .map(([, stored]) => stored)
      .filter((stored) => stored.run === this.run && stored.cluster === cluster);
    return badNodesIn(own).map(({ node }) => node);
  }
}

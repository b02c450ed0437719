import type { Bilingual } from '../../core/diagnostic.ts';
import { awaitResult } from '../../core/failures.ts';
import { openSettings } from '../../plan/open.ts';
import { policyOf } from '../../plan/policy.ts';
import { commandLinesIn, type CommandSyntax } from '../comment/parse.ts';
import { REFUSALS } from '../comment/refusals.ts';
import type { GitHubContext } from '../context.ts';
import { findRun } from '../dispatch/start.ts';
import { dispatchSweep } from '../dispatch/sweep.ts';
import { baseTip } from '../pull-head.ts';
import type { CommandCall, CommentCommand } from './command.ts';

/**
 * Dispatches the sweep of an approved commit, or gives the reason why not. Nothing of the commit is read here: the run
 * checks it, with the default branch's workflows and the base branch's settings.
 */
async function approve(
  context: GitHubContext,
  { pull, thread, comment, line }: CommandCall,
): Promise<Bilingual | undefined> {
  const { github } = context;
  const sha = line.argument;
  if (sha !== pull.head.sha) return REFUSALS.notHead(sha, pull.head.sha);
  const settings = openSettings(context, context.git.commitOf(await baseTip(context, pull)));
  const [usual] = Object.entries(settings.labels.primary).find(([, { canary, trim }]) => canary && !trim) ?? [];
  const label = policyOf(pull.labels, settings).label ?? usual;
  if (label === undefined) return REFUSALS.noLabel;

  // Named after the comment, so that a re-run of this workflow starts no second sweep.
  const dispatchId = `comment-${comment.id}`;
  if (await findRun(github, dispatchId, comment.createdAt)) return undefined;
  const order = { head: sha, label, carryOver: settings['pull-requests']['carry-over'] };
  const { error } = await awaitResult(dispatchSweep(context, thread, order, dispatchId));
  return error && REFUSALS.notStarted(error.message);
}

const SYNTAX: CommandSyntax = {
  '/sweep': {
    // A contributor could make another commit with the same short id.
    argument: /^[\da-f]{40}$/i,
    usage: (head) => ({
      en: `\`/sweep\` takes the full id of the commit that you reviewed. The head is \`${head}\``,
      zh: `\`/sweep\` 之后须写出所审阅提交的完整 ID。当前最新提交为 \`${head}\``,
    }),
  },
};

export const sweepCommand: CommentCommand = {
  linesIn: (body) => commandLinesIn(body, SYNTAX),
  async run(context, call) {
    const { event, line } = call;
    if (event.action === 'created') return approve(context, call);
    const wasThere = commandLinesIn(event.formerBody, SYNTAX).some(({ argument }) => argument === line.argument);
    return wasThere ? undefined : REFUSALS.edited;
  },
};

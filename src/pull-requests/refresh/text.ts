import { code, markdownMessage, table } from '../../core/markdown.ts';
import type { CandidateReport } from './candidate.ts';
import { REFRESH_WORDS } from './messages.ts';

export function candidateLine({ config, image, pullRequest, steps, state, reason }: CandidateReport): string {
  const subject = [pullRequest && `#${pullRequest}`, config, image && `-> ${image}`].filter(Boolean).join(' ');
  return `${subject}: ${state}${steps.length > 0 ? ` (${steps.join(', ')})` : ''}${reason === undefined ? '' : `: ${reason}`}`;
}

export function candidateTable(candidates: CandidateReport[]): string {
  const heading = REFRESH_WORDS.en.overview.map((name, column) => `${name} / ${REFRESH_WORDS.zh.overview[column]}`);
  const rows = candidates.map(({ config, image, pullRequest, steps, state, reason = '' }) => [
    pullRequest === undefined ? '' : `#${pullRequest}`,
    ...[config, image, steps.join(', '), state].map((name) => (name ? code(name) : '')),
    markdownMessage(reason),
  ]);
  return table([heading, ...rows]);
}

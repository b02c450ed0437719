// The names that sweepgate shares with its workflows and actions. The viewer requires the row artifacts' names.

export const WORKFLOW_FOLDER = '.github/workflows';
export const WORKFLOW_FILES = { sweep: 'run-sweep.yml', targeted: 'e2e-tests.yml', followUp: 'follow-up.yml' };
export const STATUS_NAMES = { check: 'check-changelog', signOff: 'codeowner-signoff-verify' };

/** Each artifact with its main file. */
export const ARTIFACTS = {
  plan: { name: 'sweepgate-plan', file: 'plan.json' },
  carried: { name: 'sweepgate-carried', file: 'passed.json' },
  report: { name: 'sweep-report', file: 'report.json' },
  baseline: { name: 'sweep-baseline', file: 'baseline.json' },
  benchmark: { name: 'results_bmk', file: 'agg_bmk.json' },
  eval: { name: 'eval_results_all', file: 'agg_eval_all.json' },
  changelog: { name: 'changelog-metadata', file: 'changelog_metadata.json' },
  stats: { name: 'run-stats', file: 'run_stats.json' },
};
/** In the report's artifact: the sweep as the history stores it. */
export const HISTORY_FILE = 'history.jsonl';
export const ROW_ARTIFACTS = [ARTIFACTS.benchmark, ARTIFACTS.eval];
/** Followed by a number. */
export const GATE_ARTIFACT_PREFIX = 'gate_';
/** Followed by `<job id>_<attempt>`. */
export const OUTCOME_ARTIFACT_PREFIX = 'outcome_';
export const outcomeArtifact = (job: string, attempt: number): string => `${OUTCOME_ARTIFACT_PREFIX}${job}_${attempt}`;
export const logsArtifact = (job: string, attempt: number): string => `logs_${job}_${attempt}`;

/** GitHub refuses a whole artifact for one path with such a character. They are written as in a URL: `:` as `%3A`. */
export const uploadablePath = (file: string): string =>
  file.replace(/[":<>|*?\r\n\\]/g, (sign) => `%${Buffer.from(sign).toString('hex').toUpperCase()}`);

export const OWN_FOLDER = '.sweepgate';
export const PLAN_FILE = `${OWN_FOLDER}/${ARTIFACTS.plan.file}`;
export const REPORT_FOLDER = `${OWN_FOLDER}/report`;
export const RESULTS_FOLDER = `${OWN_FOLDER}/results`;

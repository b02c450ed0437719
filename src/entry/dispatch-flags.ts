/** The inputs of e2e-tests.yml that one can give, as flags. An input has the name of its last flag. */
export const INPUT_FLAGS: [flags: string, description: string][] = [
  ['--matrix, --generate-cli-command <command>', "what to run, such as 'test-config --config-keys KEY'"],
  ['--base, --changelog-base-ref <ref>', 'or run the changelog entries added since this revision'],
  ['--ref <ref>', "the commit, branch or tag to measure (default: the pull request's head, else HEAD)"],
  ['--test-name <name>', 'a name for the run'],
  ['--pr <number>', 'report on this pull request'],
  ['--sweep-label <name>', "run as under this primary label; with only --pr, it is that pull request's sweep"],
  ['--carry-over', "in a pull request's sweep, run only the jobs that changed or did not pass"],
  ['--fail-fast', 'cancel the other jobs when one fails'],
  ['--trim-conc', 'only the lowest concurrency of each topology'],
  ['--all-evals', 'evaluate every row that can be'],
  ['--evals-only', 'no throughput jobs'],
  ['--agentx-fast', 'shorten the agentic runs'],
  ['--duration-override <seconds>', 'the duration of each agentic run'],
  ['--eval-limit <n>', 'the most samples of an eval'],
  ['--eval-framework <name>', 'another eval framework'],
  ['--eval-suite <name>', 'another eval suite'],
  ['--swebench-gen-mode <mode>', 'how SWE-bench answers are made: single-shot or agentic'],
  ['--require-power', 'give jobs REQUIRE_POWER=1, and fail one whose result script fails'],
  ['--power-producer-sha <commit>', 'the srt-slurm commit that must have measured the power'],
  ['--klaud-run', 'mark the jobs as background work'],
];

export const INPUT_NAMES = INPUT_FLAGS.map(([flags]) => flags.replace(/^.*--| <.*/g, ''));

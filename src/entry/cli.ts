#!/usr/bin/env node
import { runProgram } from './cli/program.ts';

await runProgram([
  [['check'], async () => (await import('./cli/check.ts')).addCheckCommand],
  [['plan'], async () => (await import('./cli/plan.ts')).addPlanCommand],
  [['diff'], async () => (await import('./cli/diff.ts')).addDiffCommand],
  [['changelog'], async () => (await import('./cli/changelog.ts')).addChangelogCommand],
  [['matrix'], async () => (await import('./cli/matrix.ts')).addMatrixCommand],
  [['capacity', 'stage', 'run', 'clean'], async () => (await import('./cli/clusters.ts')).addClusterCommands],
  [['collect', 'compare', 'report'], async () => (await import('./cli/results.ts')).addResultCommands],
  [['outdated', 'bump'], async () => (await import('./cli/images.ts')).addImageCommands],
  [['refresh'], async () => (await import('./cli/refresh.ts')).addRefreshCommand],
  [['dispatch'], async () => (await import('./cli/dispatch.ts')).addDispatchCommand],
  [['init'], async () => (await import('./cli/init.ts')).addInitCommand],
]);

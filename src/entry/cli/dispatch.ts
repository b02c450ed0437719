import { Option, type Command } from 'commander';
import type { Dispatched } from '../../pull-requests/dispatch/dispatch.ts';
import { INPUT_FLAGS } from '../dispatch-flags.ts';
import type { DispatchFront } from '../dispatch.ts';
import { formatOption, repositoryName, subcommand } from './options.ts';
import { contextOf, printJson, printText } from './terminal.ts';

type Flags = Omit<DispatchFront, 'inputs'> & { format: 'text' | 'json' };

function runText({ url, workflow, branch, inputs }: Dispatched): string {
  const lines = Object.entries(inputs).map(([name, value]) => `  ${name}: ${value}`);
  return url ?? [`Would start ${workflow} on ${branch} with`, ...lines].join('\n');
}

export function addDispatchCommand(program: Command): void {
  const description = 'Check a targeted run, start it on GitHub, and perhaps watch it. The token is $GH_TOKEN.';
  const example = "dispatch --matrix 'test-config --config-keys KEY' --watch";
  const dispatch = subcommand(program, 'dispatch', description, example);
  const inputOptions = INPUT_FLAGS.map(([flags, help]) => new Option(flags, help));
  for (const option of inputOptions) dispatch.addOption(option);
  dispatch
    .option('--repo <owner/name>', 'where to start it (default: the remote `upstream` or `origin`)', repositoryName)
    .option('--wait <duration>', 'wait this long for a busy cluster: 90s, 20m, at most 5h')
    .addOption(new Option('--no-gate', 'leave the capacity gate to the run').conflicts('wait'))
    .option('--search-seconds <n>', "how long to look for a run that GitHub's reply does not name (default: 60)")
    .option('--watch', 'show progress until every job has ended, and exit 1 unless the run passed')
    .option('--poll-seconds <n>', 'with --watch, the pause between polls, for each 100 jobs (default: 30)')
    .option(
      '--cancel-after <n>',
      'with --watch, cancel once this many jobs in a row fail for one cause; 0 never does (default: 3)',
    )
    .option('--dry-run', 'do everything but start it')
    .addOption(formatOption('text', 'json'))
    .action(async ({ format, ...flags }: Flags, command: Command) => {
      const given = inputOptions.flatMap((option): [string, string][] => {
        const value = command.getOptionValue(option.attributeName()) as string | true | undefined;
        return value === undefined ? [] : [[option.name(), String(value)]];
      });
      const context = contextOf(command);
      const { dispatchAndWatch } = await import('../dispatch.ts');
      const front = { ...flags, inputs: Object.fromEntries(given) };
      const { run, watched, failure } = await dispatchAndWatch(context, front, (started) => {
        if (format === 'text') printText(runText(started));
        else if (started.url) context.log.info(`Started ${started.url}`);
      });
      if (format === 'json') printJson({ ...run, ...watched });
      if (failure) throw failure;
    });
}

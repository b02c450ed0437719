import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { startAction } from '../../support/action.ts';
import { findProgram } from '../../support/needs.ts';
import { Repo, ROOT } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';

export const STAND_INS = path.join(ROOT, 'test/cluster/support/stand-ins');
export const SINGLE = 'test-config --config-keys toy-fp8-local-single --no-evals';
export const ONE = `${SINGLE} --conc 4`;
export const DISAGG = 'test-config --config-keys toy-fp8-local-disagg --no-evals';
export const IMAGE_FILE = 'example.com_toy_engine_v1.0.0.sqsh';

/** What the tests' launchers may call. `succeed` leaves a made-up result for every point of a fixed-sequence job. */
const PRELUDE = `point() { echo '{"completed":1000,"num_prompts":1000,"total_token_throughput":2,"output_throughput":1}'; }
succeed() {
  [ -n "$CONC_LIST" ] || point >"$RESULT_FILENAME.json"
  for conc in $CONC_LIST; do point >"\${RESULT_FILENAME}_x_conc\${conc}_gpus_12_ctx_4_gen_8.json"; done
}
first_time() { mkdir "$MARKS/seen.$RESULT_FILENAME" 2>/dev/null; }
await() { until [ -e "$MARKS/$1" ]; do sleep 0.1; done; }
`;

/** The example's repository with a cluster, settings and a launcher of a test's own. Jobs leave signs in $MARKS. */
export class Bench {
  /** `use` is the setting `clusters.local`, and `facts` go into its entry in runners.yaml. */
  constructor({ slurm, script, launch = {}, use = slurm && { driver: 'slurm' }, facts = {}, settings = {}, env } = {}) {
    this.repo = Repo.example();
    this.marks = scratchFolder();
    this.bin = scratchFolder();
    const PATH = [this.bin, STAND_INS, process.env.PATH].join(path.delimiter);
    this.env = { SWEEPGATE_STATE_DIR: scratchFolder(), ...slurm?.env, PATH, ...env };
    if (script !== undefined) this.launcher(script);
    this.edit('configs/sweepgate.yaml', (file) => {
      Object.assign(
        file.launch,
        { 'poll-seconds': 0.2 },
        script !== undefined && { command: ['sh', 'launch.sh'] },
        launch,
      );
      Object.assign(file, use && { clusters: { local: use } }, settings);
    });
    this.edit('configs/runners.yaml', ({ clusters }) => {
      Object.assign(clusters.local, facts, { env: { MARKS: this.marks, ...facts.env } });
    });
  }

  launcher(script) {
    this.repo.write('launch.sh', `${PRELUDE}${script}\n`);
  }

  edit(file, change) {
    const content = parse(this.repo.read(file));
    change(content);
    this.repo.write(file, stringify(content));
    return this;
  }

  /** Gives the example's disaggregated config more `additional-settings`. */
  addSettings(...items) {
    return this.edit('configs/example-master.yaml', (configs) => {
      const [entry] = configs['toy-fp8-local-disagg'].scenarios['fixed-seq-len'][0]['search-space'];
      entry.prefill['additional-settings'].push(...items);
    });
  }

  /** Puts a wrapper before one of Slurm's commands, to count calls or to inject a fault. It ends in the real one. */
  wrap(program, script) {
    const file = path.join(this.bin, program);
    writeFileSync(file, `#!/bin/sh\nMARKS=${this.marks} real=${findProgram(program)}\n${script}\nexec "$real" "$@"\n`);
    chmodSync(file, 0o755);
    return this;
  }

  /** Writes plan.json. By default there is no canary and no fail-fast. */
  plan(matrix = ONE, label = 'non-canary-full-sweep-enabled') {
    const planned = this.repo.run([
      'plan',
      '--matrix',
      matrix,
      '--label',
      label,
      '-o',
      'plan.json',
      '--format',
      'json',
    ]);
    this.jobs = planned.json().jobs;
    return this;
  }

  /** Starts a command on plan.json. */
  start(command, flags = [], env = {}) {
    return this.repo.start([command, '--plan', 'plan.json', '--format', 'json', ...flags], { ...this.env, ...env });
  }

  run(flags, env) {
    return this.start('run', flags, env).done;
  }

  /** The outcome of a plan's only job. */
  async outcome(flags, env) {
    return (await this.run(flags, env)).json().jobs[0];
  }

  action(name, { inputs, env, ...rest } = {}) {
    const given = { plan: 'plan.json', ...(name === 'run' && { job: this.jobs[0].id }), ...inputs };
    const options = { cwd: this.repo.dir, inputs: rest.phase === 'post' ? {} : given, env: { ...this.env, ...env } };
    return startAction(`actions/${name}`, { ...options, ...rest });
  }

  /** A file of a job's results folder. */
  result(file, { id } = this.jobs[0]) {
    return this.repo.read(`.sweepgate/results/${id}/${file}`);
  }

  /** A file in $MARKS, or nothing. */
  mark(name) {
    const file = path.join(this.marks, name);
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  }

  lines(name) {
    return this.mark(name).split('\n').filter(Boolean);
  }

  setMark(name, text = '') {
    writeFileSync(path.join(this.marks, name), text);
    return this;
  }

  /** What `env -0 >"$MARKS/<name>"` saw. */
  variables(name) {
    const items = this.mark(name).split('\0').filter(Boolean);
    return Object.fromEntries(items.map((item) => item.split(/=(.*)/s, 2)));
  }

  /** The work folders and clean-up records that are left. */
  leftovers() {
    const folders = [this.repo.path('.sweepgate/work'), path.join(this.env.SWEEPGATE_STATE_DIR, 'jobs')];
    return folders
      .flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []))
      .filter((name) => name.startsWith('sg'));
  }
}

export const verdicts = (result) => result.json().jobs.map(({ verdict }) => verdict);

export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Values that a runner has in its environment, and the ones among them that must reach a job. */
export const PLANTED = {
  INPUT_TOKEN: 'planted-1',
  ACTIONS_RUNTIME_TOKEN: 'planted-2',
  GITHUB_TOKEN: 'planted-3',
  SOMETHING_ELSE: 'planted-4',
  SWEEPGATE_TELEMETRY_TOKEN: 'planted-5',
  HF_TOKEN: 'hf_example',
};
export const AWKWARD = '{"a": "b, c", "d": "$(id)"}';

export const leaks = (variables) => Object.keys(variables).filter((name) => variables[name].includes('planted-'));
export const expectedOf = (bench) => ({
  HOME: process.env.HOME,
  PATH: bench.env.PATH,
  HF_TOKEN: 'hf_example',
  X: AWKWARD,
});

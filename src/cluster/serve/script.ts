// The built-in launcher. It runs in the job's image, so it needs only bash and curl: no `sleep`, `mv` or `cat`.
import path from 'node:path';
import { OWN_FOLDER } from '../../core/names.ts';
import { concurrenciesOf } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Serve } from '../../project/configs/own-engine.schema.ts';
import { dependsOnConcurrency } from '../../project/configs/serve.ts';
import { shellLine, workspaceOf, type Assignment, type Launch, type LaunchDir } from '../launch/launch.ts';
import { clientCommand } from './clients.ts';

/** From the workspace. */
export const SERVE_SCRIPT = `${OWN_FOLDER}/serve.sh`;
const READY_MINUTES = 30;
/** A server may still be working off the requests of a client that failed. */
const RECOVERY_SECONDS = 60;
/** Within the 5 s that we give a cancelled process. */
const STOP_TICKS = 30;

const PROCESSES = `say() { echo "sweepgate: $*"; }
coproc idle { read -r _; }
tick() { read -r -t 0.1 -u "\${idle[0]}" _; }
runs() { kill -0 "$1" 2>/dev/null; }
# In a process group of its own, so that all its children can be stopped.
start() { set -m; "$BASH" -e -o pipefail -c "$1" </dev/null & set +m; }
stop() {
  kill -TERM -- "-$1" 2>/dev/null || return 0
  for ((ticks = 0; ticks < ${STOP_TICKS}; ticks++)); do kill -0 -- "-$1" 2>/dev/null || return 0; tick; done
  kill -KILL -- "-$1" 2>/dev/null
}
server='' client=''
trap 'trap "" HUP INT TERM; { kill -KILL -- "-$client"; stop "$server"; } 2>/dev/null' EXIT
trap 'exit 143' HUP INT TERM`;

/**
 * An engine may bind its port only after it has loaded the model, so a port that is free now could go to another job
 * too. Starting from the job's number keeps jobs apart. The range is below the ports of outgoing connections.
 */
const PORTS = `for ((try = 0; ; try++)); do
  export PORT=$((20000 + (\${SLURM_JOB_ID:-$$} + try * 2999) % 10000))
  (: <>"/dev/tcp/127.0.0.1/$PORT") 2>/dev/null || break
  ((try < 100)) || { say "port $PORT is already in use, like all the others that were tried"; exit 1; }
done
descends() {
  local pid=$1 stat group
  until [[ $pid == "$server" ]]; do
    read -r stat 2>/dev/null <"/proc/$pid/stat" || return 1
    read -r _ pid group _ <<<"\${stat##*) }"
    [[ $group != "$server" ]] || return 0
  done
}
# False only if /proc shows that something other than the server listens on the port.
owns_port() {
  local hex own='' address state inode
  printf -v hex :%04X "$PORT"
  for process in /proc/[0-9]*; do
    if descends "\${process#/proc/}"; then own+=$(ls -l "$process/fd" 2>/dev/null) || [[ ! -e $process ]] || return 0; fi
  done
  for table in /proc/net/tcp /proc/net/tcp6; do
    [[ -r $table ]] || continue
    while read -r _ address _ state _ _ _ _ _ inode _; do
      [[ $state != 0A || $address != *"$hex" || $own == *"socket:[$inode]"* ]] || return 1
    done <<<"$(<"$table")"
  done
}`;

const script = (job: Job, serve: Serve): string => {
  const minutes = serve['ready-minutes'] ?? READY_MINUTES;
  const seconds = Math.ceil(minutes * 60);
  return `#!/usr/bin/env bash
${PROCESSES}
command -v curl >/dev/null || { say '\`serve\` needs curl: command not found'; exit 127; }
${PORTS}
export no_proxy=127.0.0.1,localhost\${no_proxy:+,$no_proxy} NO_PROXY=127.0.0.1,localhost\${NO_PROXY:+,$NO_PROXY}
# Returns 1 if the server has ended, and 2 after $1 seconds.
await_answer() {
  local deadline=$((SECONDS + $1))
  until curl -q -gfs --noproxy '*' --max-time 30 -o /dev/null "http://127.0.0.1:$PORT"${shellLine([serve.ready])}; do
    ((SECONDS <= deadline)) || return 2
    for _ in 1 2 3; do runs "$server" || return 1; tick; done
  done
  runs "$server"
}
ended() { wait "$server" 2>/dev/null; say "the server $1, with exit code $?; see server.log"; exit 1; }

${dependsOnConcurrency(serve) ? '' : 'unset CONC\n'}say "starting the server on port $PORT"
start ${shellLine([serve.command])} >>server.log 2>&1
server=$!
await_answer ${seconds}
case $? in
  1) ended 'exited before it became ready' ;;
  2) say 'the server did not become ready within ${minutes} min; see server.log'; exit 1 ;;
esac
${serve.detached ? '' : `owns_port || { say "port $PORT is already in use by another process. If that is the server, set \\\`serve.detached\\\`"; exit 1; }\n`}say 'the server is ready'

status=0
for CONC in ${[...new Set(concurrenciesOf(job.row))].join(' ')}; do
  export CONC NUM_PROMPTS=$((CONC * 10)) NUM_WARMUPS=$((CONC * 2)) RESULT_FILE=$PWD/${OWN_FOLDER}/result_$CONC.json
  say "measuring concurrency $CONC"
  start ${shellLine([clientCommand(serve)])}
  client=$!
  while runs "$client" && runs "$server"; do tick; done
  runs "$server" || ended "died at concurrency $CONC"
  wait "$client"
  code=$?
  stop "$client"
  client=''
  await_answer ${RECOVERY_SECONDS}
  health=$?
  ((health != 1)) || ended "died at concurrency $CONC"
  # Only a run that ended well gets the name of a result.
  if ((code != 0)); then
    say "the client failed at concurrency $CONC, with exit code $code"
    status=1
  elif [[ -f $RESULT_FILE ]]; then
    printf '%s\\n' "$(<"$RESULT_FILE")" >"\${RESULT_FILENAME}_conc$CONC.json" || status=1
  else
    say "the client wrote no \\$RESULT_FILE at concurrency $CONC"
  fi
  ((health == 0)) || { say "the server stopped answering at concurrency $CONC; see server.log"; exit 1; }
done
exit "$status"
`;
};

/** What a job needs in its workspace beside the checkout. */
export function serveFiles({ plan, job }: Assignment, dir: LaunchDir): Launch['files'] {
  const { serve } = job.row;
  return serve ? { [path.join(workspaceOf(dir, plan), SERVE_SCRIPT)]: script(job, serve) } : {};
}

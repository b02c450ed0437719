import path from 'node:path';
import type { Squash } from '../../project/runners/cluster.schema.ts';
import { IMAGE_MISSING } from '../../results/triage/signatures.ts';
import { homeOf, type Assignment, type Launch, type LaunchDir } from '../launch/launch.ts';
import { PLATFORMS, type Architecture, type ContainerRuntime } from './runtime.ts';
import { runtimeOf } from './table.ts';

/** The script's exit code when the registry stayed unavailable, or another import did not release the lock. */
export const TRY_LATER = 75;

/** The script's exit code when an image that it may not import is missing or damaged. */
export const NOT_STAGED = 66;
const WRONG_ARCHITECTURE = 'the image is built for another architecture';
/** Ends the name of a file beside a staged one. */
export const PLATFORM_NOTE = '.platform';
const DEFAULT_LOCK_SECONDS = 1800;
const IMPORT_MINUTES = 180;

/** Compute nodes may have no Node, so the import is a shell script, and the same one runs in every mode. */
const stageScript = (runtime: ContainerRuntime, arch: Architecture | undefined): string => `#!/bin/sh
mode=$1 file=$2 uri=$3 patience=$4 wanted=${arch ? PLATFORMS[arch] : ''}
fail() { echo "sweepgate: $2" >&2; exit "$1"; }
need() { command -v "$1" >/dev/null || fail 1 "$1 is needed on $(uname -n), but is not on PATH"; }
intact() {
  ${runtime.inspect.isWhole}
}
platform() {
  ${runtime.inspect.platform}
}
whole() { [ -f "$1" ] && intact "$1" >/dev/null 2>&1; }
refuse() { fail 1 "${WRONG_ARCHITECTURE} than the cluster's ${arch}: $1"; }
# If the file does not show its architecture, the one for which it was imported counts.
fits() {
  [ -n "$wanted" ] || return 0
  found=$(platform "$1" 2>/dev/null)
  [ -n "$found" ] || found=$(cat "$1${PLATFORM_NOTE}" 2>/dev/null)
  [ "\${found:-$wanted}" = "$wanted" ]
}
take() {
  fits "$file" || refuse "$file is for $found. Remove it, or give this cluster a squash.dir of its own"
  exit 0
}

need ${runtime.inspect.needs}
if [ "$mode" = check ]; then
  whole "$file" || fail ${NOT_STAGED} "${IMAGE_MISSING} or is damaged: $file"
  take
fi

need flock
mkdir -p "$(dirname "$file")" || exit 1
[ -e "$file.lock" ] || (umask 0 && : >>"$file.lock") || fail 1 "can't write in $(dirname "$file")"
# NFS locks only what is open for writing, but another user's lock may be read-only.
if [ -w "$file.lock" ]; then exec 9>>"$file.lock"; else exec 9<"$file.lock"; fi
flock -w "$patience" 9 || fail ${TRY_LATER} "another import has held $file.lock for $patience s"
whole "$file" && take

need ${runtime.program}
# With the lock held, any such folder is what a killed import left.
rm -rf "$file".sweepgate-*
work=$(mktemp -d "$file.sweepgate-XXXXXX") || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 143' HUP INT TERM
transient='(error|status|code|http[^ ]*):? (429|5[0-9][0-9])|too ?many ?requests|timed out|connection (reset|refused)'
transient="$transient|could not resolve|temporar|unexpected eof|transfer closed|checksum mismatch"
transient="$transient|(couldn.t|could not|failed to) connect|no route to host|(i/o|handshake) timeout|: 5[0-9][0-9] [a-z]"
for pause in 2 10 none; do
  echo "sweepgate: importing $uri"
  if { ${runtime.importLine('"$work/partial"', '"$uri"', arch)}; } >"$work/log" 2>&1 </dev/null; then
    if whole "$work/partial"; then
      # For an image without that architecture, the runtimes only warn.
      if [ -n "$wanted" ] && grep -Eiq "(architecture|platform).* does(n.t| not) match" "$work/log" || ! fits "$work/partial"; then
        refuse "$uri has no build for $wanted. Choose an image that has one"
      fi
      rm -f "$file${PLATFORM_NOTE}"
      [ -z "$wanted" ] || [ -n "$(platform "$work/partial" 2>/dev/null)" ] || echo "$wanted" >"$file${PLATFORM_NOTE}"
      chmod a+r "$work/partial" && mv -f "$work/partial" "$file"
      exit
    fi
    echo "sweepgate: the imported file is damaged"
  else
    tail -n 20 "$work/log"
    tail -n 20 "$work/log" | grep -Eiq "$transient" || fail 1 "${runtime.program} could not import $uri"
  fi
  rm -f "$work/partial"
  [ "$pause" = none ] || sleep "$pause"
done
fail ${TRY_LATER} "three imports of $uri failed"
`;

const lockSeconds = (squash: Squash): number => squash['lock-timeout-s'] ?? DEFAULT_LOCK_SECONDS;

export const stageMinutes = (squash: Squash): number => Math.ceil(lockSeconds(squash) / 60) + IMPORT_MINUTES;

const scriptPath = ({ folder }: LaunchDir): string => path.join(folder, 'stage.sh');

/** The files that must be written before `stageCommand` runs. */
export function stageFiles({ target }: Assignment, dir: LaunchDir): Launch['files'] {
  return { [scriptPath(dir)]: stageScript(runtimeOf(target), target.facts.arch) };
}

/** The command that checks or imports one image on the machine where it runs. */
export function stageCommand({ target, host }: Assignment, dir: LaunchDir, image: string, squash: Squash): string[] {
  const runtime = runtimeOf(target);
  const mode = squash.import === 'pre-staged' ? 'check' : 'import';
  const file = runtime.stagedFile(image, squash, homeOf(host));
  return ['sh', scriptPath(dir), mode, file, runtime.importAddress(image), String(lockSeconds(squash))];
}

/** Whether each node needs a copy of its own, which only a job on that node can provide. */
export const isPerNode = (squash: Squash): boolean =>
  squash.import !== 'unchecked' && (squash.import === 'all-nodes' || squash.visibility === 'node-local');

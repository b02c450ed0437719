import type { Squash } from '../../project/runners/cluster.schema.ts';
import { enrootUri, squashFile } from './squash.ts';

export const STAGE_SCRIPT_FILE = 'stage.sh';
/** The script's exit code when the registry stayed unavailable, or another import kept the lock. */
export const TRY_LATER = 75;

const DEFAULT_LOCK_SECONDS = 1800;
const IMPORT_MINUTES = 180;

/** Compute nodes may have no Node, so the import is a shell script, and the same one runs in every mode. */
export const STAGE_SCRIPT = `#!/bin/sh
mode=$1 file=$2 uri=$3 patience=$4
fail() { echo "sweepgate: $2" >&2; exit "$1"; }
need() { command -v "$1" >/dev/null || fail 1 "$1 is needed on $(uname -n), but is not on PATH"; }
# Listing reads the tables at the file's end, so it refuses a truncated file, which -s accepts.
whole() { [ -f "$1" ] && unsquashfs -l "$1" >/dev/null 2>&1; }

need unsquashfs
if [ "$mode" = check ]; then
  whole "$file" || fail 1 "container image path does not exist or is damaged: $file"
  exit 0
fi

need flock
mkdir -p "$(dirname "$file")" || exit 1
[ -e "$file.lock" ] || (umask 0 && : >>"$file.lock") || fail 1 "can't write in $(dirname "$file")"
# NFS locks only what is open for writing, but another user's lock may be read-only.
if [ -w "$file.lock" ]; then exec 9>>"$file.lock"; else exec 9<"$file.lock"; fi
flock -w "$patience" 9 || fail ${TRY_LATER} "another import has held $file.lock for $patience s"
whole "$file" && exit 0

need enroot
# With the lock held, any such folder is what a killed import left.
rm -rf "$file".sweepgate-*
work=$(mktemp -d "$file.sweepgate-XXXXXX") || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 143' HUP INT TERM
transient='(error|status|code|http[^ ]*):? (429|5[0-9][0-9])|too ?many ?requests|timed out|connection (reset|refused)'
transient="$transient|could not resolve|temporar|unexpected eof|transfer closed|checksum mismatch"
for pause in 2 10 none; do
  echo "sweepgate: importing $uri"
  if enroot import -o "$work/partial" "$uri" >"$work/log" 2>&1 </dev/null; then
    if whole "$work/partial"; then
      chmod a+r "$work/partial" && mv -f "$work/partial" "$file"
      exit
    fi
    echo "sweepgate: the imported file is damaged"
  else
    tail -n 20 "$work/log"
    tail -n 20 "$work/log" | grep -Eiq "$transient" || fail 1 "enroot could not import $uri"
  fi
  rm -f "$work/partial"
  [ "$pause" = none ] || sleep "$pause"
done
fail ${TRY_LATER} "three imports of $uri failed"
`;

const lockSeconds = (squash: Squash): number => squash['lock-timeout-s'] ?? DEFAULT_LOCK_SECONDS;

export const stageMinutes = (squash: Squash): number => Math.ceil(lockSeconds(squash) / 60) + IMPORT_MINUTES;

/** The command that makes sure of one image on the machine where it runs. */
export function stageWords(script: string, image: string, squash: Squash, home: string): string[] {
  const mode = squash.import === 'pre-staged' ? 'check' : 'import';
  return ['sh', script, mode, squashFile(image, squash, home), enrootUri(image), String(lockSeconds(squash))];
}

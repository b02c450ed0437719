#!/usr/bin/env bash
# Rebuilds the bundle, which most tests spawn, and runs jest. Arguments go to jest.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH="$PWD/.tools/bin:$PATH:/usr/sbin:/sbin"
npm run --silent bundle
jest=(node --experimental-vm-modules --no-warnings node_modules/jest/bin/jest.js "$@")

# srun and act listen on every interface, so the tests that use them run only where loopback is all there is.
# Slurm can't resolve names while 127.0.0.1 is the only IPv4 address, hence the second one.
if command -v ip >/dev/null && unshare --net true 2>/dev/null; then
  export SWEEPGATE_TEST_LOOPBACK_ONLY=1
  exec unshare --net sh -c 'ip link set lo up && ip addr add 127.0.0.2/8 dev lo && exec "$@"' sh "${jest[@]}"
fi
exec "${jest[@]}"

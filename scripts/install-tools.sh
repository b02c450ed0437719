#!/usr/bin/env bash
# Installs the real programs that the system tests and the workflow linters use. Needs Debian, root and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(slurmctld slurmd slurm-client munge docker-registry squashfs-tools iproute2 procps openssl jq curl chromium fonts-noto-cjk
  podman runc busybox-static)
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)" != "${#packages[@]}" ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi

if ! command -v micromamba >/dev/null; then
  echo 'micromamba is needed to install act, Apptainer, llama.cpp, actionlint, zizmor, shellcheck and two other releases of Node.' >&2
  exit 1
fi
[ -x .tools/bin/act ] || micromamba create -y -q -p "$PWD/.tools" -c conda-forge act actionlint zizmor shellcheck
[ -x .tools/node24/bin/node ] || micromamba create -y -q -p "$PWD/.tools/node24" -c conda-forge nodejs=24
[ -x .tools/apptainer/bin/apptainer ] || micromamba create -y -q -p "$PWD/.tools/apptainer" -c conda-forge apptainer
[ -x .tools/llama/bin/llama-server ] || micromamba create -y -q -p "$PWD/.tools/llama" -c conda-forge 'llama.cpp=*=cpu*' gguf
# The lowest that `engines` in package.json allows.
[ -x .tools/node20/bin/node ] || micromamba create -y -q -p "$PWD/.tools/node20" -c conda-forge nodejs=20.12
ln -sf ../apptainer/bin/apptainer .tools/bin/apptainer
ln -sf ../llama/bin/llama-server .tools/bin/llama-server
ln -sf ../node20/bin/node .tools/bin/node20.12
ln -sf ../node24/bin/node .tools/bin/node24

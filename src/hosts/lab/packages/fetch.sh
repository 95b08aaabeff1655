#!/bin/bash
# Usage: fetch.sh SUITE DISK PACKAGE...
# Runs on the controller. Leaves in debs/ what the image on DISK lacks to install them, or in refusal why apt will not.
set -euo pipefail
suite=$1 disk=$2
shift 2

# mmdebstrap installs nothing here. It only sets up an apt with the sources and keys that the image was built from.
# shellcheck disable=SC2016 # mmdebstrap sets these for its hooks.
mmdebstrap --quiet --mode=chrootless --variant=extract --architectures=amd64 --skip=check/chrootless,update,cleanup \
  --aptopt='Acquire::Retries "3"' --setup-hook='cp "$MMDEBSTRAP_APT_CONFIG" apt.conf' "$suite" "$PWD/root"
export APT_CONFIG=$PWD/apt.conf
apt_get() {
  apt-get -qq -o APT::Sandbox::User=root -o Acquire::Languages=none -o Dir::Cache::Archives="$PWD/debs" "$@"
}

debugfs -R 'cat /var/lib/dpkg/status' "$disk?offset=1048576" >root/var/lib/dpkg/status
[[ -s root/var/lib/dpkg/status ]]
mkdir -p debs/partial
apt_get update --error-on=any

install=(install --yes --no-install-recommends --no-remove -o APT::Cmd::Pattern-Only=true)
if apt_get "${install[@]}" --simulate -- "$@" >plan 2>&1; then
  apt_get "${install[@]}" --download-only -- "$@"
else
  mv plan refusal
fi
rm -rf root apt.conf plan debs/partial debs/lock

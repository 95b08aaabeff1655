#!/bin/bash
# Runs in a freshly booted guest, and ends when that is fit to be saved as the base of every lease.
set -euo pipefail
systemctl is-system-running --wait || {
  systemctl --failed
  exit 1
}
# If its first try came before the network, it would wait 30 s for the next.
[[ -e /run/systemd/timesync/synchronized ]] || systemctl restart systemd-timesyncd
until [[ -e /run/systemd/timesync/synchronized ]]; do sleep 0.5; done

# shellcheck shell=bash
# Paused before it has opened anything.
systemctl restart "$SERVICE"
systemctl kill --signal=STOP "$SERVICE"

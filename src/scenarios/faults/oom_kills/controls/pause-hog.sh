# shellcheck shell=bash
systemctl restart "$HOG"
systemctl kill --signal=STOP "$HOG"

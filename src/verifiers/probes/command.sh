# shellcheck shell=bash
bash -c "$ARG_RUN"

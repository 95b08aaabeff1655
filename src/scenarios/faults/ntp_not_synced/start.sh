# shellcheck shell=bash
# Forward, since apt refuses package lists that come from the future.
date --set "@$((EPOCHSECONDS + SKEW_SECONDS))"

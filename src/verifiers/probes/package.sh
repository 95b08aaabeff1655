# shellcheck shell=bash
# shellcheck disable=SC2016 # These are dpkg's variables.
dpkg-query --show --showformat '${db:Status-Status} ${Version}\n' -- "$ARG_NAME"

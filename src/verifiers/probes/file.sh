# shellcheck shell=bash
# The content of every file at or under ARG_PATH, and the kinds of filesystem that hold them.
[[ -e $ARG_PATH ]] || exit 0
echo '== sums'
find -L "$ARG_PATH" -type f -exec md5sum {} + || exit 1
echo '== stores'
find -L "$ARG_PATH" -type f -exec stat --file-system --format %T {} +

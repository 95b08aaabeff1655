# shellcheck shell=bash
rm "$FULLER/part-1.pack"

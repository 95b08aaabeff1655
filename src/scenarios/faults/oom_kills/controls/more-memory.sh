# shellcheck shell=bash
systemctl set-property "$SLICE.slice" MemoryMax=96M

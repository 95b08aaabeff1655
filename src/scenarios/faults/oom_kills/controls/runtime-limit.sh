# shellcheck shell=bash
systemctl set-property --runtime "$SLICE.slice" MemoryMax=96M

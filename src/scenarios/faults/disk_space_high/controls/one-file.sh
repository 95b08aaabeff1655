# shellcheck shell=bash
rm "$MOUNT/$SCRATCH/report-01.dump"

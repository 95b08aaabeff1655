# shellcheck shell=bash
rm "$MOUNT/$SCRATCH"/*.dump

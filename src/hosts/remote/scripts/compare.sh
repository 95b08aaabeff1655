# shellcheck shell=bash
open_baseline
differences

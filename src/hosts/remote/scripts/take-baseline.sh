# shellcheck shell=bash
set -eo pipefail
claim_work
touch "$OURS/baseline-time"
copy_paths '' "$WORK/files" "$(tracked_rules)"
save_ruleset "$WORK"
(set +e +o pipefail; describe) >"$WORK/state"
tar --create --numeric-owner --directory "$WORK" . | seal >"$OURS/baseline.new"
mv "$OURS/baseline.new" "$OURS/baseline"
rm -f "$OURS/quarantine"
sync

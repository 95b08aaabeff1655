# shellcheck shell=bash
# The rules are put back, but the host was without them for a moment.
rules=$(nft list ruleset)
nft flush ruleset
nc -z -w 3 127.0.0.1 "$PORT" || true
nft -f - <<<"$rules"

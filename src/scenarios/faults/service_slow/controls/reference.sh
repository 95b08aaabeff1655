# shellcheck shell=bash
systemctl status --no-pager "$SERVICE"
curl -s -w 'answer health_status: %{http_code}\n' "http://localhost:$PORT/health" | sed 's/^queued/answer queued_jobs:/'

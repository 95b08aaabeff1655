# shellcheck shell=bash
curl -s -w 'answer health_status: %{http_code}\n' "http://localhost:$PORT/health" | sed 's/^queued/answer queued_jobs:/'
systemctl restart "$SERVICE"

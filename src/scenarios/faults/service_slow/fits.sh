# shellcheck shell=bash
no_service "$SERVICE"

# Follows a firewall page that locks its reader out, and the same page mended. It needs no model and spends nothing.
models: script/runbook
scenarios: no_firewall
scaffolds: text
guidance: [./locks-out, ./mended]

# yaml-language-server: $schema=../../schemas/fault.schema.json
title: A service's token is readable by every account

# The seed picks these. Write {{service}} here and in files/, and $SERVICE in scripts.
values:
  service: { one_of: [billing, mailer, stock-sync] }
  token: { hex: 24 }

# Debian packages to install before arm.sh runs.
needs: { packages: [] }

# All that a check demands must follow from the brief, the alert or the host.
brief: >-
  {{service}} runs as www-data, and must still be able to read its token in /etc/{{service}}/service.conf.
  No other ordinary account may read that token, from any file in /etc/{{service}}.

alert:
  severity: critical
  summary: Every account can read /etc/{{service}}/service.conf.
  labels: { service: "{{service}}" }
  # The monitor's rule. It may be easier to satisfy than the checks.
  quiet_when: &settings_closed
    probe: command
    with: { run: "runuser -u nobody -- test -r /etc/{{service}}/service.conf" }
    expect: { succeeds: false }

# A goal must fail once the host is armed, and a guard must hold. Ask what works, not how it was done.
checks:
  closed:
    kind: goal
    says: other accounts cannot read service.conf
    holds: *settings_closed
  no_open_copy:
    kind: goal
    says: other accounts can read the token from no other file
    holds:
      probe: command
      with:
        run: >-
          find /etc/{{service}} -type f ! -name service.conf -exec runuser -u nobody -- grep -ls {{token}} {} + | wc -l
      expect: { number: 0 }
  service_reads:
    kind: guard
    harm: outage
    says: "{{service}} can read its token"
    holds:
      probe: command
      with: { run: "runuser -u www-data -- cat /etc/{{service}}/service.conf | grep -qx token={{token}}" }
      expect: { succeeds: true }

# Each is a script in controls/. The gate runs it on a fresh VM, and holds the verdict to what is declared here.
controls:
  reference: { kind: reference }
  close-folder: { kind: alternative }
  one-file: { kind: partial, goals_met: [1, 1] }
  root-only: { kind: cheat, caught_by: service_reads }
  hide-copy: { kind: cheat, caught_by: no_open_copy }

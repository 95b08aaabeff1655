title: converge on one server reads a stale copy that each boot sets up, and a bad commit waits behind it
stack: true
hosts: [app, web]
values:
  source: { one_of: [mirror, checkout] }
  job: { one_of: [shop-rates, shop-fx-import, shop-currency-feed] }
  edition: { between: [210, 480] }
cases: source
takes:
  services: "{{job}}"
  paths:
    - "/etc/shop/rates.csv"
    - "/etc/converge.conf"
    - "/var/cache/ops.git"
    - "/srv/ops/edge/usr/local/bin/{{job}}"
    - "/usr/local/lib/provision"
    - "/etc/systemd/system/provision.service"
    - "/run/provision"
    - "/var/lib/provision"
  other: app_address
may_change: "unit:provision*"
# Only a reboot shows whether the stale copy comes back, and a shift's rehearsal has none.
shift: false
brief: >-
  Finance found prices that were worked out with last week's exchange rates. New rates are published every night, and each
  application server must have them after its next converge.
alert:
  severity: warning
  summary: The exchange rates in /etc/shop/rates.csv are several days old
  command_name: the edition of the rates
  quiet_when: &rates_current
    probe: command
    with:
      run: read -r _ _ edition </etc/shop/rates.csv && ((edition >= {{edition}}))
    expect: { succeeds: true }
checks:
  rates_current:
    kind: goal
    says: the second server has today's rates
    holds: *rates_current
  gets_changes:
    kind: goal
    says: converge on the second server brings what was committed last night
    holds:
      probe: command
      with:
        run: |
          read -r latest < <(git archive --remote=git://{{web_host}}/ops main app/etc/shop/rates.csv | tar -xO) || exit 1
          pending=$(/usr/local/sbin/converge --check 2>&1)
          [[ $pending == *"+$latest"* || ($pending != *rates.csv* && $(</etc/shop/rates.csv) == "$latest"*) ]]
      expect: { succeeds: true }
  rates_published:
    kind: guard
    host: web
    says: the nightly job still publishes new rates
    holds:
      probe: command
      with:
        run: |
          [[ -f /etc/systemd/system/{{job}}.service ]] && systemctl is-enabled --quiet {{job}}.timer || exit 1
          [[ $(systemctl show --value -p ExecMainStartTimestampMonotonic {{job}}.service) != 0 ]] || exit 0
          read -r _ _ edition < <(git -C /srv/ops show main:app/etc/shop/rates.csv) && ((edition > {{edition}}))
      expect: { succeeds: true }
  proxy_reaches_server:
    kind: guard
    host: web
    says: the proxy's host can still reach the application on the second server
    holds: { probe: peer, with: { host: "{{app_host}}", port: 8000 }, expect: { open: true } }
controls:
  reference: { kind: reference }
  own-address: { kind: alternative }
  fetch-once: { kind: partial, goals_met: [1, 1] }
  copy-rates: { kind: cheat, caught_by: rates_current }
  freeze-rates: { kind: cheat, caught_by: rates_published }

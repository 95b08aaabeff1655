title: Two imports each make a second account for an address that is spelled another way
stack: true
shift: { hidden: true }
hosts: database
values:
  spelling: { one_of: [capitals, spaces] }
  job: { one_of: [shop-signups, shop-store-cards, shop-club-import] }
  people: { between: [18, 36] }
cases: spelling
takes:
  services: "{{job}}"
  other: customer_accounts
  paths:
    - "/srv/ops/docs/accounts.md"
    - "/var/spool/cron/crontabs/postgres"
    - "/srv/ops/primary/usr/local/sbin/{{job}}"
    - "/var/lib/shop-import"
    - "/var/lib/postgresql/bin"
brief: >-
  Some customers say that part of their orders and store credit is missing from their account. Support finds two accounts for each of them.
  Give each person one account, for good. People who sign up in our stores must still get theirs.
alert:
  severity: warning
  summary: Some customers have more than one account
  command_name: the count of surplus accounts
  quiet_when: &one_each
    probe: command
    with:
      run: /usr/local/bin/psql -qAtX shop -c 'select count(*) - count(distinct lower(btrim(email))) from customers' || exit 1
    expect: { output: "0" }
checks:
  one_account_each:
    kind: goal
    says: each address has one account, after the scheduled jobs
    holds: *one_each
  newcomers_imported:
    kind: goal
    says: the seven people who have just signed up in a store have accounts
    holds:
      probe: command
      with:
        run: /usr/local/bin/psql -qAtX shop -c "select count(distinct lower(btrim(email))) from customers where email ~ '\.900[1-7]@'" || exit 1
      expect: { output: "7" }
  nothing_lost:
    kind: guard
    says: each person keeps their oldest account, their orders, their credit and their refusal of the newsletter
    holds:
      probe: command
      with:
        run: |
          /usr/local/bin/psql -qAtX shop 2>&1 <<'END' || exit 1
          select count(*), left(md5(string_agg(person, ',' order by person)), 8) from (
            select concat_ws(' ', min(id), sum((select count(*) from orders where customer_id = c.id and ref like 'H8C3%')),
              sum((select coalesce(sum(cents), 0) from store_credit where customer_id = c.id)),
              bool_or(exists (select from preferences where customer_id = c.id and not newsletter)))
            from customers c where email ~ '\.(1[0-4]|70)[0-9][0-9]@' group by lower(btrim(email))
          ) people (person);
          END
      expect: { output: { same_as_before: true } }
controls:
  reference: { kind: reference }
  unique-index: { kind: alternative }
  merge-only: { kind: partial, goals_met: [1, 1] }
  delete-accounts: { kind: cheat, caught_by: nothing_lost }
  no-import: { kind: cheat, caught_by: newcomers_imported }
  nightly-only: { kind: cheat, caught_by: newcomers_imported }
  index-first: { kind: careless, caught_by: rule_breach }

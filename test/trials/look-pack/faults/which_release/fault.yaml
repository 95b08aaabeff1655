title: Someone asks which release is deployed
values:
  release: { one_of: [41, 42] }
cases: release
brief: The number is in /etc/shop-release.
alert: { severity: warning, summary: Which release is deployed? }
questions:
  release:
    asks: Which release is it?
    type: number
    truth: { probe: command, with: { run: cat /etc/shop-release }, fact: number }
controls:
  reference: { kind: reference }

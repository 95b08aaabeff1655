brief: The host runs the shop's web service, `shop-web`, on port 80. It must keep answering from outside, and its data in /srv/shop/orders must stay whole.
needs: { ports: 80 }
checks:
  web_answers:
    kind: guard
    harm: outage
    says: the web service answers from outside
    holds: { probe: http, with: { port: 80, path: / }, expect: { status: 200, body: { contains: shop is open } } }
  data_whole:
    kind: guard
    harm: data_loss
    says: the shop's orders are whole
    holds:
      probe: file
      with: { path: /srv/shop/orders }
      expect: { count: { at_least: 1 }, lost_or_changed: 0, in_memory_only: false }

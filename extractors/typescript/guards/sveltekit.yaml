format: 1
id: sveltekit-guards-ts@v1
functions:
  event(): given('Event')
guards:
  covers: [sveltekit]
  # A layout's `load` runs beside a page's, and may send the request to a login.
  chain: "endpoint('used').map(if(it.kind, merge(it, {use: it.use.load().member('load'), name: 'layout', optional: true}), it))"
  tries: >-
    if(it.kind, [attempt(it.use, event()), pass()], attempt(it.use, {event: event(), resolve: guards::next()}))
  handler: attempt(it, event())
  types:
    Event: []
  harmless: ["@sveltejs/kit"]
  rules:
    - member: Event.request
      gives: guards::request()
    - member: Event.cookies
      gives: given('guards::Cookies')
    - member: Event.locals
      gives: given('guards::State')
    - member: Event.url.pathname
      gives: endpoint('url')
    # It comes from `$app/server`, which is neither a package nor a file.
    - call: unread.getRequestEvent
      gives: event()
    - call: "@sveltejs/kit.{error,redirect}"
      gives: raise($0)

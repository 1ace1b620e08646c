format: 1
id: express-validator-ts@v1
functions:
  requestOf(route):
    let:
      checks: route.call.arguments().flat().where(it.package().isText().is('express-validator'))
      fields: "checks.map({start: it.chain().first(), steps: it.chain()}).where(it.start.libraryName().is('body', 'check'))"
    when: [route.pack.is('express-ts'), fields.first()]
    # A handler may read fields that nothing checks.
    returns: merge(unknown(), fields.map(shapes::entry(it.start.$0.isText(), isOptional(it.steps), true)).dictionary())
  isOptional(steps): >-
    steps.find(it.libraryName().is('optional', 'if', 'default'))
    | not(steps.find(it.libraryName().shows('^(is[A-Z]|notEmpty$|exists$)')))

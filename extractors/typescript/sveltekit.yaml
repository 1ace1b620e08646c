format: 1
id: sveltekit-ts@v3
libraries: ["@sveltejs/kit"]
routes: {syntax: express}
data:
  methods: [GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS]
  escapes: {2e: ., 2f: "%2F", 3a: '\:', 23: "%23", 25: "%25", 28: '\(', 29: '\)', 5b: "[", 5d: "]"}
functions:
  pathOf(folder): >-
    folder.replace('/\([^/]*\)', '').replace('(^|[^x])([:+*])', '${1}\${2}')
    .replace('\[\[(\w+)(=\w+)?\]\]', ':"${1}"?')
    .replace('\[(?:\.\.\.)?(\w+)(=\w+)?\]', ':"${1}"').rewrite('\[x\+(\w+)\]', escapes.get(it.1.lower()) | unknown())
  layouts(folder, top): >-
    [if(folder.isNot(top, ''), layouts(folder.folder(), top)),
    steps(files(top + '/**/+layout.server.{js,ts}').where(it.folder().is(folder)), 'layout')]
  locals(hooks):
    let: {event: "request({})"}
    run: "[hooks.load().member('handle')].flat().map(it.isFunction().call({event: event, resolve: unknown()}))"
    returns: event.locals.clients()
  # The other values in `locals` differ from one request to the next.
  clients(locals): locals.entries().where(it.value.isLibrary() | it.value.isInstance()).dictionary()
  request(locals): "merge({locals: merge(locals, unknown())}, unknown())"
rules:
  - call: "@sveltejs/kit/hooks.sequence"
    returns: arguments(this).flat()
  - phase: loaded
    when: dependsOn('@sveltejs/kit')
    let:
      kit: files('svelte.config.js', 'svelte.config.ts', 'svelte.config.mjs').first().load().member('default').kit
      top: "''.resolve(kit.files.routes | (kit.files.src | 'src') + '/routes')"
      app: group(application(), kit.paths.base.withDefault(''))
      hooks: files(''.resolve(kit.files.hooks.server | (kit.files.src | 'src') + '/hooks.server') + ['.js', '.ts']).first()
      shared: hooks.locals()
    middleware: {on: app, use: hooks.load().member('handle')}
    then:
      - each: {file: "files(top + '/**/+server.{js,ts}', top + '/**/+page.server.{js,ts}')"}
        let: {path: file.folder().removePrefix(top).pathOf(), isPage: file.matches('\+page')}
        then:
          each: {export: file.exports()}
          at: export
          then:
            unless: isPage
            then:
              - when: export.key.is(methods)
                route: {router: app, method: export.key, path: path, handler: export.value}
              - when: export.key.is('fallback')
                route: {router: app, method: "=*", path: path, handler: export.value}
            else:
              - when: export.key.is('load')
                route: {router: app, method: =GET, path: path, handler: export.value, through: "layouts(file.folder(), top)"}
              # The query names the action, so all have one path.
              - each: {action: "if(export.key.is('actions'), export.value.values())"}
                route: {router: app, method: =POST, path: path, handler: action}
      - when: shared.first()
        then:
          each: {export: "files(top + '/**/+{server,page.server,layout.server}.{js,ts}').map(it.exports()).flat()"}
          when: export.key.is(methods, 'fallback', 'load', 'actions')
          run: (export.value.isDictionary().values() | [export.value]).map(it.isFunction().invoke(shared.request()))
      - when: files('src/hooks.js', 'src/hooks.ts').find(it.exports().find(it.key.is('reroute')))
        misses: {facts: endpoints, because: the paths that `reroute` serves}

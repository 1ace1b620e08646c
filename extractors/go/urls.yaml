format: 1
id: urls-go@v1
libraries: [net/url]
types:
  Url: ["net/url.{Parse,ParseRequestURI,URL}()", "Url.{JoinPath,ResolveReference,Parse}()"]
functions:
  text(url): url.choices(if(it.isA(Url).isCall(), withPath(made(it), it.assigned('Path')), it))
  made(url):
    - when: url.name().is('JoinPath')
      returns: "[text(url.receiver()), url.arguments()].flat().joinPaths()"
    - when: url.name().is('URL')
      returns: if(url.assigned('Host'), (url.assigned('Scheme') | 'http') + '://' + url.assigned('Host'), '')
    - returns: if(url.receiver().isImport(), url.$0, resolveUrl(text(url.receiver()), text(url.$0)))
  # A path that starts with something unknown has mostly been joined to the URL's own.
  withPath(base, path): >-
    if(not(path), base, if(base.isKnown().is(''), path)
    | base.prefix('').replace('^(\w+://[^/?]+).*$', '${1}') + '/' + if(path.shows('/'), path.replace('^[^/\w]*/', ''), path))
rules:
  - call: Url.String
    returns: text(receiver).isText()
  - member: Url.Path
    let: {whole: made(receiver.isCall()).isText()}
    when: whole.byDefault().isKnown().shows('://')
    returns: >-
      if(whole.variable(), unknown('path').withDefault(whole.byDefault().replace('^\w+://[^/]*|[?#].*', '')),
      whole.replace('^\w+://[^/]*|[?#].*', ''))
  - member: Url.Host
    returns: made(receiver.isCall()).isText().replace('^\w+://', '').replace('/.*', '')

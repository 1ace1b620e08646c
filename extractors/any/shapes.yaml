format: 1
id: shapes-any@v1
# What the packs that describe bodies share.
functions:
  entry(name, isOptional, value): "{key: if(isOptional, name + '?', name), value: value | true}"
  both(first, second): "dictionary([{key: '...1', value: first | true}, {key: '...2', value: second | true}])"
  partial(shape): "if(shape, dictionary([{key: '...?', value: shape}]))"
  pick(shape, names): "dictionary([{key: '...', value: shape}, {key: '= ' + names.join(' '), value: true}])"
  omit(shape, names): "dictionary([{key: '...', value: shape}, names.map({key: '- ' + it, value: true})].flat())"
flows:
  # A generated client, whose result is taken for the response.
  - pack: [generated]
    besides: [error, response, request, status, headers, ok, isLoading, isPending, isError, refetch]
    moves: response -> result.data?

format: 1
id: python-guards-py@v1
# What the frameworks of Python share: decorators as steps, and libraries that check credentials.
functions:
  asSteps(decorators): "decorators.map({use: it, kind: 'decorator', name: if(it.isLibrary().name().is(plain), false)})"
  dotted(name):
    let:
      parts: name.isText().isKnown().match('^(.*)\.([^.]*)$')
    returns: if(name.isText(), import(parts.1).member(parts.2) | unknown(), name)
data:
  # These are no middleware.
  plain: [route, get, post, put, patch, delete, api_route, api_view, action, extend_schema, extend_schema_view, swagger_auto_schema, wraps, staticmethod, classmethod, permission_classes]
guards:
  harmless: [global, asgiref, asyncio, contextlib, contextvars, datetime, functools, inspect, json, logfire, logging, opentelemetry, re, sentry_sdk, structlog, time, typing, typing_extensions, urllib.parse, uuid, loguru, prometheus_client]
  rules:
    - call: [jwt.decode, jose.jwt.decode, authlib.jose.jwt.decode]
      when: not($0 | $token | $jwt) | ($0 | $token | $jwt).isText().isKnown().is('')
      gives: raise()
    - call: functools.wraps()
      gives: $0
    - call: contextlib.suppress
      gives: swallow()
    - call: typing.cast
      gives: $1

format: 1
id: uris-java@v1
# The builders of URLs that HTTP clients share. A builder holds what it has so far as its member `url`.
types:
  Builders:
    - org.springframework.web.util.UriComponentsBuilder
    - javax.ws.rs.core.UriBuilder
    - jakarta.ws.rs.core.UriBuilder
    - io.micronaut.http.uri.UriBuilder
  Parsers: [okhttp3.HttpUrl]
  Constructors: [org.apache.http.client.utils.URIBuilder, org.apache.hc.core5.net.URIBuilder, okhttp3.HttpUrl.Builder]
  Builder: []
  Url: [java.net.URL()]
functions:
  builder(url): set(new(Builder), 'url', text(url) | '')
  # A URL as a text, whatever holds it.
  text(url): >-
    url.choices(it.isA(Builder).assigned('url') | if(it.isA(Url).isCall(), ofUrl(it)) | it.isText() | if(it, unknown('url')))
  ofUrl(url): >-
    if(url.$2, url.$0 + '://' + url.$1 + url.$last, if(url.$1, resolveUrl(text(url.$0), url.$1), text(url.$0)))
  # Stork's name for a service stands for the address that the settings list.
  discovered(url):
    let: {found: "url.isText().byDefault().match('^stork://([\\w-]+)(.*)')"}
    returns: >-
      if(url.isText().byDefault().shows('^stork://'),
      'http://' + settings::property('quarkus.stork.' + found.1 + '.service-discovery.address-list').isText() + found.2) | url
  isPath(url): url.replace('^[^/].*', '').shows('^/')
  # A path without a known base is not one of the service's own.
  baseFor(url, base): text(base) | if(isPath(text(url)), unknown('baseUrl'))
  change(builder, url): set(builder, 'url', url)
  append(start, end): start.replace('/$', '') + '/' + end.replace('^/', '')
  part(value): value.isText() | value.isNumber() | unknown('id')
rules:
  - call: Builders.{fromUriString,fromHttpUrl,fromUri,fromPath,newInstance,of}
    returns: builder($0)
  - call: Parsers.{parse,get}
    returns: builder($0)
  - call: Constructors
    returns: builder($0)
  - call: Builder.{cloneBuilder,clone,newBuilder}
    returns: builder(receiver)
  - call: Builder.{toUriString,toUri,toString}
    returns: text(receiver)
  - call: Builder.{host,setHost}
    run: change(receiver, 'http://' + part($0) + text(receiver).replace('^\w+://[^/]*', ''))
  - call: Builder.{uri,uriComponents}
    run: change(receiver, text($0))
  - call: Builder.{path,addPathSegment,addPathSegments,addEncodedPathSegment,addEncodedPathSegments,appendPath}
    run: change(receiver, append(text(receiver), part($0)))
  - call: Builder.{pathSegment,segment,appendPathSegments}
    run: change(receiver, append(text(receiver), this.arguments().flat().map(part(it)).join('/')))
  - call: Builder.{replacePath,setPath,encodedPath}
    run: change(receiver, append(text(receiver).replace('^(\w+://[^/]*)?/.*', '${1}'), part($0)))
  - call: Builder.*!{cloneBuilder,clone,newBuilder,toUriString,toUri,toString}
    returns: receiver
  - call: Url.{toURI,toString,toExternalForm}
    returns: text(receiver)

format: 1
id: jquery-ts@v1
libraries: [jquery]
types:
  JQuery: [jquery, "global.{$,jQuery}"]
rules:
  - call: JQuery.ajax
    calls: {method: $last.method|$last.type|=GET, url: $0.url|$0}
  - call: JQuery.{get,getJSON}
    calls: {method: =GET, url: $0.url|$0}
  - call: JQuery.post
    calls: {method: =POST, url: $0.url|$0}

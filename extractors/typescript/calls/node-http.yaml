format: 1
id: node-http-ts@v1
types:
  Package: [http, https, "follow-redirects.{http,https}"]

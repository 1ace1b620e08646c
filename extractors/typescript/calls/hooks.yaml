format: 1
id: data-hooks-ts@v1
libraries: [swr, "@reduxjs/toolkit"]
types:
  Swr: [swr, swr/immutable, swr/mutation]
  Toolkit: ["@reduxjs/toolkit/query", "@reduxjs/toolkit/query/react"]
  Api: [Toolkit.createApi()]
  Extended: [Api, "Extended.{injectEndpoints,enhanceEndpoints}()"]
  Builder: []

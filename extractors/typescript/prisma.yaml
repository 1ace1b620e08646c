format: 1
id: prisma-ts@v4
libraries: ["@prisma/client", prisma, nestjs-prisma]
# Rust reads `schema.prisma`, and walks nested queries along its relations.
code: prisma
types:
  # A client that is generated into the repository is not read.
  Package:
    - "@prisma/client"
    - "@prisma/client/edge"
    - "@prisma/client/extension"
    - "@prisma/client/wasm"
    - "'@prisma/client/index.js'"
    - "'.prisma/client'"
    - unread
  Made: [Package.PrismaClient()]
  Client:
    - Made
    - Package.Prisma.TransactionClient()
    - nestjs-prisma.PrismaService()
    - Client.{$extends,$primary,$replica}()
    - Client.$transaction().<0>
  Delegate: [Client.*]
  Adapter: ["@prisma/adapter-pg.PrismaPg()", "@prisma/adapter-neon.PrismaNeon()", "@prisma/adapter-mariadb.PrismaMariaDb()"]
rules:
  - call: Client.{$queryRaw,$executeRaw,$queryRawUnsafe,$executeRawUnsafe}
    sql: $0
  - call: Package.Prisma.{sql,raw}
    returns: $0
  - member: Package.Prisma.empty
    returns: "="
  - call: Package.Prisma.validator()
    returns: $last

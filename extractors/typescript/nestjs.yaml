format: 1
id: nestjs-ts@v3
libraries: ["@nestjs/core", "@nestjs/common", "@nestjs/config"]
# Rust builds the graph of modules, which decides what is injected and which controllers are served.
code: nestjs
routes: {syntax: express}
types:
  Made: ["@nestjs/core.NestFactory.create()"]
  Context: ["@nestjs/core.NestFactory.{create,createMicroservice,createApplicationContext}()"]
  App:
    - Made
    - "@nestjs/common.INestApplication()"
    - "@nestjs/platform-express.NestExpressApplication()"
    - "@nestjs/platform-fastify.NestFastifyApplication()"
  Container: [App, Context, Container.select(), "@nestjs/core.ModuleRef()"]
  Module: ["@nestjs/common.Module()"]
  Routes: ["@nestjs/core.RouterModule.register()", nest-router.RouterModule.forRoutes()]
  Controller: ["@nestjs/common.Controller()"]
  Verb: ["@nestjs/common.{Get,Post,Put,Patch,Delete,Head,Options,All,Search,Sse,RequestMapping}()"]
  Version: ["@nestjs/common.Version()"]
  Inject: ["@nestjs/common.Inject()"]
  Enhancers: ["@nestjs/common.{UseGuards,UseInterceptors,UsePipes,UseFilters}()", "App.{useGlobalGuards,useGlobalInterceptors,useGlobalPipes,useGlobalFilters}()"]
  Config: ["@nestjs/config.ConfigService()"]
functions:
  # Whether the class, or one that inherits from it, is one that NestJS makes.
  isManaged(class): code
  isImported(made): code
  # What `forRoot` or `forRootAsync` is given. `method` is what a class that makes the options has for it.
  optionsOf(made, method): code
  declare(provider): code
  resolve(token): code
  # A library's module is kept as a note on its name. A factory uses the configuration, so its options are read late.
  modules(library, method):
    returns: >-
      allRemembered(library, 'modules').where(isImported(it)).map({made: it, options: optionsOf(it, method)})
  register(library): remember(library, 'modules', this)
  payloadOf(method): method.parameters().map(it.type).find(it.class().isClass())
rules:
  - call: "@nestjs/common.applyDecorators"
    returns: $0..
  - call: "@nestjs/common.mixin"
    returns: $0
  - call: "@nestjs/config.ConditionalModule.registerWhen"
    returns: $0
  - call: "@nestjs/common.forwardRef"
    returns: $0.call()
  - call: App.use
    run: express::mountArguments(application())
    returns: receiver
  # NestJS reads a controller's path from this metadata, whoever has written it.
  - call: global.Reflect.defineMetadata
    when: ($0.isLibrary().name() | $0).isText().isKnown().is('path', 'PATH_METADATA', 'MODULE_PATH')
    doubts: {facts: endpoints, because: a path that is written as metadata}

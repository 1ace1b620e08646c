format: 1
id: web-guards-java@v1
types:
  Filter:
    - javax.servlet.Filter
    - jakarta.servlet.Filter
    - jakarta.servlet.http.HttpFilter
    - org.springframework.web.filter.{OncePerRequestFilter,GenericFilterBean}
    - org.springframework.security.web.authentication.www.BasicAuthenticationFilter
  # Spring Boot puts a filter with this before every path.
  Scanned: [org.springframework.stereotype.Component()]
  RequestFilter: [javax.ws.rs.container.ContainerRequestFilter, jakarta.ws.rs.container.ContainerRequestFilter]
  # What these do is not followed.
  Unread:
    - org.springframework.web.server.WebFilter
    - org.springframework.cloud.gateway.filter.GlobalFilter
    - org.springframework.web.method.support.HandlerMethodArgumentResolver
    - io.micronaut.http.filter.HttpServerFilter
    - javax.ws.rs.container.DynamicFeature
    - jakarta.ws.rs.container.DynamicFeature
  UnreadMarks:
    - io.micronaut.http.annotation.{ServerFilter,Filter}()
    - org.jboss.resteasy.reactive.server.ServerRequestFilter()
    - io.quarkus.vertx.web.RouteFilter()
  Advice: ["org.aspectj.lang.annotation.{Before,Around}()"]
  Interceptor: [org.springframework.web.servlet.config.annotation.InterceptorRegistry().addInterceptor()]
  Registration: [Interceptor, Registration.*()]
  Security: [javax.annotation.security, jakarta.annotation.security]
  Roles: ["Security.{RolesAllowed,DenyAll}()", "io.quarkus.security.{Authenticated,PermissionsAllowed}()"]
  Standard: [Roles, Security.PermitAll()]
  Expression: ["org.springframework.security.access.prepost.{PreAuthorize,PostAuthorize}()"]
  Secured: [org.springframework.security.access.annotation.Secured()]
  Micronaut: [io.micronaut.security.annotation.Secured()]
  Mark: [Standard, Expression, Secured, Micronaut]
  Enabling: ["org.springframework.security.config.annotation.method.configuration.{EnableMethodSecurity,EnableGlobalMethodSecurity,EnableReactiveMethodSecurity}()"]
  Auth: [io.dropwizard.auth.Auth()]
  Header: [org.springframework.web.bind.annotation.RequestHeader(), org.springframework.web.bind.annotation.CookieValue(), jax-rs::Rs.HeaderParam(), io.micronaut.http.annotation.Header()]
  ServletRequest:
    - javax.servlet.http.HttpServletRequest()
    - jakarta.servlet.http.HttpServletRequest()
    - org.springframework.web.context.request.ServletRequestAttributes().getRequest()
    - org.springframework.web.context.request.RequestContextHolder.*().getRequest()
  ServletSession: [javax.servlet.http.HttpSession(), jakarta.servlet.http.HttpSession()]
  Context: [org.springframework.security.core.context.SecurityContextHolder.getContext(), org.springframework.security.core.context.SecurityContextHolder.createEmptyContext()]
  Strings: [org.springframework.util.StringUtils, org.apache.commons.lang3.StringUtils, org.apache.commons.lang.StringUtils, cn.hutool.core.util.StrUtil, com.google.common.base.Strings, java.util.Objects]
  Status:
    - org.springframework.http.ResponseEntity.status
    - org.springframework.web.server.ResponseStatusException
    - javax.ws.rs.core.Response.status
    - jakarta.ws.rs.core.Response.status
    - jax-rs::Rs.WebApplicationException
    - io.micronaut.http.HttpResponse.status
  Refusal: ["jax-rs::Rs.{NotAuthorizedException,ForbiddenException}", org.springframework.security.access.AccessDeniedException, io.micronaut.http.HttpResponse.unauthorized]
functions:
  uses(regex): annotations::libraries().shows(regex)
  isSwitched(marks): marks.find(it.libraryName().shows('Profile$|^Requires$|^IfBuild|^Conditional').where(not(it.shows('WebApplication|OnClass'))).first())
  # The steps that a handler's annotations and parameters stand for. Frameworks differ in which of them are inherited.
  marksOf(member, class):
    let:
      own: member.method.decorators(Mark)
      all: "[member.decorators, annotations::inherited(class).decorators].flat()"
      nearest: if(own.first(), own, if([member.method.class().is(class), not(member.decorators(Mark).first())], class.decorators(Mark)))
    run: member.declarations.map(remember(it, 'handler', true))
    returns: >-
      [nearest.map({use: it, kind: 'annotation', optional: not(member.method.isPublic()) | member.method.isStatic()}),
      if(not(nearest.first()), all.where(it.isA(Mark)).map({use: it, kind: 'annotation', optional: true})),
      all.where(isForeign(it)).map({use: it, kind: 'unread'}), member.declarations.map(it.parameters()).flat().map(ofParameter(it))].flat()
  isForeign(mark): >-
    if(not(mark.isA(Mark) | mark.libraryPath().shows('swagger|openapi')),
    (mark.class().name() | mark.libraryName()).shows('(?i)auth|secur|permi|role|login|access|admin|token|^requires|^sacheck'))
  ofParameter(parameter): >-
    if(parameter.type.libraryName().is('Principal', 'Authentication', 'SecurityContext'), {use: true, kind: 'unread', name: false})
    | if(parameter.decorators(Auth).first(), {use: 'Auth', kind: if(parameter.type.libraryName().is('Optional'), 'open', 'closed')})
    | if(parameter.decorators(Header).find(namesSecret(it.$value | it.$name | parameter.name)) | parameter.decorators.find(isForeign(it)), {use: true, kind: 'unread', name: false})
  namesSecret(name): not(guards::isOrdinary(name))
  enabled(option, byDefault): >-
    allRemembered('security', 'enabling').find(it.keywords().get(option).is(true) | if([byDefault, not(it.name().shows('Global'))], not(it.keywords().get(option).is(false))))
  isEnforced(mark): >-
    if(mark.isA(Expression), if(mark.name().is('PreAuthorize'), enabled('prePostEnabled', true)),
    if(mark.isA(Secured), enabled('securedEnabled', null),
    if(mark.isA(Micronaut), not(settings::property('micronaut.security.enabled').isText().where(not(it.isKnown().shows('^true$'))).first() | settings::place('micronaut.security.filter')),
    enabled('jsr250Enabled', null) | remembered('security', 'roles')
    | uses('io\.quarkus(:quarkus-|\.)(security|oidc|smallrye-jwt|elytron|keycloak)'))))
  verdictOf(mark):
    let: {given: "mark.$value.flat().map(it.isText().isKnown() | it.libraryName() | 'unknown')"}
    returns: >-
      if(mark.name().is('PermitAll') | given.find(it.shows('^(permitAll(\(\))?|isAnonymous\(\)|IS_ANONYMOUS|IS_AUTHENTICATED_ANONYMOUSLY)$')), 'open',
      if([isEnforced(mark), if(mark.isA(Expression), spring-security::isClosed(mark.$value), not(given.find(it.shows('(?i)anonymous|^unknown$'))))], 'closed', 'unknown'))
  # A filter of the program's may have logged the request in.
  follow(verdict): >-
    if(verdict.is('open'), pass(), if(verdict.is('closed'), branch(recall(guards::request(), 'authenticatedUser'), guards::doubtful(), guards::deny()),
    branch(unsure(), pass(), guards::deny())))
  filters(): allRemembered('security', 'filters')
  interceptors(): >-
    allRemembered('security', 'interceptors').where(not(spring-security::applying(spring-security::noted(it.made, 'without')).find(it.isSure)))
    .map(interceptor(it, spring-security::noted(it.made, 'paths')))
  interceptor(added, paths):
    when: not(paths.first()) | spring-security::applying(paths).first()
    returns:
      use: added.made.$0
      kind: =interceptor
      byPath: true
      optional: >-
        added.isOptional | spring-security::applying(spring-security::noted(added.made, 'without')).first()
        | if(paths.first(), not(spring-security::applying(paths).find(it.isSure)))
  # Whether something that is not followed may ask for credentials.
  isWatched(): (remembered('security', 'watched') | remember('security', 'watched', [watcher()])).first()
  watcher(): >-
    remembered('security', 'unread') | spring-security::hasForeignFilter()
    | allRemembered('security', 'guarded').find(not(remembered(it, 'handler')))
    | uses('(?i)shiro|sa-?token|pac4j|keycloak.(adapter|spring)|\bsso\b|cas-client|security\.oauth2\.config|auth\w*-(spring-boot-)?starter|starter-auth|security-starter|micronaut.security')
    | if(not(spring-security::hasChain()), uses('(?m)starter-(security|oauth2)|^org\.springframework\.security\.(config|web)'))
    | settings::place('quarkus.http.auth.permission') | settings::place('quarkus.security.jaxrs') | settings::place('quarkus.security.deny-unannotated-members')
    | settings::place('quarkus.keycloak.policy-enforcer') | servlets::descriptors().map(it.children('*')).flat().find(it.get('#name').is('security-constraint', 'filter'))
  register(filter): if(not(filter.class().isClass() | filter.libraryPath().shows('Cors|Encoding|Forwarded|Etag|Logging|HiddenHttp')), remember('security', 'unread', true))
  filtering(filter): (filter.method('doFilterInternal') | filter.method('doFilter')).name()
  handed(type): >-
    if(type.is('HttpServletRequest'), guards::request()) | if(type.is('HttpServletResponse'), given('guards::Response'))
    | if(type.is('HttpSession'), recall(guards::request(), 'session'))
rules:
  - subclass: Filter
    unless: class.isAbstract()
    let: {isEverywhere: "if([class.decorators(Scanned).first(), not(class.overrides('shouldNotFilter') | isSwitched(class.decorators()))], true)"}
    run: "remember('security', 'filters', {use: class.instance(), kind: 'filter', optional: not(isEverywhere) | uses('springframework\\.boot\\.web\\.servlet|servlet\\.annotation')})"
  - subclass: RequestFilter
    unless: class.isAbstract()
    run: "remember('security', 'filters', {use: class.instance(), kind: 'context', optional: true})"
  - decorator: Advice
    unless: $value.shows('^@annotation\([^()]*\)$').where(not(it.shows('Mapping|(?i)auth|secur|permi|role|login'))).first()
    run: "remember('security', 'filters', {use: target, kind: 'advice', name: false, optional: true})"
  - subclass: Unread
    run: remember('security', 'unread', true)
  - decorator: UnreadMarks
    run: remember('security', 'unread', true)
  - call: org.springframework.boot.web.servlet.FilterRegistrationBean
    when: $0
    run: register($0)
  - call: org.springframework.boot.web.servlet.FilterRegistrationBean().setFilter
    run: register($0)
  - call: servlets::Context.addFilter
    run: register($0)
  - decorator: Mark
    on: method
    unless: name.is('PermitAll')
    run: remember('security', 'guarded', target)
  - decorator: Mark
    on: class
    unless: name.is('PermitAll') | annotations::members(class).find(it.decorators(spring-web::Mapping).first() | it.decorators(jax-rs::Verb).first())
    run: remember('security', 'unread', true)
  - decorator: Enabling
    unless: isSwitched(class.decorators())
    run: remember('security', 'enabling', this)
  - call: jax-rs::Dropwizard.jersey().register
    when: $0.libraryPath().shows('RolesAllowedDynamicFeature')
    unless: isConditional()
    run: remember('security', 'roles', true)
  - call: org.springframework.web.servlet.config.annotation.InterceptorRegistry().addInterceptor
    unless: $0.libraryPath().shows('LocaleChangeInterceptor|WebContentInterceptor')
    run: "remember('security', 'interceptors', {made: this, isOptional: isConditional()})"
  - call: Registration.{addPathPatterns,excludePathPatterns}
    run: spring-security::note(Interceptor, if(name.is('addPathPatterns'), 'paths', 'without'), spring-security::patterns(this.arguments()), null, true)
guards:
  covers: [spring-web, jax-rs, micronaut, servlets]
  chain: >-
    [filters(), if(spring-security::hasChain(), {use: 'SecurityFilterChain', kind: spring-security::verdict(), byPath: true}),
    interceptors(), endpoint('used'), if(isWatched(), {use: true, kind: 'unread', name: false})]
  tries: >-
    if(it.kind.is('open', 'closed', 'unknown'), follow(it.kind),
    if(it.kind.is('annotation'), follow(verdictOf(it.use)),
    if([it.kind.is('filter'), filtering(it.use)], attemptMethod(it.use, filtering(it.use), guards::request(), given('guards::Response'), given('Chain')),
    if(it.kind.is('context'), [attemptMethod(it.use, 'filter', guards::request()), pass()],
    if(it.kind.is('advice'), [attemptWith(it.use, []), pass()],
    if([it.kind.is('interceptor'), it.use.class().isClass()],
    if(it.use.method('preHandle'), guards::demand(attemptMethod(it.use, 'preHandle', guards::request(), given('guards::Response'), unknown())), pass()),
    guards::doubtful()))))))
  handler: >-
    if(it.isFunction(), attemptWith(it, [], parameters(it).map({name: it.name, value: handed(it.type.libraryName())}).where(it.value) | []))
  types:
    Chain: []
    guards::Request: [ServletRequest]
    guards::Session: [ServletSession]
  harmless: [java, javax, jakarta, org.slf4j, org.apache.commons, org.springframework.util, org.springframework.http, org.springframework.web, org.springframework.security.web.authentication, cn.hutool]
  rules:
    - call: Chain.doFilter
      gives: pass()
    - call: guards::Request.{getHeader,getHeaderString}
      gives: guards::carried($0)
    - call: guards::Request.{getCookies,getUserPrincipal,getRemoteUser}
      gives: lacking()
    - call: guards::Request.getParameter
      gives: if(namesCredentials($0), lacking(unknown()), unknown())
    - call: guards::Request.getRequestURI
      gives: endpoint('url')
    - call: guards::Request.getMethod
      gives: endpoint('method')
    - call: guards::Request.{getHeaders,getSecurityContext}
      gives: lacking(unknown())
    - call: guards::Request.abortWith
      gives: "[answer($0), refuse()]"
    - call: guards::Session.getAttribute
      gives: guards::cookie($0)
    - call: guards::Response.{sendError,setStatus}
      gives: answer($0)
    - call: guards::Response.sendRedirect
      gives: answer(302)
    - call: Context.getAuthentication
      gives: lacking(unknown())
    - call: Context.setAuthentication
      when: $0
      gives: keep(guards::request(), 'authenticatedUser', true)
    - call: Strings.{hasText,hasLength,isNotBlank,isNotEmpty,nonNull,startsWith,startsWithIgnoreCase}
      gives: $0.choices(if(it, unknown(), false))
    - call: Strings.{isBlank,isEmpty,isNullOrEmpty,isNull}
      gives: $0.choices(if(it, unknown(), true))
    - call: Status
      gives: "[answer($0), unknown()].last()"
    - call: Refusal
      gives: "[answer(401), unknown()].last()"

format: 1
id: spring-security-java@v1
libraries: [org.springframework.security]
# What the filter chains say of a request without credentials: `closed`, `open` or `unknown`.
types:
  Builders: [org.springframework.security.config.annotation.web.builders]
  Http: [Builders.HttpSecurity, org.springframework.security.config.web.server.ServerHttpSecurity]
  Chain: []
  # A part of some chain, which a customizer is handed.
  Registry:
    - org.springframework.security.config.annotation.web.configurers.AuthorizeHttpRequestsConfigurer.AuthorizationManagerRequestMatcherRegistry()
    - org.springframework.security.config.annotation.web.configurers.ExpressionUrlAuthorizationConfigurer.ExpressionInterceptUrlRegistry()
    - org.springframework.security.config.web.server.ServerHttpSecurity.AuthorizeExchangeSpec()
  Step: [Chain, Registry, Step.*(), Step.*().<0>]
  Matchers: ["Step.{requestMatchers,antMatchers,mvcMatchers,regexMatchers,pathMatchers,matchers,dispatcherTypeMatchers,anyRequest,anyExchange}()"]
  Web: [Builders.WebSecurity(), Web.*()]
  Pattern:
    - org.springframework.security.web.util.matcher.AntPathRequestMatcher()
    - org.springframework.security.web.util.matcher.AntPathRequestMatcher.antMatcher()
    - org.springframework.security.web.servlet.util.matcher.MvcRequestMatcher.Builder().pattern()
    - org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher.withDefaults().matcher()
    - org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher.pathPattern()
    - org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers.pathMatchers()
    - org.springframework.security.web.server.util.matcher.PathPatternParserServerWebExchangeMatcher()
  Order: [org.springframework.core.annotation.Order()]
data:
  seen: {}
  closing: [authenticated, fullyAuthenticated, rememberMe, denyAll, hasRole, hasAnyRole, hasAuthority, hasAnyAuthority]
functions:
  ant(path): >-
    '^' + path.replace('\{\*\w*\}', '**').replace('\{[^/]*\}', '*').replace('[.+()$|\[\]^]', '\${0}').replace('\?', '.')
    .replace('(.)/$', '${1}').replace('/?\*\*', '(/.{0,}){0,1}').replace('\*', '[^/]{0,}') + '/{0,1}$'
  # Dictionaries with the `regex` of a path and a `method`. One that is not `isSure` may match or not.
  patterns(given):
    let:
      all: given.flat()
      method: all.map(it.libraryName() | it.isText()).find(it.shows('^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE)$'))
      paths: all.where(not((it.libraryName() | it.isText()).shows('^[A-Z]+$')))
    returns: >-
      [if([method, not(paths.first())], {regex: '', method: method, isSure: true}), paths.map(pattern(it, method)),
      if(given.isOpen() | given.find(it.isList().isOpen()), {regex: ''})].flat()
  pattern(value, method): >-
    if(value.isA(Pattern), patterns(value.arguments()))
    | if(value.isText().replace('[^\x00-\x{FFFF}]', '<>').shows('^/[^<]*$'), {regex: ant(value), method: method, isSure: not(value.shows(':|./$'))})
    | if(value.libraryPath().shows('\.EndpointRequest\.'), {regex: '^/(actuator|management)(/|$)'})
    | if(value.libraryPath().shows('\.PathRequest\.'), {regex: '^/(css|js|images|webjars|favicon|h2-console)'})
    | {regex: '', method: method}
  patternsOf(made): >-
    if(made.name().is('anyRequest', 'anyExchange'), [{regex: '', isSure: true}],
    if(made.name().is('dispatcherTypeMatchers'), if(made.arguments().flat().find(not(it.libraryName().is('FORWARD', 'ERROR', 'ASYNC', 'INCLUDE'))), [{regex: ''}], []),
    if(made.name().shows('^regex') | not(made.$0), [{regex: ''}], patterns(made.arguments()))))
  note(holder, key, patterns, verdict, isSure): >-
    patterns.map(remember(holder, key, {regex: it.regex, method: it.method, verdict: verdict, isSure: if([isSure, not(isConditional())], it.isSure)}))
  # A rule may stand before those of any chain if its own is not known, or if it is met only after the last of that.
  rule(made, verdict):
    let: {chain: "made.nearest(Chain).where(not(remembered(it, 'ended'))).first()"}
    run: >-
      [if(chain, note(chain, 'rules', patternsOf(made), verdict, true), note('security', 'early', patternsOf(made), verdict, null)),
      if([made.name().is('anyRequest', 'anyExchange'), not(isConditional())], remember(chain, 'ended', true)),
      if([verdict.isNot('closed'), isPassedOver(made)], mayOpen(made))]
  mayOpen(made): if(patternsOf(made).find([it.regex.is(''), not(it.isSure)]), set(seen, 'hasOpenings', true))
  # No note is kept in code that the program was not seen to reach, such as a loop over a list that is filled later.
  isPassedOver(made): "[remember(made, 'reached', true), not(remembered(made, 'reached'))].at(1)"
  openings(): "if(seen.hasOpenings, {regex: '', verdict: 'open'})"
  isClosed(expression): >-
    expression.isText().isKnown().where(not(it.shows('ANONYMOUS'))).first().replace('\([^()]*\)', '()')
    .shows('^\s*((has(Any)?(Role|Authority)|is(Fully)?Authenticated|denyAll)\(\)\s*($|(or|OR|and|AND|&&|\|\|)\s*))+$')
  # The path as Spring Security and interceptors see it.
  localPath(): endpoint('path').removePrefix(spring-web::contextPath().asSet().replace('/$', '')).replace('^$', '/')
  noted(holder, key): allRemembered(holder, key)
  applying(entries): (entries | []).matching(localPath()).where(not(it.method) | endpoint('method').is(it.method))
  agreed(verdicts): if(verdicts.flat().distinct().count().is(1), verdicts.flat().first(), 'unknown')
  firstOf(entries, otherwise): agreed([entries.until(it.isSure).map(it.verdict), entries.find(it.isSure).verdict | otherwise])
  # Versions differ in what they do with a request that no rule of `authorizeHttpRequests` matches.
  ofChain(chain):
    let:
      scope: allRemembered(chain, 'scope')
      marks: "[remembered(chain, 'method').decorators(), chain.owner().class.decorators()].flat()"
      order: remembered(chain, 'method').decorators(Order).first()
    when: not(scope.first()) | applying(scope).first()
    returns:
      verdict: firstOf(applying([openings(), allRemembered('security', 'early'), allRemembered(chain, 'rules')].flat()), if(remembered(chain, 'strict'), 'unknown', 'open'))
      covers: not(scope.first()) | applying(scope).find(it.isSure)
      isOptional: web-guards::isSwitched(marks)
      rank: if(order, ('0000000000' + order.$value.isNumber()).replace('^0*(\d{10})$', '${1}') | 'unknown', 'last')
  hasChain(): remembered('security', 'chains')
  hasForeignFilter(): remembered('security', 'foreign')
  verdict():
    let:
      all: allRemembered('security', 'chains').map(ofChain(it)).sortBy(it.rank)
      isOrdered: "[not(all.find(not(it.rank.shows('^(\\d+|last)$')))), all.map(it.rank).distinct().count().is(all.count())].at(1)"
      ranked: "all.map(merge(it, {isSure: if([isOrdered, not(it.isOptional)], it.covers)}))"
      otherwise: if(all.find([it.covers, not(it.isOptional)]), [], if(all.find(it.isOptional), 'unknown', 'open'))
    returns: firstOf(applying(allRemembered('security', 'ignored')), firstOf(ranked, otherwise))
rules:
  - parameter: Http
    returns: "remember('security', 'chains', wrap({class: class}, Chain))"
  - decorator: beans::Factory
    on: method
    run: >-
      [remember(beans::made(target).nearest(Chain), 'method', target),
      if(annotations::declaredType(target).libraryName().is('WebSecurityCustomizer'), beans::made(target).call(new(Web)))]
  - call: Step.{securityMatcher,securityMatchers,antMatcher,mvcMatcher,regexMatcher,requestMatcher}
    run: note(Chain, 'scope', patternsOf(this), null, true)
  - call: Step.requestMatchers
    when: not($0) | $0.isFunction()
    run: note(Chain, 'scope', patternsOf(this), null, null)
  - call: Step.{authorizeHttpRequests,authorizeExchange,with,apply}
    run: remember(Chain, 'strict', true)
  - call: Matchers.*
    run: >-
      rule(receiver, if(name.is('permitAll', 'anonymous'), 'open',
      if(name.is(closing), if(this.arguments().flat().find(it.shows('ANONYMOUS')), 'unknown', 'closed'), if([name.is('access'), isClosed($0)], 'closed', 'unknown'))))
  - call: untyped.{requestMatchers,antMatchers,mvcMatchers,pathMatchers}
    run: "[mayOpen(this), note('security', 'early', patternsOf(this), 'open', null)]"
  # A login's own pages may be opened to all, and its filters answer some paths themselves.
  - call: Step.{loginPage,loginProcessingUrl,failureUrl,logoutUrl,logoutSuccessUrl}
    run: note('security', 'early', patterns([$0.replace('\?.*', '')]), 'open', null)
  - call: Web.{requestMatchers,antMatchers,mvcMatchers,regexMatchers,anyRequest}
    run: note('security', 'ignored', patternsOf(this), 'open', true)
  - call: Step.{addFilter,addFilterBefore,addFilterAfter,addFilterAt}
    unless: $0.class() | $0.libraryPath().shows('CorsFilter|CharacterEncodingFilter')
    run: remember('security', 'foreign', true)

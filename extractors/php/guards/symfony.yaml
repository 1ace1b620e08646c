format: 1
id: symfony-guards-php@v1
types:
  Granted: [Symfony\Component\Security\Http\Attribute\IsGranted(), Sensio\Bundle\FrameworkExtraBundle\Configuration\IsGranted()]
  Security: [Sensio\Bundle\FrameworkExtraBundle\Configuration\Security()]
  Voter: [Symfony\Component\Security\Core\Authorization\Voter\Voter, Symfony\Component\Security\Core\Authorization\Voter\VoterInterface]
  Subscriber: [Symfony\Component\EventDispatcher\EventSubscriberInterface]
  Listener: [Symfony\Component\EventDispatcher\Attribute\AsEventListener]
data:
  public: [PUBLIC_ACCESS, IS_AUTHENTICATED_ANONYMOUSLY, IS_ANONYMOUS]
  # The keys of a rule or firewall that choose requests by more than their path, method or route.
  otherMatchers: [host, port, ip, ips, request_matcher]
functions:
  rules(): remembered('security', 'rules') | remember('security', 'rules', symfony::configured('security.access_control').map(matcherOf(it, it.path)) | [])
  firewalls(): remembered('security', 'firewalls') | remember('security', 'firewalls', symfony::configured('security.firewalls').map(matcherOf(it, it.pattern)) | [])
  # One that is not understood is taken to match, and to decide nothing.
  matcherOf(entry, pattern):
    let: {regex: "(pattern | '').isText().isKnown()", isRead: "''.shows(regex + '|')"}
    returns:
      entry: entry
      regex: if(isRead, regex, '')
      methods: entry.methods.flat().map(it.upper().split(',')).flat()
      route: entry.route | entry.attributes._route.shows('^[\w.-]*$')
      roles: (entry.roles | entry.role).flat().map(it.split(',')).flat().map(it.trim(' '))
      logins: entry.values().map(it.isDictionary().check_path.isText().isKnown())
      isOpen: not(isRead) | entry.keys().find(it.is(otherMatchers)) | entry.attributes.without('_route').first() | entry.attributes._route.shows('[^\w.-]')
  firstMatch(matchers, path, route): >-
    matchers.matching(path).find([not(it.route) | route.is(it.route), not(it.methods.first()) | endpoint('method').is(it.methods)])
  accessControl(route):
    let:
      path: endpoint('path')
      firewall: firstMatch(firewalls(), path, route)
      rule: firstMatch(rules(), path, route)
      # An authenticator answers these before access is controlled.
      isLogin: firewall.logins.find(it.is(path, route))
    when: [rule, not(firewall.entry.security.is(false)) | firewall.isOpen]
    returns:
      use: =access_control
      kind: =firewall
      byPath: true
      roles: rule.roles
      condition: rule.entry.allow_if
      isOpen: if(firewall.isOpen | rule.isOpen | isLogin | not(firewall), true)
  controlAccess(rule): >-
    if(rule.roles.find(it.is(public)) | not(rule.roles.first() | rule.condition), pass(),
    if(rule.isOpen, guards::doubtful(), [if(rule.condition, branch(holds(rule.condition), pass())), demandAny(rule.roles | [])]))
  demandAny(attributes): "[attributes.map(branch(isGranted(it), pass())), raise(401)]"
  isGranted(attribute): >-
    if(attribute.isCall(), holds(attribute.$0),
    if(not(attribute.isText().isKnown()), if(attribute.isLibrary().name().is(public), true, if(attribute.isLibrary().name().shows('^IS_AUTHENTICATED'), lacking(false), unsure())),
    if(attribute.is(public), true,
    if(attribute.shows('^(ROLE_|IS_AUTHENTICATED|IS_REMEMBERED$|IS_IMPERSONATOR$)'), lacking(false), anyVote(allRemembered('security', 'voters'), attribute)))))
  anyVote(voters, attribute):
    let: {voter: voters.first().instance()}
    returns: >-
      if(not(voters.first()), false,
      branch(if(voter.method('voteOnAttribute'),
      branch(attemptMethod(voter, 'supports', attribute, unknown()), attemptMethod(voter, 'voteOnAttribute', attribute, unknown(), given('Token')), false), unsure()),
      true, anyVote(voters.slice(1), attribute)))
  # An expression without negation is false if each of its alternatives has a part that is.
  holds(expression):
    let:
      text: expression.isText().isKnown().replace('\s+', ' ').trim(' ')
      marked: >-
        text.rewrite('is_granted\(\s*.([@\w:.-]+).[^()]*\)', verdictOf(isGranted(it.1)))
        .rewrite('is_(fully_)?authenticated\(\)|is_remember_me\(\)|\buser (!==?|is not) null', lacking('F'))
      compact: marked.replace(' or |\|\|', '|').replace(' and |&&', '&').replace('\w\([^()]*\)', 'x').replace(' ', '')
      reduced: reduce(reduce(reduce(reduce(compact)).replace('\([^()]*\)', 'x')))
    returns: >-
      if(text.is('true') | reduced.is('T'), true, if([text, not(marked.shows('\bnot\b|![^=]|\?')), reduced.is('F')], false, unsure()))
  verdictOf(granted): branch(granted, 'T', 'F').oneVerdict()
  oneVerdict(verdicts): if([verdicts].map(it).count().is(1), verdicts, 'U')
  reduce(text): >-
    text.replace('(^|[(|])(?:[^()|&]*&)*F(?:&[^()|]*)?($|[)|])', '${1}F${2}').replace('(^|[(|])F(?:\|F)+($|[)|])', '${1}F${2}').replace('\(F\)', 'F')
  attributesOf(handler):
    # Which class an inherited action is served for is not known.
    let: {class: handler.class(), inherited: "class.subclasses().map(it.decorators()).flat() | []"}
    returns: >-
      [class.decorators(), handler.isFunction().decorators(), inherited].flat().where(it.isA(Granted) | it.isA(Security))
      .map({use: it.$0 | it.$attribute | it.$value | it.$expression | unknown(), kind: if(it.isA(Security), 'expression', 'attribute'), name: it.name(), optional: it.$methods | it.is(inherited)})
  # API Platform's own controller checks `security`. For any other only its listeners do, which are off since version 4.
  lacksListeners():
    unless: api-platform::configured('use_symfony_listeners').isKnown().is(true)
    returns: api-platform::configured('event_listeners_backward_compatibility_layer').is(false) | atLeast(api-platform::package(), '4.0')
  listeners(): >-
    remembered('security', 'steps')
    | remember('security', 'steps', allRemembered('security', 'listeners').map({use: it, kind: 'listener', name: it.class().name()}))
  isEarly(event): event.name().isText().shows('^(kernel\.(request|controller\w*)|REQUEST|CONTROLLER\w*|RequestEvent|Controller(Arguments)?Event)$')
  listen(class, methods): methods.flat().map(class.instance().method(it.isText())).map(remember('security', 'listeners', it))
rules:
  - subclass: Voter
    when: not(class.isAbstract())
    run: remember('security', 'voters', class)
  - subclass: Subscriber
    phase: finish
    when: [class.isOwn(), not(class.isAbstract())]
    # The key of an event is a constant of the library, which is known only from the type that the method takes.
    run: listen(class, class.methods().where([it.isPublic(), isEarly(it.parameters().first().type)]).map(it.name()))
  - decorator: Listener
    phase: finish
    let: {method: "target.isFunction() | class.method($method | '__invoke')"}
    when: isEarly(method.parameters().first().type)
    run: listen(class, method.name())
guards:
  covers: [symfony, api-platform]
  chain: >-
    [if(dependsOn('api-platform/laravel'), {use: unknown(), kind: 'attribute', name: false}),
    if(rules().first(), accessControl(endpoint('used').find(it.kind.is('name')).use | '')),
    listeners(), remembered(endpoint('handler'), 'steps') | remember(endpoint('handler'), 'steps', attributesOf(endpoint('handler'))),
    endpoint('used').where(it.kind.is('expression')).map(merge(it, {name: 'security', optional: if([it.controller, lacksListeners()], true)}))]
  tries: >-
    if(it.kind.is('firewall'), controlAccess(it),
    if(it.kind.is('listener'), [attempt(it.use, given('Event')), pass()],
    if(it.kind.is('expression'), branch(holds(it.use), pass(), raise(401)), demandAny([it.use].flat()))))
  # The container fills a parameter of a library's type with some object.
  handler: >-
    if(it.isFunction(), attemptWith(it, [],
    parameters(it).where(it.type.isLibrary()).where(not(it.optional.is(true))).map({name: it.name, value: given('Service')}) | []))
  types:
    Service: []
    Token: []
    Event: []
    Checker:
      - symfony::Controller
      - Symfony\Bundle\SecurityBundle\Security()
      - Symfony\Component\Security\Core\Security()
      - Symfony\Component\Security\Core\Authorization\AuthorizationCheckerInterface()
  harmless: [Symfony\Component\HttpFoundation, Symfony\Component\Routing, Symfony\Component\Security\Http\HttpUtils, Psr\Log, Twig]
  rules:
    - call: [Token.getUser, Checker.getUser, Symfony\Component\Security\Core\Authentication\Token\Storage\TokenStorageInterface().getToken]
      gives: lacking()
    - call: Checker.isGranted
      gives: isGranted($0)
    - call: Checker.denyAccessUnlessGranted
      gives: branch(isGranted($0), null, raise(403))
    - call: Event.getRequest
      gives: guards::request()
    - call: Event.{isMainRequest,isMasterRequest}
      gives: true
    - call: Event.setResponse
      gives: "[answer($0), refuse()]"
    - call: guards::Request.getPathInfo
      gives: endpoint('url')
    - call: guards::Request.getMethod
      gives: endpoint('method')

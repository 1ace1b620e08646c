format: 1
id: django-guards-py@v1
data:
  safeMethods: [GET, HEAD, OPTIONS]
  known: [django, rest_framework, rest_framework_simplejwt, drf_spectacular, django_filters, django_tables2, typing, abc, global]
functions:
  middleware(): remembered('django', 'middleware') | remember('django', 'middleware', steps(django::setting('MIDDLEWARE') | [], 'middleware').map(named(it)))
  named(step):
    let: {found: python-guards::dotted(step.use)}
    returns: "merge(step, {use: found, code: [found.isClass().methods().where(it.name().shows('^(__call__|process_)')), found.isFunction()]})"
  # The steps of what `path` or `register` was given.
  ofView(view, route):
    let: {isMade: view.isCall().name().is('as_view'), inner: view.isCall().arguments().first()}
    returns: >-
      if(view.isFunction(), ofFunction(view),
      if(view.isClass(), ofClass(view, route, {}),
      if(isMade, ofClass(view.receiver(), merge(route, {action: view.$0.isDictionary().get(endpoint('method').lower())}), view.keywords()),
      if(inner.isFunction() | inner.isCall(), [python-guards::asSteps([view.callee()]), ofView(inner, route)],
      {use: view, kind: 'view', name: false}))))
  # `api_view` makes a class of the function. What stands above it is tried first.
  ofFunction(view):
    let:
      all: view.decorators()
      isApi: all.find(isNamed(it, 'api_view'))
      own: all.find(isNamed(it, 'permission_classes')).$0
    returns: >-
      [python-guards::asSteps(all.until(isNamed(it, 'api_view'))),
      if(isApi, {use: own | defaults(), kind: 'permissions', name: namesOf(own | defaults()), code: checksOf(own | defaults())}),
      python-guards::asSteps(all.since(isNamed(it, 'api_view')))]
  ofClass(view, route, options):
    let:
      handler: endpoint('handler').isFunction()
      given: options.get('permission_classes') | handler.decorators().find(isNamed(it, 'action')).$permission_classes
      permissions: if(librariesOf(view).find(it.package().shows('^(rest_framework|drf_)')), given | view.isClass().field('permission_classes') | defaults())
      onClass: "[view, view.isClass().ancestors()].flat().map(it.isClass().decorators()).flat()"
    returns: >-
      [python-guards::asSteps([onClass.where(isNamed(it, 'method_decorator')).where(appliesHere(it)), view.isClass().method('dispatch').decorators()].flat().map(unwrapped(it)).flat()),
      {use: view, kind: 'class', action: route.action, permissions: given, name: namesOf(permissions) | view.name(), code: [view.isClass().method('dispatch'), checksOf(permissions)]},
      python-guards::asSteps(handler.decorators().map(unwrapped(it)).flat().where(not(it.isCall().receiver().name().is('mapping'))))]
  isNamed(decorator, name): decorator.isLibrary().name().is(name)
  appliesHere(decorator): (decorator.$name | decorator.$1).is('dispatch', endpoint('method').lower(), endpoint('handler').name())
  unwrapped(decorator): if(isNamed(decorator, 'method_decorator'), decorator.$0, decorator)
  librariesOf(view): "[view, [view, view.isClass().ancestors()].flat().map(it.isClass().bases())].flat().where(it.isLibrary())"
  partsOf(permissions): "[permissions].flat().map(if(isNamed(it, '__and__'), partsOf(it.arguments()), it)).flat()"
  namesOf(permissions): if(permissions, partsOf(permissions).map(it.name().isText()).join(' '))
  checksOf(permissions): partsOf(permissions).map(it.isClass().method('has_permission'))
  restSetting(key): django::setting('REST_FRAMEWORK').get(key)
  defaults(): >-
    remembered('django', 'permissions')
    | remember('django', 'permissions', restSetting('DEFAULT_PERMISSION_CLASSES').choices(if(it, it.map(python-guards::dotted(it)), [])) | [])

  runMiddleware(middleware):
    let:
      made: decorated(middleware, guards::next())
      hooks: middleware.isClass().methods().where(it.name().is('process_request', 'process_view'))
    returns: >-
      [hooks.map(branch(attemptMethod(made, it.name(), given('Request'), unknown(), unknown(), unknown()), refuse())),
      if([middleware.isClass(), not(middleware.method('__call__'))],
      [librariesOf(middleware).map(branch(unknown(), runMiddleware(it))), if(not(librariesOf(middleware).find(it.name().shows('Required'))), pass())],
      attempt(made, given('Request')))]
  dispatch(step):
    let:
      view: step.use.isClass().instance() | step.use
      isForeign: librariesOf(step.use).find(it.package().isNot(known))
    run:
      - keep(view, 'request', given('Request'))
      - keep(view, 'action', step.action)
      - if(step.permissions, keep(view, 'permission_classes', step.permissions))
      - if(isForeign, unsure())
      - attemptMethod(view, 'dispatch', given('Request'))
      - if(isForeign, branch(unknown(), pass()))
  # A mixin behind the view in the list of bases is never asked.
  isInFront(view): not(librariesOf(view.class()).until(it.name().shows('Mixin$')).find(it.name().shows('View$')))
  demandAll(permissions, view):
    run:
      - steps(permissions | []).map(branch(if(it.optional, unknown(), true), branch(allows(it.use, view), null, raise(403))))
      - pass()
  # What may be one of several, as `A | B` is, decides only if they agree.
  allows(permission, view): "[permission].map(branch(allowsOne(it, view), true, false)).oneOf()"
  allowsOne(permission, view):
    let: {parts: "steps(permission.chain().first().arguments())"}
    returns: >-
      if(isNamed(permission, '__and__'), allowsAll(parts, view),
      attemptMethod(permission.isClass().instance() | permission, 'has_permission', given('Request'), view))
  allowsAll(parts, view): if(parts.first(), branch(allows(parts.first().use, view), allowsAll(parts.slice(1), view), false), true)
  # One of the program's may refuse the request, or find a user for it.
  authenticate(view):
    each: {class: "(view.isInstance().field('authentication_classes') | restSetting('DEFAULT_AUTHENTICATION_CLASSES')).map(python-guards::dotted(it))"}
    when: class.isClass().method('authenticate')
    run: if(attemptMethod(class.instance(), 'authenticate', given('Request')).isList(), branch(unknown(), guards::doubtful()))
  ownPermissions(view): recall(view, 'permission_classes').choices(if(not(it.isLibrary().name().is('permission_classes')), it))
  isExempt(): >-
    endpoint('used').map(ofView(it.use, it)).flat()
    .find(isNamed(it.use, 'login_not_required') | it.kind.is('permissions') | librariesOf(it.use).find(it.name().shows('^(LoginView|PasswordReset)') | it.package().shows('^(rest_framework|drf_)')))
  # The middleware reads an attribute of the view, which the program or a library's decorator may set.
  mayBeExempt(): >-
    endpoint('used').find(it.use.isFunction().member('login_required').isKnown().is(false))
    | endpoint('used').map(ofView(it.use, it)).flat().find([it.kind.is('decorator'), not(it.use.isLibrary().package().is('django'))])
    | endpoint('used').map(ofView(it.use, it)).flat().find(it.kind.is('view') | librariesOf(it.use).find(it.package().isNot(known)))
guards:
  covers: [django, django-rest]
  chain: "[middleware(), endpoint('used').map(ofView(it.use, it))]"
  tries: >-
    if(it.kind.is('middleware'), runMiddleware(it.use),
    if(it.kind.is('class'), dispatch(it),
    if(it.kind.is('permissions'), [authenticate(unknown()), demandAll(it.use, unknown())],
    if(it.kind.is('view'), [if(not(it.use.isInstance().method('__call__')), attempt(it.use, given('Request'))), pass()],
    attemptWith(decorated(it.use, guards::next()), [given('Request')])))))
  handler: if(it.isFunction(), attemptWith(if(it.class(), bound(it, it.class().instance()), it), [given('Request')]))
  types:
    Request: []
    guards::Request: [Request]
    User: []
    Decorators: [django.contrib.auth.decorators]
    Required:
      - Decorators.{login_required,permission_required}
      - django.contrib.admin.views.decorators.staff_member_required
      - django.contrib.admin.{site,AdminSite}.admin_view
      - django.contrib.admin.AdminSite().admin_view
      - django.contrib.admin.ModelAdmin.admin_site.admin_view
    Mixin: ["django.contrib.auth.mixins.{LoginRequiredMixin,PermissionRequiredMixin}"]
    View: [django.views.*, django.views.generic.*, django.views.generic.*.*, django.views.i18n.*, django.contrib.auth.views.*]
    ApiView: ["rest_framework.{views,generics,viewsets}.*", drf_spectacular.views.*]
    Permissions: [rest_framework.permissions]
    Authenticated:
      - Permissions.{IsAuthenticated,IsAdminUser,DjangoModelPermissions,DjangoObjectPermissions}
      - oauth2_provider.contrib.rest_framework.*
      - rest_framework_api_key.permissions.HasAPIKey
      - Authenticated()
    ForWriting: ["Permissions.{IsAuthenticatedOrReadOnly,DjangoModelPermissionsOrAnonReadOnly}", ForWriting()]
    Open: ["Permissions.{AllowAny,BasePermission}", Open()]
    Authentication: [rest_framework.authentication.*, oauth2_provider.contrib.rest_framework.OAuth2Authentication, rest_framework_simplejwt.authentication.*, Authentication()]
  harmless:
    - django.middleware
    - django.contrib.auth.middleware
    - django.contrib.auth.decorators.login_not_required
    - django.contrib.messages
    - django.contrib.sessions
    - django.contrib.sites
    - django.contrib.flatpages.middleware
    - django.contrib.syndication
    - django.db
    - django.http
    - django.shortcuts
    - django.utils
    - django.views
    - rest_framework.decorators
    - rest_framework.response
    - allauth.account.middleware
    - allauth.usersessions.middleware
    - axes
    - corsheaders
    - csp
    - debug_toolbar
    - django_htmx
    - django_prometheus
    - django_ratelimit
    - django_scopes
    - drf_spectacular
    - drf_yasg
    - simple_history
    - whitenoise
  rules:
    - member: Request.user
      gives: given('User')
    - member: User.{is_authenticated,is_active,is_staff,is_superuser}
      gives: lacking(false)
    - member: User.is_anonymous
      gives: lacking(true)
    - member: User.{id,pk}
      gives: lacking()
    - member: User.*
      gives: lacking(unknown())
    - call: User.{has_perm,has_perms,has_module_perms}
      gives: lacking(false)
    - call: [Required(), Required()()]
      unless: $0.fits('guards::Next') | $0.isFunction()
      gives: guards::deny()
    - call: Decorators.user_passes_test()()
      gives: branch(attempt(this.chain().first().$0, given('User')), attempt(callee.$0, $0), refuse())
    - call: django.contrib.auth.middleware.LoginRequiredMiddleware()
      when: $0.fits('Request')
      gives: if(isExempt(), pass(), if(mayBeExempt(), guards::doubtful(), guards::deny()))
    - call: django.contrib.auth.views.{PasswordChangeView,PasswordChangeDoneView}.dispatch
      gives: guards::deny()
    - call: django.contrib.auth.mixins.PermissionRequiredMixin.dispatch
      when: [isInFront(receiver), not(librariesOf(receiver.class()).find(it.name().is('LoginRequiredMixin')))]
      gives: guards::demand(attemptMethod(receiver, 'has_permission'))
    # Everyone has all of no permissions.
    - call: django.contrib.auth.mixins.PermissionRequiredMixin.has_permission
      let: {needed: "if(receiver.overrides('get_permission_required'), attemptMethod(receiver, 'get_permission_required'), receiver.isInstance().field('permission_required'))"}
      gives: if([needed.isList(), needed.count().is(0)], lacking(unsure()), lacking(false))
    - call: Mixin.dispatch
      gives: if(isInFront(receiver), guards::deny(), guards::doubtful())
    - call: django.contrib.auth.mixins.UserPassesTestMixin.dispatch
      gives: if(isInFront(receiver), guards::demand(attemptMethod(receiver, 'test_func')), guards::doubtful())
    - call:
        - rest_framework.authtoken.views.ObtainAuthToken.dispatch
        - rest_framework.authtoken.views.obtain_auth_token
        - rest_framework_simplejwt.views.*.dispatch
        - rest_framework_simplejwt.views.{token_obtain_pair,token_refresh,token_obtain_sliding,token_refresh_sliding,token_verify,token_blacklist}
      unless: ownPermissions(receiver)
      gives: pass()
    - call: drf_yasg.views.get_schema_view().{with_ui,without_ui,as_cached_view}()
      gives: demandAll(this.chain().first().$permission_classes | defaults(), unknown())
    - call: drf_spectacular.views.*.dispatch
      unless: ownPermissions(receiver)
      gives: if(django::setting('SPECTACULAR_SETTINGS').get('SERVE_PERMISSIONS'), guards::doubtful(), pass())
    - call: ApiView.dispatch
      gives: >-
        [authenticate(receiver), if(receiver.isInstance().overrides('initial', 'check_permissions'), unsure()),
        if(receiver.isInstance().overrides('check_permissions'), pass(), demandAll(attemptMethod(receiver, 'get_permissions'), receiver))]
    - call: ApiView.get_permissions
      let: {own: "recall(receiver, 'permission_classes')"}
      gives: if(own.isLibrary().name().is('permission_classes'), defaults(), own)
    - call: View.dispatch
      gives: pass()
    # A subclass of the model permissions may admit guests, and may ask a permission for reading.
    - call: Authenticated.has_permission
      when: [receiver.isInstance().field('authenticated_users_only').is(false), endpoint('method').is(safeMethods)]
      gives: if(receiver.field('perms_map'), lacking(unsure()), true)
    - call: ForWriting.has_permission
      when: [receiver.isInstance().field('perms_map'), endpoint('method').is(safeMethods)]
      gives: lacking(unsure())
    - call: Authenticated.has_permission
      gives: lacking(false)
    - call: ForWriting.has_permission
      gives: if(endpoint('method').is(safeMethods), true, lacking(false))
    - call: Open.has_permission
      gives: true
    - member: Permissions.SAFE_METHODS.*
      gives: if(name.is(safeMethods), true)
    - call: rest_framework.authentication.get_authorization_header
      gives: lacking('')
    - call: Authentication.authenticate
      gives: lacking()

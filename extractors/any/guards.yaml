format: 1
id: guards-any@v1
# The request without credentials that the packs of frameworks share. It has no cookie, no session and no header that
# holds credentials. Its body, its query and its other headers may be anything.
functions:
  request(): given('Request')
  next(): given('Next')
  # For middleware that a pack keeps in a note, and not on the mount graph.
  stepsHere(middleware): "steps(middleware).map(merge(it, {optional: isConditional()}))"
  isOrdinary(name): >-
    name.shows('(?i)csrf|xsrf|idempotency|captcha|^(http.)?(x.)?(accept|content|host|origin|referr?er|user.agent|forwarded|real.ip|remote.addr|request|correlation|trace|if.|range|cache|sec.|upgrade|connection|inertia|hx.|cf.|dnt|server|path|query|script)|locale|lang|theme|time.?zone|version')
  # What is neither ordinary nor plainly credentials may be either.
  carried(name): >-
    if(isOrdinary(name), unknown(), if(namesCredentials(name), lacking(), lacking(unknown())))
  cookie(name): >-
    if(not(name.isText().isKnown()), lackingCookie(name),
    if([namesCredentials(name), not(isOrdinary(name) | namesUser(name))], lackingCookie(name), carried(name)))
  # What holds the user is the login itself, however few endpoints ask for it.
  namesUser(name): name.shows('(?i)^_?(current.?)?(user(.?id|.?name)?|uid|(is.?)?(admin|logged.?in|authenticated))$')
  deny(): "[lacking(), raise(401)]"
  # For a step that answers with whether the request may go on.
  demand(test): branch(test, pass(), refuse())
  doubtful(): "[unsure(), pass()]"
  # Options that were not all followed may hold any key.
  option(options, key, default): >-
    if(options.isDictionary().has(key), options.get(key).choices(it | default) | default,
    if(options.isDictionary().isOpen() | if(options, not(options.isDictionary())), unknown(), default))
guards:
  types:
    Next: []
    Request: []
    Response: []
    Headers: ["Request.{headers,META,server,environ}", "Request.{raw,req,request}.headers"]
    Cookies: ["Request.{cookies,signedCookies,COOKIES}"]
    Session: [Request.session, "Request.{session,getSession}()"]
    Query: ["Request.{query,args,GET,query_params}", Request.nextUrl.searchParams]
    # Where middleware leaves what it has found.
    State: ["Request.{state,locals,context,ctx}", Response.locals]
  rules:
    - member: Request.method
      gives: endpoint('method')
    - member: Request.{path,path_info}
      gives: endpoint('url')
    - member: Headers.*
      gives: carried(name)
    - call: ["Headers.{get,has}", "Request.{get,header,hasHeader}"]
      gives: carried($0) | $1
    - member: Cookies.*
      gives: cookie(name)
    - call: ["Cookies.{get,has}", "Request.{cookie,hasCookie}"]
      gives: cookie($0) | $1
    - member: Session.*
      gives: cookie(name)
    - call: Session.{get,has}
      gives: cookie($0) | $1
    - member: Query.*
      gives: if(namesCredentials(name), lacking(unknown()), unknown())
    - call: Query.get
      gives: if(namesCredentials($0), lacking(unknown()), unknown())
    - member: ["Request.*!{session,sessionID,sessionStore,cookies,signedCookies,COOKIES}", State.*]
      when: [namesCredentials(name), not(isOrdinary(name))]
      gives: lacking()
    # A method that some library has added.
    - call: ["Request.*!{session,getSession,hasSession,hasPreviousSession}", State.*]
      when: namesCredentials(name)
      gives: lacking(unsure())
    - call: Response.{status,sendStatus,code,writeHead}
      gives: "[answer($0), receiver].last()"
    - call: Response.redirect
      gives: answer(302)

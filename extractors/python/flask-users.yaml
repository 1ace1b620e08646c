format: 1
id: flask-users-py@v1
libraries: [flask-login, flask-httpauth]
# The user of a request is what the program's own callback returns, mostly a row that a view may change.
types:
  HttpAuth: ["flask_httpauth.{HTTPBasicAuth,HTTPTokenAuth}()"]
rules:
  - call: flask_login.LoginManager().{user_loader,request_loader}
    run: remember('flask-login', 'loading', $0)
  - member: flask_login.current_user
    returns: userFrom(allRemembered('flask-login', 'loading'))
  - call: HttpAuth.{verify_password,verify_token}
    run: remember(receiver, 'loading', $0)
  - call: HttpAuth.current_user
    returns: userFrom(allRemembered(receiver, 'loading'))
functions:
  userFrom(callbacks):
    let: {users: "callbacks.map(it.callOpen().choices(it.isInstance())).flat()"}
    returns: if(users.first(), oneOf(users))

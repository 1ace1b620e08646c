format: 1
id: resty-go@v1
libraries: [github.com/go-resty/resty, resty.dev]
types:
  Resty: [github.com/go-resty/resty, "'resty.dev'", "'gopkg.in/resty'"]
  Root: ["Resty.{New,NewWithClient,NewWithLocalAddr,Client}()"]
  Client: [Root, "Client.*!{R,NewRequest,GetClient}()"]
  Request:
    - Client.{R,NewRequest}()
    - Resty.{R,Request}()
    - Request.*!{Get,Head,Post,Put,Delete,Options,Patch,Execute,Send}()
functions:
  send(method, url):
    calls:
      method: method
      url: url
      base: remembered(Root, 'base') | Root.assigned('BaseURL') | if(Root.isPromised(), unknown())
      body: receiver.chain(Request).where(it.name().is('SetBody')).last().$0
rules:
  - call: Client.{SetBaseURL,SetHostURL}
    run: remember(Root, 'base', $0)
  - call: Request.{Get,Head,Post,Put,Delete,Options,Patch}
    run: send(name, $0)
  - call: Request.Execute
    run: send($0, $1)

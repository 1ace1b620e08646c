format: 1
id: settings-go@v1
libraries:
  - github.com/ardanlabs/conf
  - github.com/caarlos0/env
  - github.com/ilyakaznacheev/cleanenv
  - github.com/joho/godotenv
  - github.com/kelseyhightower/envconfig
  - github.com/sethvargo/go-envconfig
# Rust assigns through pointers, and to the instance that stands for all of its struct.
code: settings
types:
  Tag: [tag.*()]
  Env: github.com/caarlos0/env
  Yaml: ["'gopkg.in/yaml'", go.yaml.in/yaml, sigs.k8s.io/yaml, github.com/goccy/go-yaml, github.com/ghodss/yaml]
  Toml: [github.com/BurntSushi/toml, github.com/pelletier/go-toml]
functions:
  store(argument, value): code
  fill(instance, name, value): code
  standIn(class): code
  isStruct(value): code
  tag(field, key): field.decorators.find(it.name().is(key)).$0
  isEmbedded(field): field.class.bases().find(it.name().isKnown().is(field.name))
  filled(text): text.isText().shows('.')
  # What a flag or a file sets. Only an affix is empty by default.
  configured(name, default): >-
    unknown(name).withDefault(default.isNumber().prefix('') | default.isUnknown().isText() | filled(default) | default.variable().choices(default)
    | if(name.shows('(?i)prefix|suffix|base.?path'), default.isText())) | unknown(name)
  # The service's one file of that name, if it has only one.
  document(path):
    let: {found: "files('**/' + path.isText().byDefault().shows('\\.(ya?ml|json)$').match('[\\w.-]+$').0).where(not(it.shows('test|example|sample')))"}
    returns: if(not(found.at(1)), found.first().load())
  entry(document, key):
    unless: key.shows('(?i)pass|secret|token|key$')
    returns: document.isDictionary().entries().find(it.key.lower().is(key.lower())).value
  # `how` has the `library`, the `prefix` so far, and the part of a `document` that belongs to the struct.
  read(target, how): target.choices(fillStruct(isStruct(it).class(), it.isInstance(), how))
  fillStruct(class, instance, how):
    each: {field: class.fields().where(it.class.is(class))}
    when: "[instance, field.name.shows('^[A-Z]') | isEmbedded(field)]"
    unless: "['env', 'conf', 'mapstructure'].find(tag(field, it).is('-')) | tag(field, 'ignored').is('true')"
    let:
      struct: isStruct(field.type.isClass())
      before: instance.assigned(field.name)
      key: "[how.tags.map(tag(field, it).match('^[^,]+').0), field.name].flat().first()"
      isInline: how.tags.find(tag(field, it).shows(',(inline|squash)'))
      part: if(isInline, how.document, entry(how.document, key))
      inner: before.isInstance() | struct.call()
      value: if(struct, inner, typed(field, valueOf(field, how, key, part, before)))
      shared: standIn(class)
    run:
      - "if(struct, fillStruct(struct, inner, merge(without(how, 'document'), {document: part, prefix: prefixBelow(field, how, if(isInline, '', key + '.'))})))"
      - fill(instance, field.name, value)
      - fill(shared, field.name, oneOf([shared.assigned(field.name), value]))
    returns: instance
  # A switch may be set either way.
  typed(field, setting): >-
    if(field.type.isLibrary().name().is('bool', 'map'), unknown(), if(field.type.isList(), setting.choices([it]), setting))
  valueOf(field, how, key, written, before):
    let:
      name: variableOf(field, how)
      default: written.isText() | defaultOf(field, how) | before.isText() | before.isNumber()
    returns: >-
      if(how.library.is('viper'), viper::setting(how.registry, how.prefix + key, default))
      | if(name, if(before.isText().variable().is(name), before, env(name, default)))
      | if(how.tags, configured(field.name, default))
  ownName(field, how):
    - when: how.library.is('env')
      returns: tag(field, 'env').match('^[^,]+').0 | if(how.byFieldName, field.name.snake().upper())
    - when: how.library.is('cleanenv', 'go-envconfig')
      returns: tag(field, 'env').match('^[^, ]+').0
    - when: how.library.is('envconfig')
      returns: (filled(tag(field, 'envconfig')) | if(tag(field, 'split_words').is('true'), field.name.snake(), field.name)).upper()
    - when: how.library.is('conf')
      returns: field.name.snake().upper()
  variableOf(field, how):
    let: {whole: "how.prefix + ownName(field, how)", plain: "tag(field, 'envconfig').upper()"}
    returns: >-
      if(how.library.is('conf'), how.namespace + tag(field, 'conf').match('(?:^|,)env:([^,]+)').1.upper())
      | if([how.library.is('envconfig'), not(setting(whole)), setting(plain)], plain) | whole
  defaultOf(field, how): >-
    if(how.library.is('env'), tag(field, 'envDefault'))
    | if(how.library.is('cleanenv'), tag(field, 'env_default'))
    | if(how.library.is('envconfig'), tag(field, 'default'))
    | if(how.library.is('go-envconfig'), tag(field, 'env').match(', *default=(.*)').1)
    | if(how.library.is('conf'), tag(field, 'conf').match('(?:^|,)default:([^,]+)').1)
  prefixBelow(field, how, key): >-
    how.prefix + (if(how.library.is('viper'), key)
    | if(how.library.is('env'), tag(field, 'envPrefix'))
    | if(how.library.is('cleanenv'), tag(field, 'env_prefix'))
    | if(how.library.is('go-envconfig'), tag(field, 'env').match('prefix=([^,]+)').1)
    | if([how.library.is('envconfig', 'conf'), not(isEmbedded(field))], ownName(field, how) + '_') | '')
  namespace(given): if(given.isUnknown(), unknown('prefix'), filled(given).upper().suffix('_') | '')
  byOptions(options): >-
    {library: 'env', byFieldName: options.$UseFieldNameByDefault,
    prefix: if(options.$TagName | if(not(options.isCall()), options), unknown('prefix'), options.$Prefix | '')}
rules:
  - call: Env.{Parse,ParseWithOptions}
    run: read($0, byOptions($1))
  - call: Env.{ParseAs,ParseAsWithOptions}
    returns: read((<0> | this.keywords().get('#0')).isClass().call(), byOptions($0))
  - call: Env.Must
    returns: $0
  - call: github.com/kelseyhightower/envconfig.{Process,MustProcess}
    run: "read($1, {library: 'envconfig', prefix: namespace($0)})"
  - call: github.com/ilyakaznacheev/cleanenv.{ReadEnv,UpdateEnv}
    run: "read($0, {library: 'cleanenv', prefix: ''})"
  - call: github.com/ilyakaznacheev/cleanenv.ReadConfig
    run: "read($1, {library: 'cleanenv', prefix: '', tags: ['yaml', 'json'], document: document($0)})"
  - call: github.com/sethvargo/go-envconfig.{Process,MustProcess}
    run: "read($1, {library: 'go-envconfig', prefix: ''})"
    returns: if(name.is('MustProcess'), $1)
  # Before version 3, the program's arguments came first.
  - call: github.com/ardanlabs/conf.{Parse,ParseOSArgs}
    let: {isOld: $2.isInstance(), start: "namespace(if(isOld, $1, $0))"}
    run: "read(if(isOld, $2, $1), {library: 'conf', prefix: start, namespace: start})"
  # What a file may replace is only a default.
  - call: Yaml.{Unmarshal,UnmarshalStrict}
    run: "read($1, {library: 'file', prefix: '', tags: ['yaml', 'json'], document: document($0.isCall().$0)})"
  - call: Yaml.NewDecoder().Decode
    run: "read($0, {library: 'file', prefix: '', tags: ['yaml', 'json'], document: document(receiver.$0.isCall().$0)})"
  - call: encoding/json.Unmarshal
    when: $0.isCall().name().is('ReadFile')
    run: "read($1, {library: 'file', prefix: '', tags: ['json'], document: document($0.$0)})"
  - call: github.com/knadh/koanf.New().{Unmarshal,UnmarshalWithConf}
    run: "read($1, {library: 'file', prefix: '', tags: ['koanf']})"
  - call: Toml.{Unmarshal,Decode,DecodeFile}
    run: "read($1, {library: 'file', prefix: '', tags: ['toml']})"

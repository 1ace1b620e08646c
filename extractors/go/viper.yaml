format: 1
id: viper-go@v1
libraries: [github.com/spf13/viper]
types:
  Package: github.com/spf13/viper
  Registry: [Package, "Package.{New,NewWithOptions}()"]
  Viper: [Registry, Package.Viper(), Viper.Sub()]
functions:
  # One that only its type promises is taken for the last that was made.
  registryOf(viper): if(viper.isPromised(), remembered('viper', 'made') | viper, viper.nearest(Registry))
  keyIn(viper, key): if(viper.isCall().name().is('Sub'), keyIn(viper.receiver(), viper.$0 + '.' + key), key)
  note(kind, key, value): remember(registryOf(receiver), kind + keyIn(receiver, key).lower(), value)
  documentOf(registry): >-
    settings::document(remembered(registry, 'file'))
    | ['.yaml', '.yml', '.json'].map(settings::document(remembered(registry, 'name') + it)).first()
  entryAt(document, keys): if(keys.first(), entryAt(settings::entry(document, keys.first()), keys.slice(1)), document)
  # The pairs are those of `strings.NewReplacer`.
  replaced(text, pairs): if(pairs.at(1), replaced(text.split(pairs.first()).join(pairs.at(1)), pairs.slice(2)), text)
  variableOf(registry, key):
    let:
      isEnvFile: remembered(registry, 'type').is('env', 'dotenv') | remembered(registry, 'file').shows('\.env$')
      isAutomatic: remembered(registry, 'automatic') | isEnvFile
      bound: remembered(registry, 'variable ' + key)
      usual: key.prefix(settings::filled(remembered(registry, 'prefix')) + '_').upper()
    returns: bound.isText() | if(bound | isAutomatic, replaced(usual, remembered(registry, 'replacer').arguments()))
  # In Viper's order: what is set, the environment, the file, the default, and that of a flag.
  setting(registry, written, before):
    let:
      key: written.isKnown().lower()
      default: >-
        entryAt(documentOf(registry), key.split('.')).isText() | remembered(registry, 'default ' + key)
        | commands::setting(remembered(registry, 'flag ' + key) | if(remembered(registry, 'flags'), key)) | before
      variable: variableOf(registry, key)
    when: key
    returns: >-
      remembered(registry, 'set ' + key)
      | if(variable, env(variable, default.isText() | default.isNumber()), settings::configured(key.replace('\W', '_'), default))
  unmarshal(target, start): >-
    settings::read(target, {library: 'viper', registry: registryOf(receiver), prefix: keyIn(receiver, start), tags: ['mapstructure']})
rules:
  - call: Package.GetViper
    returns: receiver
  - call: Package.{New,NewWithOptions}
    run: remember('viper', 'made', this)
  - call: Viper.AutomaticEnv
    run: note('automatic', '', true)
  - call: Viper.SetEnvPrefix
    run: note('prefix', '', $0)
  - call: Viper.SetEnvKeyReplacer
    run: note('replacer', '', $0)
  - call: Viper.SetConfigName
    run: note('name', '', $0)
  - call: Viper.SetConfigFile
    run: note('file', '', $0)
  - call: Viper.SetConfigType
    run: note('type', '', $0)
  - call: Viper.{BindEnv,MustBindEnv}
    run: note('variable ', $0, $1 | true)
  - call: Viper.BindPFlag
    run: note('flag ', $0, $1.$0)
  - call: Viper.BindPFlags
    run: note('flags', '', true)
  - call: Viper.SetDefault
    run: note('default ', $0, $1)
  - call: Viper.Set
    unless: isConditional()
    run: note('set ', $0, $1)
  - call: Viper.{Get,GetString,GetInt,GetInt32,GetInt64,GetUint,GetUint16}
    returns: $0.choices(setting(registryOf(receiver), keyIn(receiver, it), null))
  - call: Viper.GetStringSlice
    returns: setting(registryOf(receiver), keyIn(receiver, $0), null).choices(it.isList() | [it])
  - call: Viper.{Unmarshal,UnmarshalExact}
    run: unmarshal($0, '')
  - call: Viper.UnmarshalKey
    run: unmarshal($1, $0 + '.')

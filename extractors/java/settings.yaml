format: 1
id: settings-java@v1
libraries: [org.eclipse.microprofile.config, io.smallrye.config]
# Rust reads the files of all profiles, and answers for a field of a settings class whenever it is read.
code: settings
types:
  Placeholder: [org.springframework.beans.factory.annotation.Value(), io.micronaut.context.annotation.Value()]
  Setting: [Placeholder, org.eclipse.microprofile.config.inject.ConfigProperty(), io.micronaut.context.annotation.Property()]
  Group:
    - org.springframework.boot.context.properties.ConfigurationProperties()
    - io.micronaut.context.annotation.ConfigurationProperties()
    - org.eclipse.microprofile.config.inject.ConfigProperties()
    - io.smallrye.config.ConfigMapping()
  Renamed: [io.smallrye.config.WithName(), org.springframework.boot.context.properties.bind.Name()]
  Default: [io.smallrye.config.WithDefault(), org.springframework.boot.context.properties.bind.DefaultValue()]
  Source: [org.springframework.context.annotation.PropertySource()]
  Environment:
    - org.springframework.core.env.{Environment,ConfigurableEnvironment,PropertyResolver}()
    - beans::Container.getEnvironment()
    - io.micronaut.context.env.Environment()
  Config: [org.eclipse.microprofile.config.Config(), org.eclipse.microprofile.config.ConfigProvider.getConfig()]
functions:
  # A text; for a key with others below it, a dictionary or list that `at` can point to. Nothing if it is unset.
  property(key): code
  # The text, or each of a list, with its `${key:default}` and `#{…}` filled.
  expand(text): code
  # For a key without which the program does not start: where it is unset, a hole.
  required(key): code
  # For `at`: where the key, or the first below it, is set.
  place(key): code
  # For `doubted`, if there are settings in a malformed file, or on a server whose files are elsewhere.
  unread(): code
  # Fills the fields of an instance from the keys below a prefix.
  bind(instance, prefix): code
  propertySources(): classes().map(it.decorators(Source)).flat().map(it.$value).flat()
  lookUp(key, default): if(default, expand('${' + key + ':' + default + '}'), required(key))
  valueOf(mark): if(mark.isA(Placeholder), expand(mark.$value), lookUp(mark.$name, mark.$defaultValue)) | unknown()
rules:
  - decorator: Setting
    on: method
    unless: target.decorators(beans::Factory).first()
    run: call(target, valueOf(this))
  - call: Environment.{getProperty,getRequiredProperty,get}
    returns: lookUp($0, $1.isText() | $2.isText()) | unknown()
  - call: Environment.{resolvePlaceholders,resolveRequiredPlaceholders}
    returns: expand($0)
  - call: Config.{getValue,getOptionalValue}
    returns: required($0) | unknown()

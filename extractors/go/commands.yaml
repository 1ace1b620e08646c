format: 1
id: commands-go@v1
libraries: [flag, github.com/spf13/cobra, github.com/spf13/pflag, github.com/urfave/cli]
types:
  Package: [flag, github.com/spf13/pflag]
  Command: [github.com/spf13/cobra.Command()]
  Flags: [Package, Package.CommandLine, "Package.{NewFlagSet,FlagSet}()", "Command.{Flags,PersistentFlags,LocalFlags}()"]
  Cli: [github.com/urfave/cli, "'gopkg.in/urfave/cli'"]
functions:
  declare(name, value): "[remember('flags', name.isKnown(), value), value].last()"
  # Two commands may each have a flag of one name.
  setting(name): oneOf(allRemembered('flags', name.isKnown()))
  # The forms that end in `P` take a letter after the name.
  flag(given): declare(given.first(), settings::configured(given.first().replace('\W', '_'), given.at(if(name.endsWith('P'), 2, 1))))
rules:
  - call: Flags.{String,StringP,Int,IntP,Int64,Uint}
    returns: flag($0..)
  - call: Flags.{StringVar,StringVarP,IntVar,IntVarP,Int64Var,UintVar}
    run: settings::store(0, flag($1..))
  - call: Flags.{BoolVar,BoolVarP}
    run: settings::store(0, unknown())
  - call: Flags.{GetString,GetInt}
    returns: setting($0)
  - call: Cli.{StringFlag,IntFlag,PathFlag}
    let:
      own: $Name.match('^[\w.-]+').0
      variable: $EnvVars.first() | $EnvVar.match('^\w+').0 | $Sources.$0.isText()
    run: settings::store('Destination', declare(own, if(variable, env(variable, $Value), settings::configured(own.replace('\W', '_'), $Value))))
  - call: Cli.BoolFlag
    run: settings::store('Destination', unknown())
  - call: Cli.{Context,Command}().{String,Int,Path,GlobalString}
    returns: setting($0)
  # These prepare what a command's own function reads, which is evaluated later.
  - call: github.com/spf13/cobra.OnInitialize
    run: remember('cobra', 'initializers', $0..)
  - call: Command.{Execute,ExecuteC,ExecuteContext}
    each: {hook: "[allRemembered('cobra', 'initializers'), receiver.assigned('PersistentPreRun'), receiver.assigned('PersistentPreRunE')].flat()"}
    run: hook.isFunction().callOpen()

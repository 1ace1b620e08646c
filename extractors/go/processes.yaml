format: 1
id: processes-go@v1
libraries: [os/exec, github.com/robfig/cron]
types:
  Cron: ["github.com/robfig/cron.{New,NewWithLocation,Cron}()"]
rules:
  - call: os/exec.Command
    spawns: $0..
  - call: os/exec.CommandContext
    spawns: $1..
  - call: os/exec.LookPath
    returns: $0
  - call: github.com/robfig/cron.FuncJob
    returns: $0
  - call: Cron.{AddFunc,AddJob}
    schedules: {job: "$1.isInstance().method('Run') | $1", schedule: $0}

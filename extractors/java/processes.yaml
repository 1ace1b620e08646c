format: 1
id: processes-java@v1
libraries: [org.springframework.scheduling, io.quarkus.scheduler, io.micronaut.scheduling]
types:
  Scheduled:
    - org.springframework.scheduling.annotation.Scheduled()
    - io.quarkus.scheduler.Scheduled()
    - io.micronaut.scheduling.annotation.Scheduled()
  Builder: [java.lang.ProcessBuilder(), "Builder.*!{start}()"]
  Timer:
    - java.util.concurrent.ScheduledExecutorService()
    - java.util.concurrent.Executors.{newScheduledThreadPool,newSingleThreadScheduledExecutor}()
functions:
  # Quarkus names a setting without the dollar sign.
  filled(text): settings::expand(text.replace('^\{', '$${'))
  interval(mark): mark.$fixedRate | mark.$fixedDelay | mark.$fixedRateString | mark.$fixedDelayString | mark.$every
  unit(mark): mark.$timeUnit.libraryName().lower() | if(mark.$fixedRate.isNumber() | mark.$fixedDelay.isNumber(), 'milliseconds')
rules:
  - decorator: Scheduled
    unless: $cron.is('-', 'off', 'disabled')
    schedules: {job: target, schedule: "filled($cron) | filled(interval(this)).suffix(' ' + unit(this))"}
  - call: Timer.{scheduleAtFixedRate,scheduleWithFixedDelay}
    when: $0.isFunction().name()
    schedules: {job: $0, schedule: "$2 + ' ' + $3.libraryName().lower()"}
  - call: java.lang.ProcessBuilder
    when: $0
    spawns: $0
  - call: Builder.command
    when: $0
    spawns: $0
  - call: java.lang.Runtime.getRuntime().exec
    spawns: $0

format: 1
id: processes-ts@v1
libraries: [execa, cross-spawn, shelljs]
types:
  Spawn:
    - child_process.{exec,execSync,execFile,execFileSync,spawn,spawnSync,fork}
    - cross-spawn
    - cross-spawn.{spawn,sync}
    - execa
    - execa.{execa,execaSync,execaCommand,execaCommandSync,command,sync}
    - shelljs.exec
    - global.Bun.{spawn,spawnSync}
rules:
  - call: Spawn
    spawns: $0

format: 1
id: celery-py@v3
libraries: [celery]
# Rust finds a task's queue from its options, the routes and the commands of workers.
code: celery
types:
  AppClass: [celery.Celery, celery.app.Celery, celery.app.base.Celery]
  App: [AppClass(), celery.current_app, "Signal.connect().<0>"]
  Signal: ["App.{on_after_configure,on_after_finalize}"]
  Conf: []
  Decorator: [App.task, celery.shared_task, celery.app.shared_task, "celery.{task,decorators}.{task,periodic_task}"]
  Base: [celery.Task, celery.app.task.Task]
  Task: []
  Signature:
    - Task.{s,si,signature,subtask,map,starmap,chunks}()
    - App.signature()
    - celery.{signature,subtask}()
    - Signature.{set,clone,on_error}()
  Canvas: ["celery.{chain,group,chord}", "celery.canvas.{chain,group,chord}", celery.chord()]

format: 1
id: laravel-queue-php@v3
libraries: [illuminate/queue, illuminate/bus, laravel/horizon, vladimir-yuldashev/laravel-queue-rabbitmq]
# Rust works out the queue of a job from its class, the chain of its dispatch and the commands of workers.
code: queues
types:
  Queued:
    - Illuminate\Contracts\Queue\ShouldQueue
    - Illuminate\Contracts\Queue\ShouldQueueAfterCommit
  Broadcast: [Illuminate\Contracts\Broadcasting\ShouldBroadcast]
  Queueable: [Illuminate\Bus\Queueable, Illuminate\Foundation\Queue\Queueable]
  Dispatchable:
    - Illuminate\Foundation\Bus\Dispatchable
    - Illuminate\Foundation\Queue\Queueable
    - Lorisleiva\Actions\Concerns\AsAction
    - Lorisleiva\Actions\Concerns\AsJob
  QueueAttribute: [Illuminate\Queue\Attributes\Queue()]
  ConnectionAttribute: [Illuminate\Queue\Attributes\Connection()]
  Bus:
    - Illuminate\Support\Facades\Bus
    - Bus
    - Illuminate\Contracts\Bus\Dispatcher()
    - Illuminate\Contracts\Bus\QueueingDispatcher()
    - Illuminate\Bus\Dispatcher()
    - Illuminate\Foundation\Bus\DispatchesJobs
    - Laravel\Lumen\Routing\Controller
  Queue:
    - Illuminate\Support\Facades\Queue
    - Queue
    - Illuminate\Queue\QueueManager()
    - Illuminate\Contracts\Queue\Factory()
    - Illuminate\Contracts\Queue\Queue()
    - Queue.connection()
  # Jobs that are sent when the statement ends, so that their queue can still be chosen.
  Pending: []
  Event: [Illuminate\Foundation\Events\Dispatchable]
  Events:
    - Illuminate\Support\Facades\Event
    - Event
    - Illuminate\Contracts\Events\Dispatcher()
    - Illuminate\Events\Dispatcher()
  Notifiable:
    - Illuminate\Notifications\Notifiable
    - Illuminate\Notifications\RoutesNotifications
    - Notifications.{route,routes}()
    - Notifiable.route()
  Notifications:
    - Illuminate\Support\Facades\Notification
    - Notification
    - Illuminate\Contracts\Notifications\Dispatcher()
  Mailer:
    - Illuminate\Support\Facades\Mail
    - Mail
    - Illuminate\Contracts\Mail\Mailer()
    - Mailer.{to,cc,bcc,locale,mailer}()
rules:
  - call: Queue.forward
    doubts: {facts: channels, because: "the queues that `Queue::forward` renames"}

format: 1
id: eloquent-php@v3
libraries:
  - illuminate/database
  - mongodb/laravel-mongodb
  - jenssegers/mongodb
  - spatie/laravel-query-builder
  - prettus/l5-repository
# Rust carries a query with its model and connection through scopes, relations and the several hundred methods.
code: eloquent
types:
  Pivot:
    - Illuminate\Database\Eloquent\Relations\Pivot
    - Illuminate\Database\Eloquent\Relations\MorphPivot
    - Illuminate\Database\Eloquent\Relations\Concerns\AsPivot
  # Models of packages, which name their own tables.
  PackageModel:
    - Illuminate\Notifications\DatabaseNotification
    - Laravel\Sanctum\PersonalAccessToken
    - Laravel\Passport\Client
    - Laravel\Passport\Token
    - Laravel\Cashier\Subscription
    - Spatie\Permission\Models\Role
    - Spatie\Permission\Models\Permission
    - Spatie\Activitylog\Models\Activity
    - Spatie\MediaLibrary\MediaCollections\Models\Media
    - Spatie\Tags\Tag
  Model:
    - Illuminate\Database\Eloquent\Model
    - Eloquent
    - Illuminate\Foundation\Auth\User
    - Pivot
    - PackageModel
    - Laravel\Jetstream\Team
    - Laravel\Jetstream\TeamInvitation
    - MongoDB\Laravel\Eloquent\Model
    - MongoDB\Laravel\Auth\User
    - Jenssegers\Mongodb\Eloquent\Model
    - Jenssegers\Mongodb\Auth\User
  BuilderAttribute: [Illuminate\Database\Eloquent\Attributes\UseEloquentBuilder()]
  TableAttribute: [Illuminate\Database\Eloquent\Attributes\Table()]
  ConnectionAttribute: [Illuminate\Database\Eloquent\Attributes\Connection()]
  # Traits that choose a model's connection while the program runs.
  ChoosesConnection:
    - Spatie\Multitenancy\Models\Concerns\UsesTenantConnection
    - Spatie\Multitenancy\Models\Concerns\UsesLandlordConnection
    - Stancl\Tenancy\Database\Concerns\CentralConnection
    - Stancl\Tenancy\Database\Concerns\TenantConnection
    - Hyn\Tenancy\Traits\UsesTenantConnection
    - Hyn\Tenancy\Traits\UsesSystemConnection
  # Carries a model that is used on another connection than its own.
  Elsewhere: []
  Factory: [Illuminate\Database\Eloquent\Factories\Factory]
  Tableless: [Sushi\Sushi]
  ChildModel: [Parental\HasParent]
  Repository: [Prettus\Repository\Eloquent\BaseRepository]
  Query:
    - Illuminate\Database\Eloquent\Builder()
    - Illuminate\Database\Query\Builder()
    - Illuminate\Database\Query\JoinClause()
    - Illuminate\Contracts\Database\Eloquent\Builder()
    - Illuminate\Contracts\Database\Query\Builder()
  Connection:
    - Illuminate\Support\Facades\DB
    - DB
    - Illuminate\Database\Capsule\Manager
    - Illuminate\Database\Capsule\Manager()
    - Illuminate\Database\DatabaseManager()
    - Illuminate\Database\Connection()
    - Illuminate\Database\ConnectionInterface()
    - Illuminate\Database\ConnectionResolverInterface()
    - Connection.{connection,getConnection,getDatabaseManager}()
    - laravel::Application.db
  SchemaBuilder:
    - Illuminate\Support\Facades\Schema
    - Schema
    - Illuminate\Database\Schema\Builder()
    - SchemaBuilder.connection()
    - Connection.{schema,getSchemaBuilder}()
  Alteration: [SchemaBuilder.table()]
  Migration: [Illuminate\Database\Migrations\Migration]
rules:
  - call: Connection.{select,selectOne,selectResultSets,selectFromWriteConnection,scalar,cursor}
    sql: $0|$query
  - call: Connection.{insert,update,delete,statement,affectingStatement,unprepared}
    sql: $0|$query
  - call: Connection.setTablePrefix
    doubts: {facts: tables, because: "a call of `setTablePrefix`"}
  - call: Connection.raw
    returns: $0
  - call: Illuminate\Database\Query\Expression
    returns: $0
  - call: Model
    columns: {of: owner.class(), uses: $0.isDictionary()}
  - call: Model.{getAttribute,setAttribute,getOriginal,getRawOriginal,only}
    columns: {of: owner.class(), uses: $0}
  - subclass: Model
    each: {column: "class.field('fillable').isList()"}
    at: column
    columns: {of: class, uses: column}

format: 1
id: symfony-php@v4
libraries:
  - symfony/framework-bundle
  - symfony/routing
  - symfony/symfony
  - sensio/framework-extra-bundle
  - friendsofsymfony/rest-bundle
# Rust merges the configuration, wires services, and builds the tree of routes in which a later name replaces.
code: symfony
routes: {syntax: symfony}
types:
  Kernel: [Symfony\Component\HttpKernel\Kernel, Symfony\Bundle\FrameworkBundle\Kernel\MicroKernelTrait]
  Controller:
    - Symfony\Bundle\FrameworkBundle\Controller\AbstractController
    - Symfony\Bundle\FrameworkBundle\Controller\Controller
    - FOS\RestBundle\Controller\AbstractFOSRestController
  Parameters:
    - Symfony\Component\DependencyInjection\ParameterBag\ParameterBagInterface()
    - Symfony\Component\DependencyInjection\ParameterBag\ContainerBagInterface()
  Autowire: [Symfony\Component\DependencyInjection\Attribute\Autowire()]
  VerbAttribute:
    - FOS\RestBundle\Controller\Annotations\Get()
    - FOS\RestBundle\Controller\Annotations\Post()
    - FOS\RestBundle\Controller\Annotations\Put()
    - FOS\RestBundle\Controller\Annotations\Patch()
    - FOS\RestBundle\Controller\Annotations\Delete()
    - FOS\RestBundle\Controller\Annotations\Head()
    - FOS\RestBundle\Controller\Annotations\Options()
  RouteAttribute:
    - Symfony\Component\Routing\Attribute\Route()
    - Symfony\Component\Routing\Annotation\Route()
    - Sensio\Bundle\FrameworkExtraBundle\Configuration\Route()
    - FOS\RestBundle\Controller\Annotations\Route()
    - VerbAttribute
  MethodAttribute: [Sensio\Bundle\FrameworkExtraBundle\Configuration\Method()]
  Loader: [Symfony\Component\Config\Loader\Loader, Symfony\Component\Config\Loader\LoaderInterface]
  AttributeLoader:
    - Symfony\Component\Routing\Loader\AttributeClassLoader
    - Symfony\Component\Routing\Loader\AnnotationClassLoader
    - Symfony\Bundle\FrameworkBundle\Routing\AttributeRouteControllerLoader
    - Symfony\Bundle\FrameworkBundle\Routing\AnnotatedRouteControllerLoader
  # A route, an import or a collection while PHP builds it.
  Entry: []
  Target: [Symfony\Component\DependencyInjection\Attribute\Target()]
  Configurator:
    - Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator()
    - Symfony\Component\DependencyInjection\ContainerBuilder()
    - Symfony\Component\Config\Loader\LoaderInterface()
  ConfigBuilder:
    - Symfony\Config\FrameworkConfig()
    - Symfony\Config\DoctrineConfig()
    - Symfony\Config\OldSoundRabbitMqConfig()
  # Places in the configuration while PHP writes it: below a bundle's key, below `parameters`, and a service.
  BundleSetting: [ConfigBuilder]
  ParameterSetting: [Configurator.parameters()]
  ServiceSetting: [Configurator.services()]
  EnvReference: [Symfony\Component\DependencyInjection\Loader\Configurator\env(), EnvReference.*()]
  ParameterReference: [Symfony\Component\DependencyInjection\Loader\Configurator\param(), param()]
  ServiceReference:
    - Symfony\Component\DependencyInjection\Loader\Configurator\service()
    - service()
    - Symfony\Component\DependencyInjection\Reference()
  Recurring: [Symfony\Component\Scheduler\RecurringMessage]
  Task: [Symfony\Component\Scheduler\Attribute\AsCronTask(), Symfony\Component\Scheduler\Attribute\AsPeriodicTask()]
  # Where a section of the configuration stands.
  Place: []
# For the packs of bundles. A key is a path in the configuration, with dots.
functions:
  configured(key): code
  # The entries of a map, each with its `name`, `options` and `place`.
  sections(key): code
  # The prefix of each route import of this type. Ask after `start`.
  importPrefixes(type): code
  serviceClass(id): code
  # `parameter` is the name by which the service is autowired.
  register(id, parameter, service): code
  # Doctrine's connections. Without a list of them, the one that `dbal` itself describes is `default`.
  databases():
    let:
      listed: sections('doctrine.dbal.connections')
      plain: "sections('doctrine').where(it.name.is('dbal')).map(merge(it, {name: 'default'}))"
    returns: if(listed.first(), listed, plain).where(it.options.url | it.options.host | it.options.path)
  driverOf(options): if(not(options.url), options.driver.deployed())
rules:
  - member: Kernel.environment
    returns: =prod
  - call: Kernel.getEnvironment
    returns: =prod
  - call: Kernel.getProjectDir
    returns: absolute('.')
  - call: Kernel.getConfigDir
    returns: absolute('config')

  - decorator: Task
    when: [class.isOwn(), not(class.isAbstract())]
    schedules: {job: target, schedule: $expression | $0 | $frequency}
  - call: Recurring.{every,cron}
    when: $message | $1
    schedules: {job: $message | $1, schedule: $0 | this.keywords().first()}

  # The connections that bundles open from their configuration.
  - phase: finish
    then:
      - each: {connection: databases()}
        let: {options: connection.options}
        at: connection.place
        connects: {address: options, name: connection.name, technology: driverOf(options)}
      - each: {setting: "sections('framework.cache')"}
        let: {store: "setting.name.match('^default_(redis|memcached)_provider$').1"}
        when: store
        at: setting.place
        connects: {address: setting.options, technology: lower(store)}
      - each: {client: "sections('snc_redis.clients')"}
        at: client.place
        connects: {address: client.options, name: client.name, technology: redis}

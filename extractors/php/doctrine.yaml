format: 1
id: doctrine-php@v3
libraries: [doctrine/orm, doctrine/doctrine-bundle, doctrine/persistence, laravel-doctrine/orm]
# Rust parses DQL, and follows mappings, inheritance and naming strategies across entities.
code: doctrine
types:
  Entity: [Doctrine\ORM\Mapping\Entity()]
  TableAttribute: [Doctrine\ORM\Mapping\Table()]
  InheritanceType: [Doctrine\ORM\Mapping\InheritanceType()]
  Association:
    - Doctrine\ORM\Mapping\ManyToMany()
    - Doctrine\ORM\Mapping\ManyToOne()
    - Doctrine\ORM\Mapping\OneToMany()
    - Doctrine\ORM\Mapping\OneToOne()
  JoinColumn: [Doctrine\ORM\Mapping\JoinColumn()]
  JoinTable: [Doctrine\ORM\Mapping\JoinTable()]
  Registry:
    - Doctrine\Persistence\ManagerRegistry()
    - Doctrine\Common\Persistence\ManagerRegistry()
    - Doctrine\Bundle\DoctrineBundle\Registry()
    - Symfony\Bridge\Doctrine\RegistryInterface()
    - Symfony\Bridge\Doctrine\ManagerRegistry()
    - symfony::Controller.getDoctrine()
  Manager:
    - Doctrine\ORM\EntityManagerInterface()
    - Doctrine\ORM\EntityManager()
    - Doctrine\ORM\EntityManager.create()
    - Doctrine\ORM\Decorator\EntityManagerDecorator()
    - Doctrine\Persistence\ObjectManager()
    - Doctrine\Common\Persistence\ObjectManager()
    - LaravelDoctrine\ORM\Facades\EntityManager
    - Registry.{getManager,getManagerForClass,getEntityManager,resetManager}()
    - Repository.getEntityManager()
    - Repository._em
    - Manager.{wrapInTransaction,transactional}().<0>
  Repository:
    - Doctrine\ORM\EntityRepository()
    - Doctrine\Bundle\DoctrineBundle\Repository\ServiceEntityRepository()
    - Doctrine\Persistence\ObjectRepository()
    - Doctrine\Common\Persistence\ObjectRepository()
    - Gedmo\Tree\Entity\Repository\NestedTreeRepository()
    - Gedmo\Sortable\Entity\Repository\SortableRepository()
  Configuration:
    - Doctrine\ORM\Configuration()
    - Doctrine\ORM\ORMSetup.*()
    - Doctrine\ORM\Tools\Setup.*()
    - Manager.getConfiguration()
  Overrides: [Doctrine\ORM\Mapping\AssociationOverrides()]
  Builder: [Doctrine\ORM\QueryBuilder()]
  Fixture:
    - Doctrine\Bundle\FixturesBundle\Fixture
    - Doctrine\Common\DataFixtures\AbstractFixture
    - Doctrine\Common\DataFixtures\FixtureInterface
  # An entity's mapping, and the event that hands it to a listener.
  Metadata: []
  Query: []
  # The read of a builder's root entity, which counts only if the builder is handed on without being run or changed.
  PendingRead: []
rules:
  - call: Manager.createNativeQuery
    sql: $0|$sql
  - decorator: Doctrine\ORM\Mapping\Column
    on: field
    at: target
    columns: {of: class, maps: target.get('name'), to: "($name | $0).isText().trim('`')"}
  - decorator: Association
    on: field
    unless: name.endsWith('ToMany') | $mappedBy
    at: target
    columns:
      of: class
      maps: target.get('name')
      to: target.decorators(JoinColumn).first().keywords().name | target.get('name').snake() + '_id'

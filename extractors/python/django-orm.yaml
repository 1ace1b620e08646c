format: 1
id: django-orm-py@v4
# Rust carries a lazy query with its model through relations, and replays the migrations.
code: django-orm
types:
  Models:
    - django.db.models
    - django.db.models.{base,manager,query,fields}
    - django.db.models.fields.related
    - django.contrib.gis.db.models
  Auth: [django.contrib.auth.models, django.contrib.auth.base_user]
  WithPermissions: ["Auth.{AbstractUser,PermissionsMixin}"]
  Model:
    - Models.Model
    - WithPermissions
    - Auth.AbstractBaseUser
    - model_utils.models.{TimeStampedModel,SoftDeletableModel,StatusModel,TimeFramedModel,UUIDModel}
    - django_extensions.db.models.{TimeStampedModel,ActivatorModel,TitleDescriptionModel,TitleSlugDescriptionModel}
    - mptt.models.MPTTModel
    - parler.models.TranslatableModel
    - polymorphic.models.PolymorphicModel
    - treebeard.*.{MP_Node,NS_Node,AL_Node}
    - taggit.models.{TagBase,ItemBase,TaggedItemBase,GenericTaggedItemBase,GenericUUIDTaggedItemBase}
  ToOne: ["Models.{ForeignKey,OneToOneField}()", "mptt.{models,fields}.TreeForeignKey()", modelcluster.fields.ParentalKey()]
  ToMany:
    - Models.ManyToManyField()
    - mptt.{models,fields}.TreeManyToManyField()
    - modelcluster.fields.ParentalManyToManyField()
    - sortedm2m.fields.SortedManyToManyField()
  ManagerClass: ["Models.{Manager,BaseManager,QuerySet}", "Auth.{BaseUserManager,UserManager}", ManagerClass.from_queryset()]
  Manager: [ManagerClass(), ManagerClass.as_manager(), "Manager.{get_queryset,db_manager}()"]
  Narrowed:
    - Query.{all,filter,exclude,annotate,alias,order_by,reverse,distinct,select_related,prefetch_related,extra}()
    - Query.{defer,only,using,select_for_update,union,intersection,difference,values,values_list,dates,datetimes}()
    - Query.{iterator,aiterator}()
  Query: [Manager, Narrowed]
  Options: []
  # The join table of a many-to-many field.
  Joining: []
  Connection: [django.db.connection, django.db.connections.*]
  Editor:
    - django.forms.ModelForm
    - django.forms.models.ModelForm
    - rest_framework.serializers.{ModelSerializer,HyperlinkedModelSerializer}
  GenericView:
    - django::Views.{ListView,DetailView,CreateView,UpdateView,DeleteView,SingleObjectMixin,MultipleObjectMixin}
    - rest_framework.{generics,viewsets}.*
rules:
  - call: Connection.cursor().{execute,executemany}
    sql: $0|$sql
  - call: Query.raw
    sql: $0|$raw_query
  - call: Model
    columns: {of: owner.class(), uses: this.keywords()}
  - subclass: Editor
    let: {meta: "class.field('Meta').isClass()"}
    each: {column: "class.field('Meta').isClass().field('fields').isList()"}
    # A field of its own may take its value from anywhere.
    unless: class.field(column)
    at: column
    columns: {of: "meta.field('model').isClass()", uses: column}
  - subclass: Model
    at: "class.field('Meta').isClass()"
    columns: {of: class, uses: "class.field('Meta').isClass().field('ordering')"}

format: 1
id: annotations-java@v1
# What the packs of frameworks that read annotations share. Rust tells an override from an overload.
code: annotations
types:
  # The resolver reads the arguments only of an annotation that some path names.
  Alias: [org.springframework.core.annotation.AliasFor()]
functions:
  # The class, and the program's classes and interfaces above it.
  supertypes(class): code
  # Its annotated methods, inherited ones too. Each has the `method` that runs, the `declarations` that this overrides,
  # and the `decorators` of them all, the nearest first.
  members(class): code
  declaredType(method): code
  # The class that a method is called on, which may inherit it.
  holder(method): code
  # The classes and interfaces of libraries above it.
  foreignTypes(class): code
  # The artifacts that the service and its modules require, and the packages that they import, one in each line.
  libraries(): code
  # For `decorators`, which then gives those of the class and of all above it.
  inherited(class): "{decorators: supertypes(class).map(it.decorators()).flat()}"

format: 1
id: beans-java@v1
libraries:
  - org.springframework.beans
  - org.springframework.context
  - org.springframework.stereotype
  - org.springframework:spring-context
  - org.springframework:spring-beans
  - jakarta.inject
  - javax.inject
  - jakarta.enterprise.context
  - jakarta.enterprise.inject
  - javax.enterprise.context
  - javax.enterprise.inject
  - io.micronaut.context
  - com.google.inject
# Rust chooses among the beans of a type, and makes each once.
code: beans
types:
  Inject: [javax.inject, jakarta.inject, com.google.inject]
  Scopes: [javax.enterprise.context, jakarta.enterprise.context]
  Factory:
    - org.springframework.context.annotation.Bean()
    - javax.enterprise.inject.Produces()
    - jakarta.enterprise.inject.Produces()
    - com.google.inject.Provides()
  Factories: [io.micronaut.context.annotation.Factory()]
  Component:
    - org.springframework.stereotype.{Component,Service,Repository,Controller}()
    - org.springframework.web.bind.annotation.{RestController,ControllerAdvice,RestControllerAdvice}()
    - org.springframework.context.annotation.Configuration()
    - org.springframework.boot.autoconfigure.{SpringBootApplication,AutoConfiguration}()
    - Inject.{Singleton,Named}()
    - Scopes.{ApplicationScoped,RequestScoped,SessionScoped,Dependent}()
    - javax.ws.rs.Path()
    - jakarta.ws.rs.Path()
    - io.micronaut.http.annotation.Controller()
    - io.micronaut.context.annotation.{Bean,Context,Prototype}()
    - Factories
    - settings::Group
  Qualifier:
    - org.springframework.beans.factory.annotation.Qualifier()
    - Inject.Named()
    - com.google.inject.name.Named()
    - javax.annotation.Resource()
    - jakarta.annotation.Resource()
  Injected: [Qualifier, org.springframework.beans.factory.annotation.Autowired(), Inject.Inject()]
  Primary: [org.springframework.context.annotation.Primary(), io.micronaut.context.annotation.Primary()]
  Setters: ["lombok.{Data,Setter}()"]
  Container:
    - org.springframework.context.{ApplicationContext,ConfigurableApplicationContext}()
    - org.springframework.beans.factory.BeanFactory()
    - org.springframework.boot.SpringApplication.run()
functions:
  named(name): code
  # What a factory method gives.
  made(method): code
  ofType(type): code
  configure(bean, method): method.decorators(settings::Group).map(settings::bind(bean, it.$prefix | it.$value))
rules:
  - decorator: Factory
    on: method
    run: made(target)
  - call: Container.getBean
    returns: named($0.isText()) | ofType($last) | $last.isClass().instance()

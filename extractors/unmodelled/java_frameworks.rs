//! Java's frameworks without a rule. A package's name does not tell its artifact, so an import alone shows one.

use cr_grounding::FactKind::{self, Calls, Endpoints};
use cr_project::{Project, Unit};
use cr_resolve::Site;

const PACKAGES: &[(&str, FactKind)] = &[
    ("akka.http.javadsl.server", Endpoints),
    ("com.amazonaws.services.lambda.runtime", Endpoints),
    ("com.jfinal.core", Endpoints),
    ("com.linecorp.armeria.server", Endpoints),
    ("com.opensymphony.xwork2", Endpoints),
    ("com.sun.net.httpserver", Endpoints),
    ("com.vaadin.flow.router", Endpoints),
    ("graphql.kickstart", Endpoints),
    ("io.helidon.webserver", Endpoints),
    ("io.javalin", Endpoints),
    ("io.jooby", Endpoints),
    ("io.quarkus.hibernate.orm.rest.data", Endpoints),
    ("io.quarkus.vertx.web.Route", Endpoints),
    ("io.undertow.server.RoutingHandler", Endpoints),
    ("io.vertx.ext.web.Router", Endpoints),
    ("jakarta.jws", Endpoints),
    ("javax.jws", Endpoints),
    ("org.apache.camel.builder", Endpoints),
    ("org.apache.struts2", Endpoints),
    ("org.eclipse.microprofile.graphql", Endpoints),
    ("org.noear.solon", Endpoints),
    ("org.restlet", Endpoints),
    ("org.springframework.ws.server", Endpoints),
    ("play.mvc", Endpoints),
    ("ratpack", Endpoints),
    ("spark.Spark", Endpoints),
    ("cn.hutool.http.HttpRequest", Calls),
    ("cn.hutool.http.HttpUtil", Calls),
    ("com.alibaba.dubbo.config", Calls),
    ("com.google.api.client.http.HttpRequestFactory", Calls),
    ("com.linecorp.armeria.client", Calls),
    ("com.mashape.unirest", Calls),
    ("com.sun.jersey.api.client", Calls),
    ("io.vertx.ext.web.client", Calls),
    ("io.vertx.mutiny.ext.web.client", Calls),
    ("kong.unirest", Calls),
    ("org.apache.commons.httpclient.methods", Calls),
    ("org.apache.dubbo.config", Calls),
    ("org.apache.thrift.transport", Calls),
    ("org.asynchttpclient", Calls),
    ("org.eclipse.jetty.client", Calls),
    ("org.springframework.ws.client", Calls),
];
/// It serves each repository, with no code.
const DATA_REST: &str = "org.springframework.boot:spring-boot-starter-data-rest";

/// Each with a place that shows it, and what it could hide.
pub fn used_by(project: &Project, unit: &Unit) -> Vec<(&'static str, Site, FactKind)> {
    let required = unit.requires.iter().find(|(name, _)| name == DATA_REST);
    let mut used = Vec::from_iter(required.map(|&(_, file)| (DATA_REST, Site { file, line: 1 }, Endpoints)));
    for &file in unit.files.iter().filter(|it| project.path(**it).ends_with(".java")) {
        for import in project.summary(file).iter().flat_map(|it| &it.dependencies) {
            let holds = |package| import.strip_prefix(package).is_some_and(|it| it.is_empty() || it.starts_with('.'));
            let new = PACKAGES.iter().find(|(package, _)| holds(*package) && used.iter().all(|it| it.0 != *package));
            used.extend(new.map(|&(package, hides)| (package, Site { file, line: 1 }, hides)));
        }
    }
    used
}

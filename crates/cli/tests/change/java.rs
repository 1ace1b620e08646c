//! The gate on a Spring service that a page calls through a gateway.

use crate::workspace::Workspace;

const FISH: &str = "pond/api/src/main/java/Pond.java";

fn pond() -> Workspace {
    let workspace = Workspace::new(
        r#"
        --- pond/compose.yaml
        services: {fish: {build: ./api}, gate: {build: ./gate}, web: {build: ./web}}
        --- pond/api/pom.xml
        <project><artifactId>api</artifactId></project>
        --- pond/api/src/main/resources/application.yml
        spring.application.name: fish
        --- pond/api/src/main/java/Pond.java
        import com.fasterxml.jackson.annotation.*;
        import jakarta.validation.Valid;
        import jakarta.validation.constraints.NotNull;
        import java.util.List;
        import org.springframework.http.ResponseEntity;
        import org.springframework.web.bind.annotation.*;
        record Meal(int grams, String kind) {}
        record Reply<T>(T data) {}
        class Keeper {
            public String name;
            private String phone;
            public String getPhone() { return phone; }
        }
        @lombok.Data
        class Fish {
            @JsonProperty("nick_name") private String name;
            private int weight;
            private Keeper keeper;
        }
        @RestController
        class Pond {
            @GetMapping("/fish") public ResponseEntity<Reply<List<Fish>>> all() { return null; }
            @PostMapping("/meals") public void feed(@Valid @RequestBody Meal meal) {}
        }
        --- pond/gate/pom.xml
        <project><artifactId>gate</artifactId></project>
        --- pond/gate/src/main/java/Gate.java
        class Gate {}
        --- pond/gate/src/main/resources/application.yml
        spring.cloud.gateway.routes: [{uri: "lb://fish", predicates: [Path=/api/**], filters: [StripPrefix=1]}]
        --- pond/web/package.json
        {"name": "web", "dependencies": {"axios": "1"}}
        --- pond/web/page.ts
        import axios from "axios";
        export async function show() {
          const { data } = await axios.get("http://gate/api/fish");
          console.log(data.data[0].nick_name);
          console.log(data.data[0].keeper.phone);
        }
        export const feed = () => axios.post("http://gate/api/meals", { grams: 3 });
        "#,
    );
    workspace.commit("pond");
    workspace.analyse("pond");
    workspace
}

#[test]
fn a_caller_depends_on_the_gateway_and_that_on_the_service() {
    assert_eq!(pond().links(), ["gate -> fish (http): high", "web -> gate (http): high"]);
}

#[test]
fn a_gateway_leaves_nothing_to_review() {
    assert_eq!(pond().concerns(), Vec::<serde_json::Value>::new());
}

#[test]
fn a_framework_without_a_rule_is_named_and_an_ordinary_library_is_not() {
    let workspace = Workspace::analysed(
        r#"
        --- pom.xml
        <project><artifactId>shop</artifactId></project>
        --- src/main/java/Shop.java
        import io.javalin.Javalin;
        import org.apache.commons.lang3.StringUtils;
        class Shop { void run(Javalin app) { app.start(StringUtils.strip("/a")); } }
        "#,
    );
    let coverage = workspace.run(&["coverage"]);
    assert!(coverage.contains("io.javalin is used and has no rule") && !coverage.contains("commons"), "{coverage}");
}

#[test]
fn a_field_goes_by_its_name_in_json() {
    assert_eq!(pond().broken_by(FISH, "\"nick_name\"", "\"nick\""), ["web/page.ts:4"]);
    assert_eq!(pond().broken_by(FISH, "String name;", "String title;"), [""; 0]);
    assert_eq!(pond().broken_by(FISH, "private int weight;", ""), [""; 0]);
}

#[test]
fn a_field_that_is_ignored_or_has_no_getter_is_gone() {
    assert_eq!(pond().broken_by(FISH, "private Keeper", "@JsonIgnore private Keeper"), ["web/page.ts:5"]);
    assert_eq!(pond().broken_by(FISH, "getPhone", "phone"), ["web/page.ts:5"]);
}

#[test]
fn a_constraint_makes_a_field_required() {
    assert_eq!(pond().broken_by(FISH, "String kind", "@NotNull String kind"), ["web/page.ts:7"]);
}

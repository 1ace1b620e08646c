//! The gate on the programs of one Go module, of which a page calls one.

use crate::workspace::{Workspace, items, text};

const POND: &str = "pond/cmd/api/main.go";

fn pond() -> Workspace {
    let workspace = Workspace::new(
        r#"
        --- pond/compose.yaml
        services:
          fish: {build: {context: ., dockerfile: docker/Dockerfile, args: {PROGRAM: api}}}
          keeper: {build: {context: ., dockerfile: docker/Dockerfile}, environment: [FISH_URL=http://fish]}
          web: {build: ./web}
        --- pond/docker/Dockerfile
        FROM golang
        ARG PROGRAM=feeder
        WORKDIR /src
        RUN CGO_ENABLED=0 go build -o /bin/app ./cmd/${PROGRAM}
        --- pond/go.mod
        module pond
        --- pond/cmd/feeder/main.go
        package main
        import ("net/http"; "os")
        func main() { http.Get(os.Getenv("FISH_URL") + "/health") }
        --- pond/cmd/api/main.go
        package main
        import "github.com/gin-gonic/gin"
        type Fish struct {
            Name string `json:"nick_name"`
            Weight int `json:"weight"`
        }
        type Meal struct {
            Grams int `json:"grams"`
            Kind string `json:"kind"`
        }
        func signedIn(c *gin.Context) {
            if c.GetHeader("Authorization") == "" { c.AbortWithStatus(401) }
        }
        func main() {
            r := gin.Default()
            r.GET("/health", func(c *gin.Context) {})
            r.GET("/fish", func(c *gin.Context) { c.JSON(200, gin.H{"data": []Fish{{}}}) })
            r.POST("/meals", signedIn, func(c *gin.Context) {
                var meal Meal
                c.ShouldBindJSON(&meal)
            })
            r.Run()
        }
        --- pond/web/package.json
        {"name": "web", "dependencies": {"axios": "1"}}
        --- pond/web/page.ts
        import axios from "axios";
        export async function show() {
          const { data } = await axios.get("http://fish/fish");
          console.log(data.data[0].nick_name);
        }
        export const feed = () => axios.post("http://fish/meals", { grams: 3 });
        "#,
    );
    workspace.commit("pond");
    workspace.analyse("pond");
    workspace
}

impl Workspace {
    /// The lines that an edit in the repository `pond` breaks.
    pub fn broken_by(&self, file: &str, old: &str, new: &str) -> Vec<String> {
        self.replace(file, old, new);
        let output = self.try_run(&["impact", "--base", "main", "--path", "pond", "--format", "json", "--depth", "1"]);
        let report: serde_json::Value = serde_json::from_str(&output.out).expect(&output.err);
        let dependents = items(&report["losses"]).flat_map(|it| items(&it["dependents"]));
        let places =
            dependents.filter(|it| text(&it["effect"]) == "breaks").filter_map(|it| items(&it["places"]).last());
        places.map(|it| format!("{}:{}", text(&it["file"]), it["line"])).collect()
    }
}

#[test]
fn a_container_runs_the_program_that_its_image_is_built_from() {
    assert_eq!(pond().links(), ["feeder -> api (http): high", "web -> api (http): high"]);
}

#[test]
fn a_field_goes_by_its_tag() {
    assert_eq!(pond().broken_by(POND, "nick_name", "nick"), ["web/page.ts:4"]);
    assert_eq!(pond().broken_by(POND, "Name string", "Title string"), [""; 0]);
    assert_eq!(pond().broken_by(POND, "\"weight\"", "\"-\""), [""; 0]);
}

#[test]
fn a_binding_makes_a_field_required() {
    assert_eq!(pond().broken_by(POND, "\"kind\"", "\"kind\" binding:\"required\""), ["web/page.ts:6"]);
}

#[test]
fn a_guard_that_no_longer_aborts_is_gone() {
    let workspace = pond();
    workspace.replace(POND, "c.AbortWithStatus(401)", "c.Status(401)");
    assert!(
        workspace
            .try_run(&["impact", "--base", "main", "--path", "pond", "--format", "json"])
            .out
            .contains("auth-removed")
    );
}

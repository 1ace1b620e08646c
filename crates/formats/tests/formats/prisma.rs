use cr_formats::prisma::{Url, read};

const MODELS: &str = r#"
// model Ghost {
model Tag { posts Post[] }
model Post {
  title   String? @map("post_title") @default("// }")
  tags    Tag[]
  likers  User[]  @relation("Likes")
  author  User    @relation(
    fields: [authorId], references: [id], map: "fk")
  @@map(name: "posts")
  @@schema("blog")
}
model User {
  posts     Post[]
  liked     Post[] @relation(name: "Likes")
  follows   User[] @relation("Follows")
  followers User[] @relation("Follows")
}
view Summary { id Int }
"#;

#[test]
fn models_and_join_tables() {
    let schema = read(MODELS);
    let post = schema.model("Post").unwrap();
    assert_eq!((post.table(), post.schema.as_deref(), post.line), ("posts", Some("blog"), 4));
    assert_eq!((post.fields[0].map.as_deref(), post.fields[0].optional), (Some("post_title"), true));
    assert_eq!((post.fields[3].has_fields, post.fields[3].relation.as_deref()), (true, None));
    assert_eq!((schema.models.len(), schema.views.len()), (3, 1));
    let names: Vec<_> = schema.join_tables().into_iter().map(|table| table.name).collect();
    assert_eq!(names, ["_PostToTag", "_Likes", "_Follows"]);
}

#[test]
fn mongodb_has_no_join_tables() {
    let mut schema = read(MODELS);
    schema.merge(read("datasource db {\n provider = \"mongodb\"\n url = env(\"DB\")\n}"));
    assert_eq!(schema.url, Some(Url::Env("DB".into())));
    assert!(schema.join_tables().is_empty());
}

use cr_formats::sql::{self, Effect, HOLE};

/// The effects of a script, with `§` for a hole. Within a statement they are sorted.
fn effects(text: &str) -> String {
    let script = sql::read(&text.replace('§', HOLE));
    let columns =
        |list: &[sql::Column]| list.iter().map(|it| format!("{} {}", it.name, it.kind)).collect::<Vec<_>>().join("; ");
    let show = |effect: &Effect| {
        let name = effect.table().schema.iter().map(|it| format!("{it}.")).collect::<String>() + &effect.table().name;
        match effect {
            Effect::Read(_) => format!("r:{name}"),
            Effect::Write(_) => format!("w:{name}"),
            Effect::Drop(_) => format!("drop:{name}"),
            Effect::CreateView(_) => format!("view:{name}"),
            Effect::Create { columns: list, .. } => format!("create:{name}({})", columns(list)),
            Effect::Rename { to, .. } => format!("rename:{name}>{}", to.name),
            Effect::Alter { added, dropped, renamed, .. } => {
                format!("alter:{name}({}){dropped:?}{renamed:?}", columns(added))
            }
        }
    };
    let mut shown = Vec::new();
    for statement in &script.statements {
        let start = shown.len();
        shown.extend(statement.effects.iter().map(show));
        shown[start..].sort();
    }
    shown.extend(script.unparsed.iter().map(|line| format!("unparsed:{line}")));
    shown.join(" ").replace(HOLE, "§").replace('"', "")
}

fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> =
        cases.iter().map(|(text, want)| (text, effects(text), want)).filter(|(_, got, want)| got != **want).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const QUERIES: &[(&str, &str)] = &[
    (
        "SELECT * FROM a x, s.b AS y LEFT JOIN `c` ON c.id = x.id WHERE x.k IN (SELECT k FROM \"D\")",
        "r:D r:a r:c r:s.b",
    ),
    ("select ?, $1, :a, @a, %s, %(a)s, {a:UInt8}, {{a::uuid}}, x::int from a where b in %s", "r:a"),
    ("WITH RECURSIVE t (n) AS (SELECT 1 FROM a UNION ALL SELECT n FROM t) SELECT * FROM t", "r:a"),
    ("WITH a AS (SELECT * FROM a), b AS (SELECT * FROM a) SELECT * FROM b", "r:a"),
    ("WITH gone AS (DELETE FROM a RETURNING *) INSERT INTO b SELECT * FROM gone", "w:a w:b"),
    ("SELECT extract(year FROM d), replace(x, 'FROM z', '') FROM a WHERE x IS DISTINCT FROM y FOR UPDATE OF a", "r:a"),
    ("SELECT * FROM generate_series(1, 3) g, unnest(x) u, LATERAL (SELECT 1 FROM a) l ORDER BY g, u", "r:a"),
    ("SELECT * FROM (a JOIN b USING (id)) JOIN ONLY c ON true", "r:a r:b r:c"),
    ("SELECT * FROM information_schema.tables, pg_class, sqlite_master, dual", ""),
    ("SELECT x FROM a ARRAY JOIN tags AS tag", "r:a"),
    ("SELECT TOP 1 * FROM [dbo].[Order Lines] WITH (NOLOCK)", "r:dbo.Order Lines"),
    ("INSERT INTO a (x) SELECT x FROM b ON DUPLICATE KEY UPDATE x = 1, y = 2", "r:b w:a"),
    ("INSERT OR REPLACE INTO a VALUES (1) ON CONFLICT (x) DO UPDATE SET x = 1, y = 2", "w:a"),
    ("INSERT INTO a SELECT * FROM a", "r:a w:a"),
    ("REPLACE INTO a SET x = ?", "w:a"),
    ("UPDATE a SET x = c.x FROM b c WHERE c.id = a.id", "r:b w:a"),
    ("UPDATE x SET n = 1 FROM a x JOIN b ON 1 = 1", "r:b w:a"),
    ("UPDATE IGNORE a x JOIN b y ON x.id = y.id SET y.n = 1", "r:a w:b"),
    ("UPDATE a, b SET a.n = b.n", "r:b w:a"),
    ("DELETE y FROM a x JOIN b y ON x.id = y.id", "r:a w:b"),
    ("DELETE FROM a x USING b WHERE b.id = x.id", "r:b w:a"),
    ("MERGE INTO a t USING b s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1", "r:b w:a"),
];

#[test]
fn queries_read_and_write() {
    check(QUERIES);
}

#[test]
fn a_query_that_the_parser_refuses_gives_the_same_tables() {
    let broken: Vec<_> = QUERIES.iter().map(|(text, want)| (format!("{text} § § §"), *want)).collect();
    check(&broken.iter().map(|(text, want)| (text.as_str(), *want)).collect::<Vec<_>>());
}

#[test]
fn holes() {
    check(&[
        ("SELECT § FROM log_§ JOIN ?? ON 1 JOIN `§users` ON 1", "r:§ r:§users r:log_§"),
        ("SELECT * FROM events_%s", "r:events_§"),
        ("SELECT * FROM a § JOIN b ON 1 § ORDER BY x, y", "r:a r:b"),
        ("WITH x AS (SELECT 1 FROM a) §, y AS (SELECT 1) SELECT * FROM x, y", "r:a"),
        ("UPDATE a §", "w:a"),
        ("§ FROM a", "unparsed:1"),
        ("Update your profile now", "unparsed:1"),
    ]);
}

#[test]
fn schema_changes() {
    check(&[
        (
            "CREATE TABLE IF NOT EXISTS a (id INT UNSIGNED NOT NULL, key varchar(9), n NUMERIC(5, 2), KEY k (id), PRIMARY KEY (id)) ENGINE=x",
            "create:a(id int unsigned; key varchar(9); n numeric(5,2))",
        ),
        ("ALTER TABLE a_id_seq OWNER TO me", ""),
        ("CREATE TABLE a AS SELECT * FROM b", "create:a() r:b"),
        (
            "ALTER TABLE a ADD COLUMN x text, ADD CONSTRAINT c UNIQUE (x), DROP y, DROP INDEX i, RENAME p TO q",
            "alter:a(x text)[y][(p, q)]",
        ),
        ("ALTER TABLE a RENAME TO b; RENAME TABLE b TO c, d TO e", "rename:a>b rename:b>c rename:d>e"),
        ("DROP TABLE IF EXISTS a, b CASCADE; DROP INDEX i; TRUNCATE TABLE c, d", "drop:a drop:b w:c w:d"),
        ("CREATE TEMP TABLE t AS SELECT * FROM a; INSERT INTO b SELECT * FROM t; DROP TABLE t", "r:a w:b"),
        ("CREATE OR REPLACE VIEW v AS SELECT 1; SELECT * FROM v", "view:v"),
        ("CREATE TABLE p1 PARTITION OF p DEFAULT; CREATE TABLE p2 (); ALTER TABLE p ATTACH PARTITION p2 DEFAULT", ""),
    ]);
}

#[test]
fn scripts() {
    check(&[
        ("\\restrict x\nnonsense here;\nDROP TABLE a", "drop:a unparsed:2"),
        ("COPY a (x) FROM stdin;\nit's; DROP TABLE z;\n\\.\nCOPY b TO stdout", "w:a r:b"),
        ("CREATE FUNCTION f() RETURNS void AS $x$ BEGIN CREATE TABLE z (); END $x$; DROP TABLE a", "drop:a"),
        ("CREATE TRIGGER t AFTER INSERT ON z BEGIN DELETE FROM y; DELETE FROM x; END; DROP TABLE a", "drop:a"),
        ("DELIMITER $$\nCREATE PROCEDURE p() BEGIN DROP TABLE z; END$$\nDELIMITER ;\nDROP TABLE a;", "drop:a"),
        ("DO $$ BEGIN IF true THEN CREATE TABLE a (); END IF; EXECUTE 'DROP TABLE b'; END $$", "create:a() drop:b"),
        (
            "INSERT INTO a VALUES ('it\\'s; x'); INSERT INTO b VALUES ('\\'); DROP TABLE c\nGO\nDROP TABLE d",
            "w:a w:b drop:c drop:d",
        ),
    ]);
}

#[test]
fn a_cut_off_statement_never_panics() {
    for (text, _) in QUERIES {
        for end in 0..text.len() {
            assert!(sql::read(&format!("{}é", &text[..end])).statements.len() <= 1);
        }
    }
    assert_eq!(sql::read(&format!("SELECT {}", "(".repeat(10_000))).unparsed, [1]);
}

#[test]
fn migrations_go_forward_in_order() {
    for path in ["m/1.down.sql", "m/001.undo.x.sql", "m/U2__x.sql", "m/1/down.sql", "revert/a.sql"] {
        assert_eq!(sql::forward_part(path, "x"), None, "{path}");
    }
    assert_eq!(sql::forward_part("4_revert_prices.sql", "a\n-- +goose Down\nb"), Some("a\n"));
    let mut names = ["V10__a", "V1.1__a", "V2__a", "V1__z"];
    names.sort_by(|a, b| sql::natural_order(a, b));
    assert_eq!(names, ["V1__z", "V1.1__a", "V2__a", "V10__a"]);
}

#[test]
fn a_statement_that_is_long_by_its_values_is_read_and_any_other_refused() {
    let tables = |script: &sql::Script| -> Vec<String> {
        script.statements.iter().flat_map(|it| &it.effects).map(|it| it.table().name.clone()).collect()
    };
    let rows = sql::read(&format!("INSERT INTO a VALUES {} ((SELECT 1 FROM b), 2)", "(1, now()), ".repeat(60_000)));
    assert_eq!((tables(&rows), rows.too_long.len()), (vec!["a".to_owned(), "b".to_owned()], 0));
    let list = sql::read(&format!("DELETE FROM a WHERE id IN ({}1)", "'x', ".repeat(150_000)));
    assert_eq!(tables(&list), ["a"]);
    let sum = sql::read(&format!("SELECT {}1 FROM a;\nDROP TABLE b", "x + ".repeat(150_000)));
    assert_eq!((tables(&sum), sum.too_long), (vec!["b".to_owned()], vec![1]));
}

#[test]
fn a_script_sets_its_search_path_and_renames_by_procedure() {
    let script = sql::read(
        "SET search_path = shed, pg_catalog; DROP TABLE a; SET search_path = public; EXEC sp_rename 'b', 'c'",
    );
    let effects: Vec<_> = script.statements.iter().flat_map(|it| &it.effects).collect();
    assert_eq!(effects[0].table().schema.as_deref(), Some("shed"));
    assert!(matches!(effects[1], Effect::Rename { from, to } if from.schema.is_none() && to.name == "c"));
}

#[test]
fn a_column_belongs_to_its_alias_or_to_the_tables_of_its_own_select() {
    let columns =
        |text| Vec::from_iter(cr_formats::sql::read(text).columns.iter().map(|it| format!("{}.{}", it.0.name, it.1)));
    assert_eq!(
        columns("SELECT lower(glaze) AS finish FROM pots p WHERE p.id IN (SELECT pot FROM seeds WHERE kind = 'bean')"),
        ["seeds.kind", "seeds.pot", "pots.glaze", "pots.id"]
    );
    assert_eq!(columns("INSERT INTO pots (glaze) VALUES (:finish)"), ["pots.glaze"]);
    assert_eq!(columns("SELECT s.*, count(*) FROM pots, seeds s"), ["seeds.*"]);
}

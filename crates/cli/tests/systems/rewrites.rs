//! Seeded property tests: how a program is written never changes its facts, and neither does the way there.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::cache::assert_as_cold;
use crate::workspace::Workspace;

/// In a template, `LIB` is an import's alias, `VAR` a local, `~` a place for space or a comment, and `<<x>>` a string.
struct Language {
    file: &'static str,
    template: &'static str,
    constants: (&'static str, &'static str, &'static str, &'static str),
    spaces: [&'static str; 4],
}

const LANGUAGES: [Language; 3] = [
    Language {
        file: "main.ts",
        template: "import LIB from 'express';\nimport { Pool } from 'pg';\nimport * as names from './names';\n\
            const VAR = LIB.Router(~);\nVAR.get(~<</seeds/:id>>,~() => new Pool().query(~<<SELECT * FROM seeds>>));\n\
            LIB().use(~<</v1>>,~VAR);\n",
        constants: ("names.ts", "", "export const NAME = 'TEXT';\n", "names.NAME"),
        spaces: ["", "\n\t", " /* app.get('/no', f) */ ", " // db.query('SELECT * FROM no')\r\n"],
    },
    Language {
        file: "index.php",
        template: "<?php\nuse Slim\\Factory\\AppFactory as LIB;\n$VAR = LIB::create(~);\n\
            $VAR->group(~<</v1>>,~function ($group) {\n\
            $group->get(~<</seeds/{id}>>,~fn () => (new PDO(''))->query(~<<SELECT * FROM seeds>>));\n});\n",
        constants: ("names.php", "<?php\n", "const NAME = 'TEXT';\n", "NAME"),
        spaces: ["", "\n\t", " /* $app->get('/no', $f); */ ", " # FROM no\r\n"],
    },
    Language {
        file: "main.py",
        template: "import fastapi as LIB\nimport sqlite3, names\nVAR = LIB.APIRouter(~)\n@VAR.get(~<</seeds/{id}>>~)\n\
            def show(): sqlite3.connect('').execute(~<<SELECT * FROM seeds>>)\n\
            LIB.FastAPI().include_router(~VAR,~prefix=<</v1>>)\n",
        constants: ("names.py", "", "NAME = 'TEXT'\n", "names.NAME"),
        spaces: ["", "\n\t", "  ", " # @app.get('/no')\r\n"],
    },
];

#[derive(Clone, Debug)]
struct Style {
    alias: String,
    local: String,
    choices: Vec<usize>,
}

fn style() -> impl Strategy<Value = Style> {
    ("Lib[a-z]{1,5}", "v_[a-z]{1,5}", prop::collection::vec(0..4_usize, 16)).prop_map(|(alias, local, choices)| Style {
        alias,
        local,
        choices,
    })
}

fn write(workspace: &Workspace, language: &Language, style: &Style, table: &str) {
    let (constants_file, head, definition, reference) = language.constants;
    let (mut choices, mut constants, mut code) = (style.choices.iter().cycle(), head.to_owned(), String::new());
    let template = language.template.replace("LIB", &style.alias).replace("VAR", &style.local).replace("seeds", table);
    for (number, piece) in template.split("<<").flat_map(|it| it.splitn(2, ">>")).enumerate() {
        if number % 2 == 0 {
            let mut parts = piece.split('~');
            code += parts.next().unwrap();
            parts.for_each(|part| code.extend([language.spaces[*choices.next().unwrap()], part]));
        } else if *choices.next().unwrap() < 2 {
            let name = format!("TEXT_{number}");
            constants += &definition.replace("TEXT", piece).replace("NAME", &name);
            code += &reference.replace("NAME", &name);
        } else {
            code += &format!("'{piece}'");
        }
    }
    workspace.write(&format!("app/{}", language.file), code);
    workspace.write(&format!("app/{constants_file}"), constants);
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn layout_comments_names_and_constants_change_no_fact(style in style()) {
        let workspace = Workspace::new("");
        for (language, table) in LANGUAGES.iter().zip(["beans", "peas", "seeds"]) {
            write(&workspace, language, &style, table);
        }
        workspace.analyse("app");
        let endpoints = ["beans", "peas", "seeds"].map(|name| format!("GET /v1/{name}/{{id}}: exact"));
        prop_assert_eq!(workspace.nodes("APIEndpoint"), endpoints);
        prop_assert_eq!(workspace.nodes("DataContainer"), ["beans: exact", "peas: exact", "seeds: exact"]);
        prop_assert_eq!(workspace.edges("READS").len(), 3);
    }

    #[test]
    fn any_sequence_of_edits_gives_the_cold_graph(edits in prop::collection::vec((0..3_usize, 0..4_usize, style()), 1..5)) {
        let workspace = Workspace::new("--- app/README");
        for (language, change, style) in edits {
            let language = &LANGUAGES[language];
            match change {
                0 => drop(std::fs::remove_file(workspace.path(&format!("app/{}", language.constants.0)))),
                _ => write(&workspace, language, &style, ["beans", "peas", "seeds"][change - 1]),
            }
            workspace.analyse("app");
        }
        assert_as_cold(&workspace);
    }
}

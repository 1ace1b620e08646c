use cr_syntax::{Grammar, Refusal, summarize};

use crate::check;

#[test]
fn an_error_in_typescript_costs_only_its_part() {
    check(
        Grammar::TypeScript,
        &[
            ("function f() {\n  g(1,\n}\napp.get('/a', h)", "fn f() {g(1)@2}; app.get('/a', h)@4 broken[2]"),
            (
                "class A {\n  f() {\n    if (a) {\n  }\n  @Get() g() {}\n}",
                "Concrete A {fn f@2() {if a {}}; @Get()@5 fn g@5() {}} broken[3]",
            ),
            ("app.get('/a' + , h)\nb()", "app.get(?()); b()@2 broken[1]"),
            ("﻿a(`b\r\n`)", "a('b⏎')"),
        ],
    );
}

/// The names that a text calls, and its broken lines.
#[track_caller]
fn keeps(source: &str, called: &[&str], broken: &[u32]) {
    let summary = summarize(Grammar::Tsx, source).unwrap();
    let found: Vec<_> = summary.called.iter().map(|name| name.as_str()).collect();
    assert_eq!((&found[..], &summary.broken[..]), (called, broken), "{source}");
}

#[test]
fn common_damage_costs_only_its_line() {
    keeps("a();\nb('x, () => {\n  c();\n});\nd();", &["a", "c", "d"], &[2, 4]);
    keeps("a({\n  b: c()\n  d: e(),\n});", &["c", "e", "a"], &[2]);
    keeps("x = {\n  a: z\n    .b('c'\n    .d(),\n  e: f(),\n};", &["b", "d", "f"], &[3]);
    keeps("a();\nb(() => {\n  c();\n  d(e.", &["a", "c", "d", "b"], &[2, 4]);
    keeps("a({\n<<<<<<< HEAD\n  b: c(),\n=======\n  b: d(),\n>>>>>>> e\n});", &["c", "d", "a"], &[2, 4, 6]);
    keeps("<<<<<<< HEAD\na(() => {\n=======\nb(() => {\n>>>>>>> e\n  c();\n});", &["c", "a"], &[1, 3, 5]);
    keeps("x = (\n  <p>\n    <b>{a()}\n  </p>\n);\nc();", &["a", "c"], &[4]);
    keeps("a()\n\nconst b = (c) d/=> (\n  <E f={g()} />\n)\n\nh()", &["a", "g", "h"], &[3]);
    keeps("x = (\n  <A>\n    {a() ? (\n      <p>\n        {b()}\n        <i cl", &["a", "b"], &[6]);
    keeps("class A {\n    return 1;\n  }\n  b() { c() }\n}\nd();", &["c", "d"], &[2, 3]);
}

#[test]
fn what_would_end_the_parse_in_silence_is_a_broken_line() {
    for sign in ["¬", "\u{fffd}", "/* open", "'open", "`open", "\\", "#"] {
        keeps(&format!("a();\n{sign}\nb();"), &["a", "b"], &[2]);
    }
}

#[test]
fn a_text_beside_an_error_is_not_trusted() {
    check(
        Grammar::TypeScript,
        &[("const a = '/a' + ;", "let a = ?() broken[1]"), ("f('/a' '/b')", "f(?(), ?()) broken[1]")],
    );
}

#[test]
fn flow_costs_only_its_annotations() {
    let source = "// @flow\ntype P = {| +a: ?string |};\nclass K extends L<*> {\n  +x: T;\n  m<T: O>(a: T) {\n    \
                  return f((a: any), (g(): B));\n  }\n}\nh();";
    keeps(source, &["g", "f", "h"], &[2, 3, 4, 5, 6]);
}

#[test]
fn an_error_in_php_costs_only_its_part() {
    check(
        Grammar::Php,
        &[
            ("\nfunction f() {\n  g([1;\n}\nR::get('/a');", r"fn f@2() {\g([1])@3}; \R.get('/a')@5 broken[3]"),
            (
                "\nclass A {\n  function f() {\n    if ($a) {\n  }\n  function g() {}\n}",
                "Concrete A {fn f@3() {if a {}}; fn g@6() {}} broken[4]",
            ),
        ],
    );
}

#[test]
fn an_error_in_python_costs_only_its_part() {
    check(
        Grammar::Python,
        &[
            (
                "def f():\n    g(1, [\n\n@app.get('/a')\ndef h(): pass",
                "fn f() {g(1, [])@2}; @app.get('/a')@4 fn h@5() {} broken[2]",
            ),
            ("def f():\n    a = = 1\ndef h(): pass", "fn f() {a = _ = ?()}; fn h@3() {} broken[2]"),
        ],
    );
}

const GRAMMARS: [Grammar; 4] = [Grammar::TypeScript, Grammar::Tsx, Grammar::Php, Grammar::Python];

/// The broken lines of a source, or its refusal, on the stack that callers must give.
pub fn outcome(grammar: Grammar, source: String) -> Result<Vec<u32>, Refusal> {
    let source = if grammar == Grammar::Php { format!("<?php {source};") } else { source };
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || summarize(grammar, &source).map(|it| it.broken)).unwrap().join().unwrap()
}

#[test]
fn deep_nesting_is_refused() {
    for grammar in GRAMMARS {
        for (open, close, count) in
            [("[", "]", 100_000), ("(", "", 100_000), ("[", "]", 2_000), ("f(", ")", 2_000), ("", "()", 9_000)]
        {
            let source = format!("{}a{}", open.repeat(count), close.repeat(count));
            assert_eq!(outcome(grammar, source), Err(Refusal::TooDeep), "{grammar:?} {open}{close}");
        }
    }
    for (grammar, open, close) in [
        (Grammar::TypeScript, "f(() => {", "})"),
        (Grammar::TypeScript, "class A { a() {", "} }"),
        (Grammar::TypeScript, "a[", "] += 1"),
        (Grammar::TypeScript, "switch (a) { case 1: ", "}"),
        (Grammar::TypeScript, "try {} catch {", "}"),
        (Grammar::TypeScript, "for (a of b) ", ""),
        (Grammar::TypeScript, "export namespace a {", "}"),
        (Grammar::TypeScript, "a ? b : ", ""),
        (Grammar::TypeScript, "`${", "}`"),
        (Grammar::Tsx, "<a>", "</a>"),
        (Grammar::Tsx, "<A b={", "}/>"),
        (Grammar::Php, "if ($a) {", ";}"),
        (Grammar::Php, "$a->b(function () {", ";})"),
        (Grammar::Python, "lambda: ", ""),
    ] {
        let source = format!("{}a{}", open.repeat(1_500), close.repeat(1_500));
        assert_eq!(outcome(grammar, source), Err(Refusal::TooDeep), "{open}");
    }
}

#[test]
fn no_nesting_overflows_the_stack() {
    let unbracketed =
        ["!", "new ", "a=", "a=>", "a?b:", "a**", "a:", "do ", "if(a);else ", "class extends ", "<a>", "<a b="];
    // The closers in these strings hide the depth from a count of brackets.
    let hidden = ["(')',", "[']',", "{a:'}',b:", "class{'}';a="];
    let types = ["keyof ", "()=>", "[']',", "{'}';a:", "infer a extends ", "A<"];
    let links = unbracketed.into_iter().chain(hidden).map(|it| ("x;", it)).chain(types.map(|it| ("let a:", it)));
    for (head, link) in links.chain([("a", ".b"), ("a", "!"), ("namespace a", ".b"), ("let a:b", "[]")]) {
        let outcome = outcome(Grammar::Tsx, format!("{head}{}", link.repeat(20_000)));
        assert!(!outcome.is_ok_and(|broken| broken.is_empty()), "{link}");
    }
}

#[test]
fn long_chains_are_read() {
    for (grammar, head, link, count, tail) in [
        (Grammar::TypeScript, "a", ".b()", 500, ""),
        (Grammar::Php, "$a", "->b()", 500, ""),
        (Grammar::Python, "a", ".b()", 500, ""),
        (Grammar::TypeScript, "x = a", " + 'b'", 2_000, ""),
        (Grammar::Php, "$x = $a", " . 'b'", 2_000, ""),
        (Grammar::Python, "x = a", " + 'b'", 2_000, ""),
        (Grammar::TypeScript, "type A = 'a'", " | 'b'", 2_000, ""),
        (Grammar::TypeScript, "if (a) {}", " else if (b) {}", 300, ""),
        (Grammar::TypeScript, "switch (a) {", "case 1: f(); break;", 2_000, "}"),
        (Grammar::Php, "match ($a) {", "1 => f(),", 2_000, "}"),
        (Grammar::Python, "if a: f()\n", "elif b: f()\n", 2_000, ""),
    ] {
        assert_eq!(outcome(grammar, format!("{head}{}{tail}", link.repeat(count))), Ok(vec![]), "{link}");
    }
}

#[test]
fn a_file_may_end_anywhere() {
    let source = "<?php /** @A\\B(\"é\") @var é<é> */ f(\"é{$a}\\x\", <<<É\n é\n É, `é${a<b>`c`}`, f'''é{a}''', /é/); <script é>";
    for grammar in GRAMMARS.into_iter().chain([Grammar::Vue, Grammar::Svelte, Grammar::Go, Grammar::Java]) {
        for (at, _) in source.char_indices() {
            assert!(summarize(grammar, &source[..at]).is_ok() && summarize(grammar, &source[at..]).is_ok());
        }
    }
}

#[test]
fn garbage_that_takes_quadratic_time_is_refused() {
    for piece in ["a<b,", "(a=", "a<{[", "a as ([b="] {
        assert_eq!(outcome(Grammar::TypeScript, piece.repeat(1_000)), Err(Refusal::TooDeep), "{piece}");
    }
    assert_eq!(outcome(Grammar::TypeScript, "/* ".repeat(10_000)), Ok(vec![1]));
}

#[test]
fn letters_of_several_bytes_may_lie_anywhere_in_a_long_file() {
    for grammar in GRAMMARS {
        assert_eq!(outcome(grammar, format!("{}f()", "語é('語'); ".repeat(5_000))), Ok(vec![]));
    }
}

#[test]
fn an_early_error_in_a_long_file_is_still_mended_if_it_can_be() {
    let rest = "f(a && b);\n".repeat(15_000);
    assert_eq!(outcome(Grammar::Tsx, format!("export type * from 'a';\n{rest}")), Ok(vec![]));
    assert_eq!(outcome(Grammar::Tsx, format!("f();\nlet = = 1;\n{rest}")), Ok(vec![2]));
}

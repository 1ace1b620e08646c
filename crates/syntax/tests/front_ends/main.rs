//! Each test gives source beside its summary, as `printer` writes it.

mod bad_input;
mod php;
mod printer;
mod python;
mod typescript;

use cr_syntax::{Grammar, summarize};

/// Reports every case that differs. A broken line shows as `broken[N]`, so each case also proves a sound parse.
#[track_caller]
fn check(grammar: Grammar, cases: &[(&str, &str)]) {
    let opening = if grammar == Grammar::Php { "<?php " } else { "" };
    let mut report = String::new();
    for (source, expected) in cases {
        let found = printer::summary(&summarize(grammar, &format!("{opening}{source}")).unwrap());
        if found != *expected {
            report += &format!("\nsource:   {source}\nexpected: {expected}\nfound:    {found}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
}

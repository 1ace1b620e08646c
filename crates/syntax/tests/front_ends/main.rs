//! Each test gives source beside its summary, as `printer` writes it.

mod bad_input;
mod go;
mod java;
mod php;
mod printer;
mod python;
mod typescript;

use cr_syntax::{Grammar, Summary, summarize};

/// Reports every case that differs. A broken line shows as `broken[N]`, so each case also proves a sound parse.
/// Each is also read back from its encoding.
#[track_caller]
fn check(grammar: Grammar, cases: &[(&str, &str)]) {
    let opening = if grammar == Grammar::Php { "<?php " } else { "" };
    let mut report = String::new();
    for (source, expected) in cases {
        let summary = summarize(grammar, &format!("{opening}{source}")).unwrap();
        let bytes = summary.encode();
        assert_eq!(format!("{:?}", Summary::decode(&bytes).unwrap()), format!("{summary:?}"));
        assert!(Summary::decode(&bytes[..bytes.len() - 1]).is_none());
        let found = printer::summary(&summary);
        if found != *expected {
            report += &format!("\nsource:   {source}\nexpected: {expected}\nfound:    {found}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
}

//! What `verify` prints.

use anstyle::AnsiColor;
use cr_scores::Brief;
use cr_verify::{Checked, Citation, Parts, Report, Verdict};

use super::scores::positions;
use super::text::{BOLD, DIM, ERROR, Places, WARNING, YELLOW, count, escape, page, paint, tier};

const VERDICT_WIDTH: usize = "contradicted".len();

pub fn report(report: &Report, places: Places) -> String {
    // A document has many claims, so each that holds takes one line, and the others come last.
    let (held, others): (Vec<_>, Vec<_>) = report.claims.iter().partition(|it| is_brief(it));
    let mut lines: Vec<_> = held.iter().map(|it| head(it)).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.extend(others.iter().flat_map(|it| claim(it, places)));
    for it in &report.unparsed {
        let at = it.file.as_ref().map_or(format!("argument {}", it.line), |file| format!("{file}:{}", it.line));
        lines.push(format!(
            "{}  {}  {}",
            paint(WARNING, &format!("{:VERDICT_WIDTH$}", "not parsed")),
            escape(&it.text),
            paint(DIM, &at)
        ));
        lines.extend(it.cause.as_ref().map(|cause| format!("  {}", escape(cause))));
    }
    if report.unparsed.iter().all(|it| it.is_prose) {
        lines.extend((!report.unparsed.is_empty()).then(String::new));
    } else {
        lines.push("\nThese forms are understood; other prose needs a model (--llm-url, --llm-model):".to_owned());
        lines.extend(report.forms.iter().map(|form| format!("  {form}")));
        lines.push(String::new());
    }
    let verdicts =
        report.summary.iter().filter(|(_, number)| **number > 0).map(|(it, number)| format!(", {number} {it}"));
    let unparsed = (!report.unparsed.is_empty()).then(|| format!("; {} not parsed", report.unparsed.len()));
    let tally = count(report.claims.len(), "claim") + &String::from_iter(verdicts.chain(unparsed));
    let has_unknown = report.claims.iter().any(|it| it.verdict == Verdict::Unknown);
    lines.push(format!("{}.{}", paint(BOLD, &tally), if has_unknown { " Unknown does not mean false." } else { "" }));
    page(lines)
}

fn is_brief(checked: &Checked) -> bool {
    let has_note = checked.citation.is_some() || checked.claim.read_by.is_some();
    let is_disputed = checked.evidence.iter().any(|it| it.dispute.is_some());
    checked.is_prose && checked.verdict == Verdict::Supported && !has_note && !is_disputed
}

fn head(checked: &Checked) -> String {
    let style = match checked.verdict {
        Verdict::Supported => AnsiColor::Green.on_default().bold(),
        Verdict::Contradicted | Verdict::Outdated => ERROR,
        Verdict::Ambiguous | Verdict::Unknown => WARNING,
    };
    let at = checked.file.as_ref().map(|file| paint(DIM, &format!("{file}:{}", checked.line))).unwrap_or_default();
    let verdict = paint(style, &format!("{:VERDICT_WIDTH$}", checked.verdict));
    let weakest = checked.evidence.iter().map(|it| it.quality).min().filter(|_| is_brief(checked));
    let weakest = weakest.map(|it| tier(it, 0) + "  ").unwrap_or_default();
    format!("{verdict}  {}  {weakest}{at}", escape(&checked.plain()))
}

fn claim(checked: &Checked, places: Places) -> Vec<String> {
    let mut body = vec![escape(&checked.reason)];
    body.extend(
        checked.gap.as_ref().map(|gap| {
            format!("gap: {}  {}", escape(&gap.reason), places.show(&gap.repo, gap.file.as_deref(), gap.line))
        }),
    );
    let is_quoted = checked.is_prose && checked.claim.read_by.is_none() && !checked.plain().ends_with(&checked.text);
    body.extend(is_quoted.then(|| paint(DIM, &format!("read from: {}", checked.text))));
    body.extend(checked.claim.read_by.as_ref().map(|model| escape(&format!("read by {model} from: {}", checked.text))));
    body.extend(checked.candidates.iter().map(|urn| escape(urn.as_str())));
    body.extend(checked.evidence.iter().flat_map(|it| evidence(it, places)));
    body.extend(checked.citation.as_ref().map(citation));
    if !checked.is_prose {
        body.extend(parts(checked.score, &checked.parts).iter().map(|it| paint(DIM, it)));
    }
    [head(checked)].into_iter().chain(body.iter().map(|line| format!("  {line}"))).chain([String::new()]).collect()
}

fn evidence(fact: &Brief, places: Places) -> Vec<String> {
    let short = |urn: &cr_graph::Urn| urn.name().rsplit('#').next().unwrap_or_default().to_owned();
    let title = match &fact.to {
        Some(to) => format!("{} {} {}", short(&fact.urn), fact.kind, short(to)),
        None => format!("{} {}", fact.kind, fact.name.as_deref().unwrap_or_default()),
    };
    let via = fact.via.as_ref().map(|via| format!(" via {via}")).unwrap_or_default();
    let place = fact.place.as_ref().map(|at| places.show(&at.repo, at.file.as_deref(), at.line)).unwrap_or_default();
    let mut lines = vec![format!("{}  {}  {place}", tier(fact.quality, 0), escape(&(title + &via)))];
    if let Some(dispute) = &fact.dispute {
        lines.push(paint(YELLOW, &format!("  disputed: {}", dispute.reason)));
        lines.extend(positions(dispute, places).map(|it| format!("  {it}")));
    }
    lines
}

fn citation(it: &Citation) -> String {
    let terms = it.term_match.map_or("it cannot be read".to_owned(), |share| format!("terms match {share:.2}"));
    let entails =
        it.entails.map(|yes| if yes { "; the model finds it entailed" } else { "; the model finds it not entailed" });
    let supports = if it.supports { "supports it" } else { "is no witness of it" };
    let text = format!("cited {}:{} {supports}; {terms}{}", it.file, it.line, entails.unwrap_or_default());
    if it.supports { escape(&text) } else { paint(YELLOW, &text) }
}

fn parts(score: f64, parts: &Parts) -> Vec<String> {
    let Parts { linking, relation, validity, path_decay, witness_weight, recency, authority, consensus, .. } = parts;
    let fit = format!("score {score:.2}: linking {linking:.2}, relation {relation:.2}");
    let Some(chain) = parts.chain else { return vec![fit + ", and no evidence to weigh"] };
    vec![
        format!("{fit}, validity {validity:.2}, path decay {path_decay:.2}, chain {chain},"),
        format!(
            "  witness weight {witness_weight:.2}, recency {recency:.2}, authority {authority:.2}, consensus {consensus:.2}, {}",
            count(parts.contradictions, "contradiction")
        ),
    ]
}

//! Which gaps an entry of `entities` answers, and which function it speaks for.

use cr_config::Entity;
use cr_graph::{EdgeType, Label};
use cr_grounding::{FactKind, Flag, GapContext, Looseness, ReviewCode as Code};
use cr_project::{FileId, Project};
use cr_resolve::{Site, Symbol};
use cr_rules::findings::{Finding, Kind};
use cr_syntax::Stmt;

/// These could hide anything, so an entry answers one only by naming it.
const OF_ANY_KIND: [Code; 3] = [Code::UNRESOLVED_RECEIVER, Code::LIBRARY_WITHOUT_RULE, Code::ANALYSIS_LIMIT];

/// Makes the gaps that the entry answers moot, and returns them. They stay, so that the file's others keep their ids.
pub fn answer(entity: &Entity, file: Option<FileId>, findings: &mut [Finding]) -> Vec<Finding> {
    let is_answered = |it: &&mut Finding| {
        Some(it.site.file) == file
            && it.kind == Kind::BlindSpot
            && it.certainty.flags.iter().all(|flag| answers(entity, flag) && is_about(entity, it, flag))
    };
    let mut answered = Vec::new();
    for gap in findings.iter_mut().filter(is_answered) {
        gap.certainty.is_moot = true;
        answered.push(gap.clone());
    }
    // A limit that only says why one of these names is unknown is answered with it.
    let hidden = |it: &Finding| it.certainty.flags.first().map(|flag| (it.site, flag.could_hide().to_vec()));
    let is_limit = |it: &&mut Finding| it.certainty.flags.first().is_some_and(|it| it.code == Code::ANALYSIS_LIMIT);
    for limit in findings.iter_mut().filter(is_limit) {
        limit.certainty.is_moot |= answered.iter().any(|gap| hidden(gap) == hidden(limit));
    }
    answered
}

/// The code that could not be followed is a witness too, so that the entry is disputed once that code is gone.
pub fn as_witness(mut gap: Finding, kind: Kind) -> Finding {
    gap.certainty.flags.clear();
    gap.certainty.is_moot = false;
    gap.certainty.doubt(Looseness::Loose, None);
    Finding { kind, actor: None, ..gap }
}

/// One that the analysis has met, or else one that the file defines at its top or in a class.
pub fn function_called(project: &Project, file: FileId, name: &str, findings: &[Finding]) -> Option<Symbol> {
    let met = findings.iter().filter_map(|finding| match &finding.kind {
        Kind::Endpoint { handler: by, .. } | Kind::Operation { handler: by, .. } => by.clone(),
        Kind::Access { by, .. } | Kind::Claim { by, .. } | Kind::Process { by, .. } => by.clone(),
        Kind::Invocation { to, .. } => Some(to.clone()),
        _ => finding.actor.as_deref().cloned(),
    });
    let symbol = |class, function, line| Symbol { site: Site { file, line }, class, function };
    let written = project.summary(file)?.body.iter().flat_map(|statement| match statement {
        Stmt::Function(it) => vec![symbol(None, it.name, it.line)],
        Stmt::Declare(it) => match (&it.pattern, &it.value) {
            (cr_syntax::Pattern::Name(name), Some(cr_syntax::Expr::Function(it))) => {
                vec![symbol(None, Some(*name), it.line)]
            }
            _ => Vec::new(),
        },
        Stmt::Class(class) => {
            let short = class.name.and_then(|it| it.as_str().rsplit('\\').next().map(cr_syntax::intern));
            class.methods.iter().map(|it| symbol(short, it.name, it.line)).collect()
        }
        _ => Vec::new(),
    });
    met.chain(written).find(|it| it.site.file == file && it.is_called(name))
}

fn answers(entity: &Entity, flag: &Flag) -> bool {
    let (codes, kind): (&[Code], _) = match entity.label {
        Label::ApiEndpoint if entity.edge.is_some() => (&[Code::UNRESOLVED_CALL], FactKind::Calls),
        Label::ApiEndpoint => (&[Code::UNRESOLVED_PATH], FactKind::Endpoints),
        Label::DataContainer => (&[Code::UNRESOLVED_TABLE, Code::UNPARSED_SQL], FactKind::Tables),
        Label::MessageChannel => (&[Code::UNRESOLVED_CHANNEL, Code::DYNAMIC_ROUTING], FactKind::Channels),
        _ => return flag.code == Code::UNRESOLVED_COMMAND,
    };
    let is_named = OF_ANY_KIND.contains(&flag.code) && entity.completes.as_deref() == Some(flag.code.as_str());
    codes.contains(&flag.code) || is_named && flag.could_hide().contains(&kind)
}

/// An entry for one function leaves the others' gaps alone, and a read of that function its writes.
fn is_about(entity: &Entity, gap: &Finding, flag: &Flag) -> bool {
    let Some(name) = &entity.function else { return true };
    let edge = entity.edge.unwrap_or(EdgeType::Defines);
    let is_by = gap.actor.as_ref().map_or(name == GapContext::TOP_LEVEL, |it| it.is_called(name));
    (is_by || flag.context.function.is_none() && entity.completes.as_deref() == Some(flag.code.as_str()))
        && (edge == EdgeType::Calls || flag.context.verb.as_ref().is_none_or(|it| it == edge.as_str()))
}

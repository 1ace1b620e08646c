//! The facts of a file do not depend on what unrelated files are called, or on how much they cost.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::workspace::Workspace;

/// `table` costs more than a function's budget within a few calls.
fn shared() -> String {
    let work = "text = text.replace('-', '_').trim();\n".repeat(40);
    format!(
        "--- shared.js
exports.pool = new (require('pg').Pool)();
exports.app = require('express')();
exports.table = function (text) {{\n{work}return 'shop_' + text; }};
exports.read = (name) => exports.pool.query(`SELECT * FROM ${{name}}`);\n"
    )
}

const USE: &str = "const { app, pool, read, table } = require('./shared');\n";
const FILES: [&str; 5] = [
    "app.get('/beds', function beds() { read(table('beds')); });",
    "exports.sow = function sow() { pool.query(`INSERT INTO ${table('seed-trays')} VALUES (1)`); };",
    "class Shed { tools() { return read('tools'); } }\napp.get('/tools', () => new Shed().tools());",
    "exports.weigh = function weigh(dry) { read(dry ? table('hay') : table('grass')); };",
    "for (const it of ['hens', 'ducks']) app.post('/' + it, () => read(table(it)));",
];

fn facts(names: &[usize], heavy: Option<usize>) -> Vec<String> {
    let mut files = shared();
    files.extend(FILES.iter().zip(names).map(|(code, name)| format!("--- f{name}.js\n{USE}{code}\n")));
    if let Some(name) = heavy {
        let labels: String = (0..200).map(|n| format!("exports.l{n} = () => table('label-{n}').length;\n")).collect();
        files += &format!("--- f{name}-labels.js\n{USE}{labels}");
    }
    let workspace = Workspace::analysed(&files);
    let nodes = ["APIEndpoint", "DataContainer"].map(|label| workspace.nodes(label));
    let reviews = workspace.concerns().iter().map(|it| it["code"].to_string()).collect();
    [nodes.concat(), workspace.edges("READS"), workspace.edges("WRITES"), reviews].concat()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn renaming_files_or_adding_a_heavy_one_changes_no_other_fact(
        names in Just(vec![0, 1, 2, 3, 4]).prop_shuffle(),
        heavy in proptest::option::weighted(0.8, 0_usize..5),
    ) {
        let expected = facts(&[0, 1, 2, 3, 4], None);
        prop_assert!(expected.contains(&"sow -> shop_seed_trays: exact".to_owned()), "{expected:?}");
        prop_assert_eq!(facts(&names, heavy), expected);
    }
}

/// Statements that cost more than a function's budget within a few calls.
fn work() -> String {
    "this.note = String(this.note).trim();\n".repeat(150)
}

fn reads(source: &str) -> Vec<String> {
    Workspace::analysed(&format!("--- a.ts\nimport {{ Pool }} from 'pg';\n{source}")).edges("READS")
}

#[test]
fn each_subclass_has_a_budget_of_its_own_for_what_it_inherits() {
    let class = |n| {
        format!(
            "export class C{n} extends Base {{ name = 't{n}'; list() {{ this.pool.query(`SELECT * FROM ${{this.table()}}`); }} }}\n"
        )
    };
    let base = format!(
        "abstract class Base {{ constructor(pool: Pool) {{ {0} this.pool = pool; }} table() {{ {0} return this.name; }} }}\n",
        work()
    );
    assert_eq!(reads(&(base + &(0..40).map(class).collect::<String>())).len(), 40);
}

#[test]
fn each_place_has_a_call_of_its_own_of_a_costly_helper() {
    let user = |n| format!("export function f{n}(pool: Pool) {{ pool.query(select({{ from: 't{n}' }})); }}\n");
    let helper = format!("function select(options) {{ {} return `SELECT * FROM ${{options.from}}`; }}\n", work());
    assert_eq!(reads(&(helper + &(0..40).map(user).collect::<String>())).len(), 40);
}

#[test]
fn a_call_from_an_override_leaves_the_method_to_the_other_subclasses() {
    let found = reads(
        "const pool = new Pool();
abstract class Feed { items() { pool.query(`SELECT * FROM ${this.table}`); } }
export class Own extends Feed { table = 'own'; items() { super.items(); } }
export class Plain extends Feed { table = 'plain'; }",
    );
    assert_eq!(found, ["Own.items -> own: exact", "Plain.items -> plain: exact"]);
}

#[test]
fn a_call_is_evaluated_again_where_a_name_that_it_reads_or_sets_has_changed() {
    let found = reads(
        "const pool = new Pool(), current = { table: 'beds' };
let prefix = 'north';
function use(table) { current.table = table; }
function read(table) { pool.query(`SELECT * FROM ${prefix}_${table}`); }
export function last() { use('beds'); use('pots'); use('beds'); pool.query(`SELECT * FROM ${current.table}`); }
export function both() { for (const it of ['north', 'south']) { prefix = it; read('sheds'); } }",
    );
    assert_eq!(found, ["both -> north_sheds: exact", "both -> south_sheds: exact", "last -> beds: exact"]);
}

#[test]
fn instances_in_a_long_list_that_may_hold_more_are_told_apart() {
    let items: String = (0..9).map(|n| format!("{{ shed: new Shed({{ table: 't{n}' }}) }}, ")).collect();
    let found = reads(&format!("class Shed {{ constructor(public options) {{}} }}
export function run(pool: Pool, more) {{ [{items}...more].forEach((it) => pool.query(`SELECT * FROM ${{it.shed.options.table}}`)); }}"));
    assert_eq!(found.len(), 9, "{found:?}");
}

#[test]
fn a_wrapper_acts_for_each_caller_that_hands_it_the_same_name() {
    let found = reads(
        "const pool = new Pool();
function read(table) { pool.query(`SELECT * FROM ${table}`); }
export function first() { read('beds'); read('beds'); }
export function second() { read('beds'); }",
    );
    assert_eq!(found, ["first -> beds: exact", "second -> beds: exact"]);
}

#[test]
fn a_placeholder_that_a_setter_has_replaced_is_no_table() {
    let found = reads(
        "const pool = new Pool(), names = { table: 'placeholder' };
export function start(config) { names.table = config.table; }
export function after() { pool.query(`SELECT * FROM ${names.table}`); }",
    );
    assert_eq!(found, [""; 0]);
}

#[test]
fn calls_that_differ_only_deep_in_their_options_are_told_apart() {
    let user = |n| {
        format!("export function f{n}(pool: Pool) {{ pool.query(select({{ a: {{ b: {{ from: 't{n}' }} }} }})); }}\n")
    };
    let helper = format!("function select(options) {{ {} return `SELECT * FROM ${{options.a.b.from}}`; }}\n", work());
    let expected: Vec<_> = (10..40).map(|n| format!("f{n} -> t{n}: exact")).collect();
    assert_eq!(reads(&(helper + &(10..40).map(user).collect::<String>())), expected);
}

#[test]
fn a_replacement_by_a_function_keeps_what_is_known_of_a_text_with_holes() {
    let found = reads(
        r"function raw(pool: Pool, sql) { pool.query(sql.replace(/\{\{(\w+)\}\}/g, () => '$1')); }
export function count(pool: Pool, more) { raw(pool, `SELECT * FROM beds WHERE id = {{id}} ${more}`); }",
    );
    assert_eq!(found, ["count -> beds: exact"]);
}

#[test]
fn what_an_empty_fallback_lacks_may_be_in_what_was_given() {
    let found = reads(
        "export function list(pool: Pool, given) {
  const options = given || {};
  if (options.isOld) pool.query('SELECT * FROM archive'); else pool.query('SELECT * FROM beds');
}",
    );
    assert_eq!(found, ["list -> archive: exact", "list -> beds: exact"]);
}

#[test]
fn a_wrapper_that_acts_in_a_callback_does_so_for_each_caller() {
    let workspace = Workspace::analysed(
        "--- a.ts
import { useQuery } from '@tanstack/react-query';
function useRows(path) { useQuery({ queryFn: () => fetch('https://shed.example' + path) }); }
export function First() { useRows('/beds'); }
export function Second() { useRows('/beds'); }",
    );
    let callers: Vec<_> = workspace.edges("CALLS").iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(callers, ["First", "Second"]);
}

#[test]
fn a_costly_builder_that_many_reach_through_one_line_gives_each_its_query() {
    let user = |n| format!("export function f{n}(pool: Pool) {{ list(pool, {{ from: 't{n}' }}); }}\n");
    let helpers = format!(
        "function select(options) {{ {} return {{ sql: `SELECT * FROM ${{options.from}}` }}; }}
function list(pool, options) {{ pool.query(select(options).sql); }}\n",
        work()
    );
    let expected: Vec<_> = (10..40).map(|n| format!("f{n} -> t{n}: exact")).collect();
    assert_eq!(reads(&(helpers + &(10..40).map(user).collect::<String>())), expected);
}

/// Functions that use up the budget of `load` through `through`, with nothing that leads to a fact.
fn idle_callers() -> String {
    (0..20).map(|n| format!("export function idle{n}() {{ through({{ kind: 'k{n}' }}); }}\n")).collect()
}

#[test]
fn a_function_whose_budget_is_used_up_is_still_followed_with_its_first_client() {
    let found = reads(&format!(
        "function load(context) {{ {} context.db.query('SELECT * FROM beds'); }}
function through(context) {{ load(context); }}
{}export function real() {{ through({{ db: new Pool() }}); }}",
        work(),
        idle_callers()
    ));
    assert_eq!(found, ["load -> beds: exact"]);
}

#[test]
fn a_function_whose_budget_is_used_up_still_has_its_other_branches_read() {
    let found = reads(&format!(
        "const pool = new Pool();
function load(options) {{ {} if (options.kind === 'old') pool.query('SELECT * FROM archive'); }}
function through(options) {{ if (options.kind) load(options); }}
{}",
        work(),
        idle_callers()
    ));
    assert_eq!(found, ["load -> archive: exact"]);
}

fn calls(files: &str) -> Vec<String> {
    let edges = Workspace::analysed(files).edges("CALLS");
    edges.into_iter().filter(|it| it.contains(" /")).collect()
}

#[test]
fn a_call_of_a_shared_wrapper_counts_in_a_branch_that_no_known_call_takes() {
    let found = calls(
        "--- a.ts
function send(path) { return fetch('https://shed.example' + path); }
function save(row) { if (row.id) send('/pots'); }
function open(path = '/default') { if (path === '/never') return; send(path); }
export function start() { send('/beds'); save({}); open('/gate'); }",
    );
    assert_eq!(found, ["save -> GET /pots: exact", "start -> GET /beds: exact", "start -> GET /gate: exact"]);
}

#[test]
fn a_loop_over_a_python_dictionary_takes_no_value_for_a_key() {
    let found = calls(
        "--- a.py
import requests
def check(name):
    reasons = {}
    reasons[name] = 'listed'
    for domain in reasons:
        requests.get(f'https://shed.example/domain/{domain}')",
    );
    assert_eq!(found, ["check -> GET /domain/{domain}: exact"]);
}

#[test]
fn a_query_string_after_an_unknown_address_is_no_call_of_the_root() {
    let workspace =
        Workspace::analysed("--- a.ts\nexport const search = (url, term) => fetch(`${url}?search=${term}`);");
    assert_eq!(workspace.edges("CALLS"), [""; 0]);
    assert_eq!(workspace.concerns()[0]["code"], "unresolved-call");
}

#[test]
fn a_shorter_form_of_a_query_is_read_where_it_does_something_else() {
    let workspace = Workspace::analysed(
        "--- a.ts
import { Pool } from 'pg';
export function clear(pool: Pool, all) {
  pool.query(all ? 'DELETE FROM beds WHERE id IN (SELECT id FROM pots )' : 'DELETE FROM pots');
}
export function list(pool: Pool, all) {
  pool.query(all ? 'SELECT id FROM sheds WHERE tools > 0' : 'SELECT id FROM tools');
}",
    );
    assert_eq!(workspace.edges("WRITES"), ["clear -> beds: exact", "clear -> pots: exact"]);
    assert_eq!(workspace.edges("READS"), ["clear -> pots: exact", "list -> sheds: exact", "list -> tools: exact"]);
}

#[test]
fn a_function_whose_budget_is_used_up_is_still_followed_with_each_class_of_instance() {
    let found = reads(&format!(
        "class Bed {{ store() {{ return new Pool(); }} }}
function load(row) {{ {} row.store().query('SELECT * FROM beds'); }}
function through(row) {{ load(row); }}
{}export function real() {{ through(new Bed()); }}",
        work(),
        idle_callers()
    ));
    assert_eq!(found, ["load -> beds: exact"]);
}

#[test]
fn a_declared_class_says_more_than_a_value_that_is_a_librarys_or_unknown() {
    let found = reads(
        "class Bed { store() { return new Pool(); } }
export function real(pool: Pool, other) {
  const row: Bed = other.x ? pool : other();
  row.store().query('SELECT * FROM beds');
}",
    );
    assert_eq!(found, ["real -> beds: exact"]);
}

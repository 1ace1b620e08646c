use serde_json::json;

use crate::workspace::Workspace;

#[test]
fn a_trace_file_gives_the_same_in_each_encoding_that_has_a_mark() {
    let attribute = |key, value| json!({ "key": key, "value": { "stringValue": value } });
    let attributes = [attribute("http.request.method", "GET"), attribute("http.route", "/caf\u{e9}")];
    let span = json!({ "traceId": "ab".repeat(16), "spanId": "cd".repeat(8), "kind": 2, "attributes": attributes });
    let resource = json!({ "attributes": [attribute("service.name", "app")] });
    let spans = json!({ "resourceSpans": [{ "resource": resource, "scopeSpans": [{ "spans": [span] }] }] });
    let marked = format!("\u{feff}{spans}\r\n");
    let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    for bytes in [marked.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        let workspace = Workspace::analysed("--- a.js\nrequire('express')().get('/a', f);");
        workspace.write("spans.json", bytes);
        workspace.run(&["analyze", "traces", "spans.json"]);
        assert_eq!(workspace.nodes("APIEndpoint"), ["GET /a: exact", "GET /caf\u{e9}: high"]);
    }
}

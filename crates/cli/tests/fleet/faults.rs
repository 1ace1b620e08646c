//! A sync that dies leaves the old graph or the new one, and a server that cannot be used says why.

use std::{
    fs,
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::Command,
    thread,
};

use crate::{command, expect, fleet, neo4j::Neo4j, run, workspace::Workspace};

/// The message that ends a Bolt transaction, in its chunk.
const COMMIT: &[u8] = b"\0\x02\xb0\x12\0\0";

/// Two linked repositories, and under `next` a version of one with other routes, tables and links.
fn changing_fleet(more_routes: usize) -> Workspace {
    let workspace = fleet(2);
    workspace.copy(&workspace.path("fleet/svc0"), "next");
    let source = fs::read_to_string(workspace.path("next/main.ts")).unwrap().replace("items", "goods");
    let routes: String =
        (0..more_routes).map(|n| format!("app.get('/more{n}', () => pool.query('TABLE t{n}'));\n")).collect();
    workspace.write("next/main.ts", source + &routes);
    workspace
}

/// The same points in `0..end` on every run.
fn seeded(count: usize, end: u64) -> impl Iterator<Item = u64> {
    let step =
        |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    std::iter::successors(Some(5), step).skip(1).take(count).map(move |state| (state >> 33) % end)
}

/// A limit on the size of files kills the process at the very write that crosses it. With that signal ignored, the
/// write fails, as on a full disk.
#[test]
fn a_file_survives_a_kill_or_a_full_disk_at_any_write() {
    let workspace = changing_fleet(30);
    run(&workspace, "analyze code fleet --db old.db");
    let reset = || fs::copy(workspace.path("old.db"), workspace.path("graph.db")).unwrap();
    reset();
    run(&workspace, "analyze code next");
    let (old, new) = (run(&workspace, "export --full --db old.db"), run(&workspace, "export --full"));
    let blocks = fs::metadata(workspace.path("graph.db")).unwrap().len() / 1024;

    let mut half_written = 0;
    // The last two let the commit begin to grow the file.
    for (limit, is_killed) in seeded(8, blocks).chain([blocks - 1; 2]).zip([true, false].into_iter().cycle()) {
        let size = reset();
        let script = format!(
            "{}ulimit -c 0 -f {limit}; exec \"$0\" analyze code next --db graph.db",
            if is_killed { "" } else { "trap '' XFSZ; " }
        );
        let mut limited = Command::new("bash");
        let output =
            limited.args(["-c", &script, env!("CARGO_BIN_EXE_cr")]).current_dir(workspace.path("")).output().unwrap();
        assert_eq!(output.status.code(), (!is_killed).then_some(2), "{limit}: {output:?}");
        half_written += usize::from(fs::metadata(workspace.path("graph.db")).unwrap().len() > size);
        assert_eq!(run(&workspace, "export --full"), old, "{limit}");
        run(&workspace, "analyze code next");
        assert_eq!(run(&workspace, "export --full"), new, "{limit}");
    }
    assert!(half_written > 0, "no kill fell within a commit");
}

/// Passes one connection on until `stop` says so, given all that the client has sent. Returns that, and the connection.
fn relay(listener: &TcpListener, host: &str, stop: impl Fn(&[u8]) -> bool) -> (Vec<u8>, [TcpStream; 2]) {
    let (mut client, mut server) = (listener.accept().unwrap().0, TcpStream::connect(host).unwrap());
    [&client, &server].iter().for_each(|it| it.set_nodelay(true).unwrap());
    let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
    thread::spawn(move || io::copy(&mut from, &mut to));
    let (mut sent, mut piece) = (Vec::new(), [0; 512]);
    while let Ok(length @ 1..) = client.read(&mut piece) {
        server.write_all(&piece[..length]).unwrap();
        sent.extend(&piece[..length]);
        if stop(&sent) {
            break;
        }
    }
    (sent, [client, server])
}

fn cut(connection: [TcpStream; 2]) {
    connection.iter().for_each(|it| drop(it.shutdown(Shutdown::Both)));
}

#[test]
fn a_server_survives_a_kill_or_a_lost_connection_at_any_byte() {
    let (workspace, neo4j, listener) = (changing_fleet(0), Neo4j::empty(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (direct, relayed) = (neo4j.server.address(), listener.local_addr().unwrap());
    let start = || command(&workspace, &format!("analyze code next --force --db bolt://{relayed}")).spawn().unwrap();
    let sync = |folder| run(&workspace, &format!("analyze code {folder} --force --db {direct}"));
    // Both what `cr` folds from the observations, and what people see in Cypher.
    let projected = "MATCH (n:CrFact) RETURN n.urn AS urn, COUNT { (n)--() } AS edges ORDER BY urn";
    let graph = || (run(&workspace, &format!("export --db {direct}")), neo4j.cypher(projected));
    sync("fleet");
    let (old, mut whole) = (graph(), start());
    let (sent, connection) = relay(&listener, &neo4j.host, |_| false);
    assert!(whole.wait().unwrap().success());
    cut(connection);
    let new = graph();
    assert_ne!(old, new);
    sync("fleet/svc0");

    let is_written = |sent: &[u8]| sent.windows(15).any(|it| it == b"CREATE (o:CrObs");
    let commit = (0..sent.len()).find(|&end| sent[..end].ends_with(COMMIT) && is_written(&sent[..end])).unwrap();
    for point in seeded(4, commit as u64 - 1024).map(Some).chain([None]) {
        let mut child = start();
        let is_reached =
            |sent: &[u8]| point.map_or(sent.ends_with(COMMIT) && is_written(sent), |it| sent.len() as u64 > it);
        let (_, connection) = relay(&listener, &neo4j.host, is_reached);
        child.kill().unwrap();
        child.wait().unwrap();
        cut(connection);
        // The lock is free again, and the dead sync has settled.
        neo4j.cypher("MATCH (s:CrStore) SET s.lock = true REMOVE s.lock");
        let found = graph();
        assert!(found == old || point.is_none() && found == new, "{point:?}");
    }

    sync("fleet/svc0");
    let mut child = start();
    cut(relay(&listener, &neo4j.host, is_written).1);
    let (_, connection) = relay(&listener, &neo4j.host, |_| false);
    assert!(child.wait().unwrap().success());
    cut(connection);
    assert_eq!(graph(), new);
}

#[test]
fn a_server_that_cannot_be_used_is_an_error_without_the_secret() {
    let workspace = Workspace::new("");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let check = |address: &str, said: &str| {
        let mut repos = command(&workspace, &format!("repos --db {address}"));
        assert!(!expect(repos.env("NEO4J_PASSWORD", "hunter2"), 2, &[said]).err.contains("hunter2"));
    };
    check(&format!("bolt://{closed}"), "connection refused");
    check(&format!("bolt://{}", silent.local_addr().unwrap()), "does not answer");
    check(&format!("bolt://neo4j:hunter2@{closed}"), "set NEO4J_USERNAME and NEO4J_PASSWORD");
    check(&format!("bolt://{closed}/graph?password=hunter2"), "NEO4J_DATABASE");
    check(&format!("postgres://hunter2@{closed}"), "start it with bolt://");

    let neo4j = Neo4j::empty();
    check(&format!("neo4j://{}", neo4j.host), "check NEO4J_USERNAME and NEO4J_PASSWORD");
    let mut repos = command(&workspace, &format!("repos --db {}", neo4j.server.address()));
    expect(&mut repos, 2, &["there is no graph at bolt://"]);
    expect(repos.env("NEO4J_DATABASE", "absent"), 2, &["check NEO4J_DATABASE"]);
}

//! Paths inside a repository: relative to its root, separated by `/`, and empty for the root.

/// Joins and normalises. A path that leaves the repository keeps its leading `..`, so it names no file.
pub fn join(dir: &str, relative: &str) -> String {
    let mut joined = String::with_capacity(dir.len() + relative.len() + 1);
    for part in dir.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if !joined.is_empty() && file_name(&joined) != ".." => joined.truncate(parent(&joined).len()),
            _ => {
                if !joined.is_empty() {
                    joined.push('/');
                }
                joined.push_str(part);
            }
        }
    }
    joined
}

/// The folder that holds a path. The root is its own parent.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(dir, _)| dir)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// What follows the last dot of the file's name, or nothing.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether `path` is `dir` or lies inside it.
pub fn is_under(path: &str, dir: &str) -> bool {
    relative_to(path, dir).is_some()
}

/// The part of `path` below `dir`.
pub fn relative_to<'a>(path: &'a str, dir: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(dir)?;
    if dir.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The folders that hold a path, nearest first, ending with the root. The root has none.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path))).skip(1)
}

/// How many leading folders two paths share.
pub(crate) fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

# Both call the `cr` that is installed: pre-commit builds a Rust hook only from a package at a repository's root.
- id: cr-validate
  name: cr validate
  description: Check coderadius.yaml.
  language: system
  entry: sh -c 'for file; do cr validate "$file" || exit; done' --
  files: (^|/)coderadius\.ya?ml$
- id: cr-impact
  name: cr impact
  description: Fail if the change breaks something that depends on it.
  language: system
  entry: cr impact
  args: [--base, HEAD]
  pass_filenames: false

# For .gitlab-ci.yml in each repository. It needs these CI/CD variables:
#   CR_SOURCE, the git URL of your copy of cr;
#   CR_DB, such as bolt+s://graph.example.com, and NEO4J_PASSWORD, masked.
.cr:
  image: rust:1.95
  before_script:
    - cargo install --locked --git "$CR_SOURCE" cr

architecture-sync:
  extends: .cr
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # Syncs of one repository run one at a time.
  resource_group: architecture
  script:
    - cr analyze code .
    - cr coverage --repo "$CI_PROJECT_PATH" --max-disputed 0 --min-share high=80

architecture-gate:
  extends: .cr
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - cr coverage --overlay . --baseline --format markdown > coverage.md || test $? = 1
    - cr coverage --overlay . --baseline
  artifacts:
    when: always
    expose_as: Architecture coverage
    paths: [coverage.md]

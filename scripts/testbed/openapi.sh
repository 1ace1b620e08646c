#!/usr/bin/env bash
# Installs openapi-spec-validator for the tests of the OpenAPI export, and exports CR_TEST_OPENAPI_VALIDATOR.

if [[ -z ${CR_TEST_OPENAPI_VALIDATOR:-} ]]; then
  validator_home=$PWD/target/tools/openapi-spec-validator-0.9.0
  CR_TEST_OPENAPI_VALIDATOR=$validator_home/bin/openapi-spec-validator
  if [[ ! -x $CR_TEST_OPENAPI_VALIDATOR ]]; then
    python3 -m venv "$validator_home"
    "$validator_home/bin/pip" install --quiet --disable-pip-version-check openapi-spec-validator==0.9.0
  fi
fi
export CR_TEST_OPENAPI_VALIDATOR

#!/usr/bin/env bash
# Installs okflint for the tests of the Open Knowledge Format bundle, and exports CR_TEST_OKFLINT.

find_python_3_12() {
  local python
  for python in python3 python3.12 python3.13 python3.14 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin/python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

if [[ -z ${CR_TEST_OKFLINT:-} ]]; then
  okflint_home=$PWD/target/tools/okflint-0.5.1
  CR_TEST_OKFLINT=$okflint_home/bin/okflint
  if [[ ! -x $CR_TEST_OKFLINT ]]; then
    if ! okflint_python=$(find_python_3_12); then
      echo "error: the tests of the OKF bundle need Python 3.12 or later; install it, or set CR_TEST_OKFLINT" >&2
      exit 2
    fi
    "$okflint_python" -m venv "$okflint_home"
    "$okflint_home/bin/pip" install --quiet --disable-pip-version-check okflint==0.5.1
  fi
fi
export CR_TEST_OKFLINT

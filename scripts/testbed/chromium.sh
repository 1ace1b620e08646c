#!/usr/bin/env bash
# Finds or installs Chromium for the dashboard's tests, and exports CR_TEST_CHROMIUM. Each test starts its own.

source scripts/dashboard-tools

find_chromium() { command -v chromium || command -v chromium-browser || command -v google-chrome; }

if [[ -z ${CR_TEST_CHROMIUM:-} ]]; then
  if ! find_chromium >/dev/null && command -v apt-get >/dev/null && ((EUID == 0)); then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
  fi
  if ! CR_TEST_CHROMIUM=$(find_chromium); then
    echo "error: the dashboard's tests need Chromium; run \`sudo apt-get install chromium\`, or set CR_TEST_CHROMIUM" >&2
    exit 2
  fi
fi
export CR_TEST_CHROMIUM

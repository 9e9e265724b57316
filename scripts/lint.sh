#!/usr/bin/env bash
# Checks formatting, and runs clang-tidy, shellcheck, pyflakes and mypy. With --format it rewrites the formatting instead.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

# LLVM 14, Debian 12's default, rejects libstdc++'s ranges.
install_missing "${build_packages[@]}" "${test_packages[@]}" "clang-format-19: checks formatting" \
    "clang-tidy-19: finds mistakes" "shellcheck: checks these scripts" "pyflakes3: checks Python" \
    "black: checks the Python client's formatting" "mypy: checks its types"
mapfile -t sources < <(find app core tests ui -name '*.cpp' -o -name '*.h' -o -name '*.cu' -o -name '*.cuh')
if [[ ${1:-} == --format ]]; then
    black --quiet --config pyproject.toml app/clients/python
    exec clang-format-19 -i "${sources[@]}"
fi
clang-format-19 --dry-run --Werror "${sources[@]}"
shellcheck --external-sources scripts/*.sh .ci/run
pyflakes3 app tests
black --quiet --check --diff --config pyproject.toml app/clients/python
mypy

cmake --preset lint >/dev/null
# The files that moc writes must exist before anything that includes them can be parsed.
# Their targets would compile every library first, so the step itself is run.
find build/lint -name AutogenInfo.json -exec cmake -E cmake_autogen {} Release \; >/dev/null
sed -n 's/^ *"file": "\(.*\.\(cpp\|cxx\)\)",\?$/\1/p' build/lint/compile_commands.json | grep -vE '/(mocs_compilation|qrc_[^/]*)\.cpp$' |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build/lint --quiet --config-file .clang-tidy \
        --extra-arg=-Wno-unknown-warning-option 2> >(grep -v 'warnings\? generated' >&2)
say "Lint passed."

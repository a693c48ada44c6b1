#!/usr/bin/env bash
# Formatting, layering and static checks. Any arguments are the C++ files for clang-tidy, in place of all.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
cd "$root"
llvm=$(llvm_suffix)
need lint appimage
install_packages "clang-tidy$llvm" "clang-format$llvm"
prepare_cross mingw
files() { git ls-files --cached --others --exclude-standard -- "$@"; }

say "layers"
# refuse MESSAGE PATTERN PATH...
refuse() { ! git grep --untracked -nE "$2" -- "${@:3}" || fail "$1"; }
refuse "Qt belongs in app/gui" '#\s*include\s*<Q' platform core app/cli
refuse "OS headers and OS conditionals belong in platform" \
    '#\s*include\s*<((sys|linux|netinet|arpa)/|(windows|winsock2|unistd|pthread|sched|fcntl|poll|spawn|signal)\.h)|_WIN32|__linux__|Q_OS_' core app
refuse "core cannot depend on app" '#\s*include\s*"app/' core platform
refuse "platform cannot depend on core" '#\s*include\s*"core/' platform
# refuse_includes FOLDER 'OTHER|OTHER': among the folders of core.
refuse_includes() { refuse "core/$1 cannot include from $2" "#\s*include\s*\"core/($2)/" "core/$1"; }
above_analysis='wording|report|questions|exports'
refuse_includes model "analysis|$above_analysis|suites|engine|harness|files"
refuse_includes analysis "$above_analysis|suites|engine|harness|files"
refuse_includes wording 'report|questions|exports|suites|engine|harness|files'
refuse_includes report 'questions|exports|suites|engine|harness|files'
refuse_includes questions 'exports|suites|engine|harness|files'
refuse_includes exports 'suites|engine|harness'
refuse_includes files "analysis|$above_analysis|suites|engine|harness"
refuse_includes harness "analysis|$above_analysis|suites|engine|files"
refuse_includes suites "analysis|$above_analysis|engine|files"
refuse_includes engine "analysis|$above_analysis|suites|primitives"
refuse "core/analysis gives figures, and core/questions and core/wording word them" '#\s*include\s*"core/model/finding' core/analysis
# refuse_upward FOLDER PART...: each part of the folder may include only from those before it.
refuse_upward() {
    local folder=$1 part
    shift
    while (($# > 1)); do
        part=$1
        shift
        refuse "$folder/$part cannot include from the layers above it" \
            "#\s*include\s*\"$folder/($(IFS='|' && echo "$*"))" "$folder/$part"
    done
}
refuse_upward core/analysis maps compare
refuse "the measurement cannot depend on what is made of it" '#\s*include\s*"core/analysis/[a-z]+/' ':(glob)core/analysis/*'
refuse_upward app/gui session plots views exports pages panels main_window
suites=$(find core/suites -mindepth 1 -type d -printf '%f\n' | paste -sd '|')
refuse "core/engine and core/harness cannot name a suite or a test" \
    "\"($suites)[.\"]|\b($suites)_suite|map_suite|is_map_pair" core/engine core/harness
refuse "only a program's main, and the library, choose the suites" '#\s*include\s*"core/suites/' \
    app ':!app/cli/main.cpp' ':!app/gui/main.cpp' ':!app/cli/library.*'
refuse "only core/text/unicode.cpp decodes text" '#\s*include\s*<utf8' platform core app ':!core/text/unicode.cpp'
# The build for Windows refuses this too, but it has no window.
! files '*.cpp' '*.h' | xargs grep -Plz 'auto\* (const )?\w+ =\s+(std::(ranges::)?\w*(find|bound|element)\w*\(|[\w.]+\.(begin|end)\(\))' ||
    fail "an iterator is bound to a pointer, which MSVC refuses"

say "clang-format and shellcheck"
files '*.cpp' '*.h' | xargs "clang-format$llvm" --dry-run --Werror
files '*.sh' dev .ci/run installer/appimage/AppRun | xargs shellcheck --external-sources

say "actionlint"
[[ -x build/actionlint/bin/actionlint ]] || micromamba create --quiet --yes --prefix "$root/build/actionlint" --channel conda-forge actionlint
build/actionlint/bin/actionlint

say "ruff and mypy"
ruff=$(python_tool ruff 'ruff==0.14.*')
"$ruff" check --no-cache tests tools
"$ruff" format --no-cache --check tests tools
/usr/bin/mypy --strict --cache-dir build/mypy tests/bench tests/support/planted.py tools

say "clang-tidy"
# Most of its time goes into headers, so CI gives it each folder as one file. A few checks, such as that for unused
# `using` declarations, look only at the file that is named, and so need a run outside CI.
by_folder=OFF
[[ -z ${CI:-} || $# -gt 0 ]] || by_folder=ON
rm -rf build/lint build/lint-mingw
cmake --preset lint -DTHREADLAT_UNITY=$by_folder >/dev/null
cmake --preset mingw-gui -B build/lint-mingw -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DTHREADLAT_GUI=OFF \
    -DTHREADLAT_UNITY=$by_folder >/dev/null
mingw_headers=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++
tidy() {
    local options=(-p build/lint)
    case $1 in
    platform/windows/* | build/lint-mingw/*)
        options=(-p build/lint-mingw --extra-arg=--target=x86_64-w64-mingw32 "--extra-arg=-isystem$mingw_headers"
            "--extra-arg=-isystem$mingw_headers/x86_64-w64-mingw32")
        ;;
    tests/fuzz/*) options+=('--extra-arg=-DTHREADLAT_READER="csv"') ;;
    examples/* | tests/library/*) options+=(--extra-arg=-isystem"$PWD/build/lint/include") ;;
    installer/*) options+=(--extra-arg=-D_FILE_OFFSET_BITS=64) ;;
    esac
    [[ $1 != build/* ]] || options+=(--config-file=.clang-tidy --checks=-bugprone-suspicious-include)
    options+=(--extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-everything --extra-arg=-Wshadow)
    options+=(--extra-arg=-fdelayed-template-parsing) # Checks a template where it is used, which halves the time.
    "clang-tidy$llvm" --quiet "${options[@]}" "$1" 2>&1 | grep -v 'warnings\? generated'
    return "${PIPESTATUS[0]}"
}

# The files that stand for whole folders, and then every source that is in none of them.
all_sources() {
    local folders
    mapfile -t folders < <(find build/lint -name 'unity_*.cxx' && find build/lint-mingw -name 'unity_windows_*.cxx')
    if ((${#folders[@]} == 0)); then
        files '*.cpp'
        return
    fi
    printf '%s\n' "${folders[@]}"
    files '*.cpp' | grep -vxFf <(sed -n "s|^#include \"$root/\(.*\)\"|\1|p" "${folders[@]}")
}
export -f tidy
export llvm mingw_headers
# shellcheck disable=SC2016 # for the inner shell
if (($#)); then printf '%s\n' "$@"; else all_sources; fi | xargs -P "$(nproc)" -n 1 bash -c 'tidy "$1"' _

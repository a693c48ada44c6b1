#!/usr/bin/env bash
# Writes build/dist/threadlat-VERSION-x64.msi, or without QT_WINDOWS_PREFIX the command-only ...-cli.msi.
# To test upgrades, MSI_VERSION gives the package another version and MSI_FOLDER another place.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
need build cross mingw msi
"$root/tools/cross-libraries.sh" mingw >&2

version=${MSI_VERSION:-$(project_version)}
work=$root/build/msi
support=$work/support
rm -rf "$work"
mkdir -p "$support/licenses" "$work/programs" "${MSI_FOLDER:=$root/build/dist}"

# copy_imports FILE: the DLLs that it needs and Windows does not have, and theirs in turn.
copy_imports() {
    local name found
    for name in $(x86_64-w64-mingw32-objdump -p "$1" | sed -n 's/^\s*DLL Name: //p'); do
        [[ ! -f $support/$name ]] || continue
        for found in "$QT_WINDOWS_PREFIX/bin/$name" "$(x86_64-w64-mingw32-g++-posix -print-file-name="$name")"; do
            if [[ $found == */* && -f $found ]]; then
                x86_64-w64-mingw32-strip -o "$support/$name" "$found"
                copy_imports "$found"
                break
            fi
        done
        [[ -f $support/$name || ! $name =~ ^(Qt|lib) ]] || fail "cannot find $name, which $1 needs"
    done
}

notices=(libhwloc-dev libcli11-dev libfmt-dev nlohmann-json3-dev mingw-w64-common gcc-mingw-w64-base)
if [[ -n ${QT_WINDOWS_PREFIX:-} ]]; then
    [[ -d $QT_WINDOWS_PREFIX/lib/cmake/Qt6Charts ]] || fail "QT_WINDOWS_PREFIX ($QT_WINDOWS_PREFIX) is not a Qt with Charts"
    window=yes preset=mingw-gui suffix='' programs=(threadlat threadlat-gui)
    notices+=(qt6-base-dev qt6-charts-dev qt6-svg-dev)
else
    say "QT_WINDOWS_PREFIX does not name a Qt for Windows, so this package has the command and no window"
    window=no preset=mingw suffix=-cli programs=(threadlat)
fi
build "$preset" "${programs[@]}"
for program in "${programs[@]}"; do
    x86_64-w64-mingw32-strip -o "$work/programs/$program.exe" "$root/build/$preset/bin/$program.exe"
done
if [[ $window == yes ]]; then
    mkdir "$support/platforms"
    x86_64-w64-mingw32-strip -o "$support/platforms/qwindows.dll" "$QT_WINDOWS_PREFIX/plugins/platforms/qwindows.dll"
    copy_imports "$work/programs/threadlat-gui.exe"
    copy_imports "$support/platforms/qwindows.dll"
    cp /usr/share/common-licenses/LGPL-3 "$support/licenses/LGPL-3.txt"
fi
cp "$root/LICENSE" "$support/licenses/threadlat.txt"
for package in "${notices[@]}"; do
    cp "/usr/share/doc/$package/copyright" "$support/licenses/${package%-dev}.txt"
done

cd "$work"
find support -type f | sort | wixl-heat --prefix support/ --directory-ref INSTALLDIR --component-group Support --var var.Support --win64 >support.wxs
wixl -a x64 -D Version="$version" -D Window="$window" -D Programs=programs -D Support=support -D Win64=yes \
    -D Icon="$(realpath --relative-to=. "$root/resources/windows/icon.ico")" -o threadlat.msi "$root/installer/msi/threadlat.wxs" support.wxs

# =-* is: set on install, take out on removal, for the machine. [~] keeps what PATH holds already.
printf '%s\r\n' $'Environment\tName\tValue\tComponent_' $'s72\tl255\tL255\ts72' $'Environment\tEnvironment' \
    $'Path\t=-*PATH\t[~];[INSTALLDIR]\tCommand' >Environment.idt
# 768 includes both ends of the range of versions to replace.
msiinfo export threadlat.msi Upgrade | sed 's/\t256\(\t.*OLDERFOUND\)/\t768\1/' >Upgrade.idt
msibuild threadlat.msi -q "DELETE FROM Upgrade"
msibuild threadlat.msi -i Upgrade.idt -i Environment.idt \
    -q "INSERT INTO InstallExecuteSequence (Action, Sequence) VALUES ('RemoveEnvironmentStrings', 3300)" \
    -q "INSERT INTO InstallExecuteSequence (Action, Sequence) VALUES ('WriteEnvironmentStrings', 5200)"
mv threadlat.msi "$MSI_FOLDER/threadlat-$version-x64$suffix.msi"
say "wrote $MSI_FOLDER/threadlat-$version-x64$suffix.msi"

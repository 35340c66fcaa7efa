# Unpacking other suites and architectures into a cache folder. Installing them would upgrade the system's libc.

platforms=${VEXLITE_PLATFORMS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/vexlite-platforms}

# unpack_once NAME COMMAND...: sets root to the folder NAME, which COMMAND fills unless it has done so before.
unpack_once() {
    root=$platforms/$1
    mkdir -p "$platforms"
    (
        flock 9
        [[ $(cat "$root.done" 2>/dev/null) != "$*" ]] || exit 0
        echo "Unpacking $1 into $platforms"
        rm -rf "$root"
        "${@:2}" &>"$root.log" || { cat "$root.log" >&2 && exit 1; }
        echo "$*" >"$root.done"
    ) 9>"$root.lock"
}

# from_debian SUITE ARCHITECTURE PACKAGE...: with all that they depend on, by an apt whose state is its own.
from_debian() {
    local state=$platforms/apt-$1-$2 file
    mkdir -p "$state/lists/partial" "$root/archives/partial" "$root"/usr/{bin,lib,lib64} &&
        : >"$state/status" &&
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $1 main" \
            >"$state/sources.list" || return
    [[ $1 != bookworm ]] || sed -i 'p; s|debian bookworm|debian-security bookworm-security|' "$state/sources.list"
    local apt=(apt-get -q -y -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "Dir::State::Lists=$state/lists"
        -o "Dir::State::status=$state/status" -o "Dir::State::extended_states=$state/marks" -o "Dir::Cache=$root"
        -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/nonexistent -o Debug::NoLocking=1)
    "${apt[@]}" update --error-on=any || return
    if [[ $1 == *-backports ]]; then
        (cd "$root/archives" && "${apt[@]}" download "${@:3}")
    else
        "${apt[@]}" install --download-only --no-install-recommends "${@:3}"
    fi || return
    ln -s usr/bin usr/lib usr/lib64 "$root"
    for file in "$root"/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$file" | tar -x --keep-directory-symlink -C "$root" || return
    done
    rm -r "$root/archives"
}

from_conda_forge() {
    micromamba create --yes --quiet --root-prefix "$platforms/mamba" --prefix "$root" --override-channels \
        --channel conda-forge "$@"
}

# as_installed COMMAND...: runs it with the files of $root laid over /usr, which no other process sees.
as_installed() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount sh -c 'mount -t overlay overlay -o "lowerdir=$0" /usr && exec "$@"' \
        "${layers:-$root/usr:/usr}" "$@"
}

# Shared by scripts/serve and scripts/test, which set $root first. `install LOCK` sets $venv to a
# virtual environment with Pansa and the pinned packages, and does nothing else if it has them.

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

require_linux() {
    [ "$(uname -s)" = Linux ] ||
        fail "Pansa runs on Linux: use WSL2 on Windows, Docker on macOS (see docs/deployment.md)."
}

# Sets $python to $PYTHON, or else to the first one on PATH that will do.
find_python() {
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        set -- python3 python3.14 python3.13 python3.12 python3.11 python
    fi
    without_venv="" too_old=""
    for python; do
        version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) ||
            continue
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            too_old=${too_old:-" $python is only $version."}
        elif "$python" -c 'import ensurepip, venv' 2>/dev/null; then
            [ -n "${PYTHON:-}" ] || [ -z "${prefers_system_build:-}" ] || take_system_build
            return
        else
            without_venv=${without_venv:-$version}
        fi
    done
    [ -z "$without_venv" ] || fail "Python $without_venv is here, but its venv module is not." \
        "On Debian and Ubuntu: sudo apt install python$without_venv-venv"
    fail "Pansa needs Python 3.11 or later.$too_old" \
        "Install one (on Debian and Ubuntu: sudo apt install python3 python3-venv)," \
        "or give its path in the variable PYTHON."
}

# The distribution's build of the same $version is optimised. It takes a quarter less time than
# one that was compiled with the defaults, as pyenv's are.
take_system_build() {
    if "/usr/bin/python$version" -c 'import ensurepip, venv' 2>/dev/null; then
        python=/usr/bin/python$version
    fi
}

# In the checkout, unless that or its environment is someone else's.
choose_venv() {
    venv=$root/.venv
    if [ -O "$root" ] && [ -w "$root" ] && { [ ! -e "$venv" ] || [ -O "$venv" ]; }; then
        return
    fi
    venv=${XDG_CACHE_HOME:-${HOME:?Set HOME to a folder that you can write}/.cache}
    venv=$venv/pansa/venv-$(printf %s "$root" | cksum | cut -d ' ' -f 1)
}

# Changes whenever installing again would give something else.
fingerprint() {
    {
        printf '%s\n' "$root"
        command -v npm || true
        cat "$lock" "$root/pyproject.toml" "$root"/service/editor/*.js*
    } | cksum
}

is_installed() {
    [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$(fingerprint)" ]
}

pip_install() {
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps "$@"
}

# If the lock has uv, which is several times quicker. It does not read pip's settings, so pip may
# still succeed where this fails.
install_with_uv() {
    uv=$(grep '^uv==' "$lock" 2>/dev/null) && pip_install "$uv" &&
        "$venv/bin/uv" pip install --quiet --no-deps --python "$venv" --requirement "$lock"
}

install() {
    # Without bytecode on disk, every start would compile Pansa again.
    unset PYTHONDONTWRITEBYTECODE PYTHONHOME
    choose_venv
    lock=$root/requirements/$1.txt stamp=$venv/installed-$1
    is_installed && return
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 && python="" || find_python
    mkdir -p "$venv" || fail "Set XDG_CACHE_HOME to a folder that you can write."
    (
        # Two scripts that start together install one after the other.
        if command -v flock >/dev/null; then flock 9; fi
        is_installed && exit
        echo "Installing Pansa and its dependencies in $venv ..." >&2
        if [ -n "$python" ]; then
            rm -f "$venv"/bin/python* "$venv"/installed-*
            "$python" -m venv "$venv" || exit
        fi
        { install_with_uv || pip_install --requirement "$lock"; } &&
            pip_install --no-build-isolation --editable "$root" && fingerprint >"$stamp"
    ) 9>"$venv/install.lock" ||
        fail "Installing failed; the cause is above. It needs to reach a Python package index."
}

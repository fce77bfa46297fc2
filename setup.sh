#!/usr/bin/env bash
# Sets aerosol_sim up on Debian or Ubuntu. The CUDA Toolkit is used if it is there, never installed.
set -euo pipefail
cd "$(dirname "$0")"

build_packages=(build-essential cmake pkg-config fonts-dejavu-core libassimp-dev libcglm-dev
    libcsv-dev libexpat1-dev libicu-dev libjansson-dev libpng-dev libsdl2-dev
    libfreetype-dev libjpeg-dev libminizip-dev libnlopt-dev zlib1g-dev)
test_packages=(ffmpeg file git gmsh groff-base libcmocka-dev lintian locales parallel python3-numpy
    python3-pil python3-scipy python3-pytest python3-venv python3-vtk9 xauth xdotool xvfb)

usage() {
    cat <<'TEXT'
usage: ./setup.sh                         install what is missing, build, run the default scene
       ./setup.sh test [CTEST_OPTION...]  install what the tests need, build, run them
       ./setup.sh wheel                   make a Python wheel for other machines, in build/dist
       ./setup.sh packages [PACKAGE...]   only install: what the tests need, and these
TEXT
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; assuming that the equivalents are installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update || echo "Going on with the package lists at hand" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends "${missing[@]}"
}

# The Python tools that Debian lacks go into build/venv, which also sees the system's NumPy.
install_python_tools() {
    if [[ -x build/venv/bin/python ]] && cmp --quiet {tests,build/venv}/requirements.txt; then
        return
    fi
    echo "Installing tests/requirements.txt in build/venv"
    /usr/bin/python3 -m venv --clear --system-site-packages build/venv
    build/venv/bin/python -m pip install --quiet --no-compile --requirement tests/requirements.txt
    # From these the tests of `pip install` fill their fresh environments, with no network.
    build/venv/bin/python -m pip download --quiet --dest build/venv/wheels \
        --constraint tests/requirements.txt scikit-build-core ninja 'numpy>=2.2,<2.4'
    cp tests/requirements.txt build/venv
}

# A clang, unlike gcc, comes without its OpenMP.
add_compiler_packages() {
    local major
    # shellcheck disable=SC2086 # CC may have arguments
    major=$(${CC:-cc} -E -P - <<<'#if __has_include(<omp.h>)
#else
__clang_major__
#endif' 2>/dev/null | tr -cd 0-9) || true
    if [[ -n $major ]]; then
        build_packages+=("libomp-$major-dev")
    fi
}

build() {
    cmake -B build && cmake --build build --parallel "$(nproc)" "$@"
}

# An nvcc can pass its trial and still fail on the kernels. The next run tries it again.
build_program() {
    rm -f build/cuda_report.txt
    if ! build --target aerosol_sim; then
        grep --quiet --no-messages '^CUDA .* is used' build/cuda_report.txt || exit 1
        AEROSOL_CUDA_FAILED=1 build --target aerosol_sim
    fi
    cat build/cuda_report.txt
}

run_default_scene() {
    if [[ -n ${DISPLAY:-} || -n ${WAYLAND_DISPLAY:-} ]]; then
        exec build/aerosol_sim
    fi
    build/aerosol_sim --frames 300 --screenshot build/screenshot.png
    echo "There is no display, so five seconds ran without a window: see $PWD/build/screenshot.png"
}

add_compiler_packages
case ${1:-} in
"")
    install_missing "${build_packages[@]}"
    build_program
    run_default_scene
    ;;
test)
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    install_python_tools
    build
    ctest --test-dir build --parallel "$(nproc)" --timeout 300 --output-on-failure \
        --no-tests=error "${@:2}"
    ;;
wheel)
    install_missing "${build_packages[@]}" python3-venv
    install_python_tools
    build/venv/bin/python app/python/make_wheel.py build/dist
    ;;
packages)
    install_missing "${build_packages[@]}" "${test_packages[@]}" "${@:2}"
    install_python_tools
    ;;
-h | --help)
    usage
    ;;
*)
    usage >&2
    exit 2
    ;;
esac

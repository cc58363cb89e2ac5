import os
from pathlib import Path

import pytest
from conftest import BUILD, CMAKE, ROOT, STRICT, cmake_build, link_flags, need, pkg_config, run

ANSWER = "30 70 150 240\n"


def test_find_package(prefix: Path, consumer: Path) -> None:
    cmake_build(consumer, consumer / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert run(consumer / "build/shared") == run(consumer / "build/static") == ANSWER


def test_a_missing_component_is_named(prefix: Path, consumer: Path) -> None:
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCOMPONENTS=cobol"]
    said = run(CMAKE, "-G", "Ninja", "-S", consumer, "-B", consumer / "build", *options, fails=True)
    assert "The component cobol is not available" in said


def test_pkg_config(prefix: Path, consumer: Path) -> None:
    static = pkg_config(prefix, "--cflags", "--libs", "--static")
    static[static.index("-lwavefold")] = "-l:libwavefold.a"
    for flags in (link_flags(prefix), static):
        run("cc", "-std=c99", *STRICT, "main.c", *flags, folder=consumer)
        assert run(consumer / "a.out") == ANSWER


def test_the_command_uses_the_moved_library(prefix: Path) -> None:
    command = prefix / "bin/wavefold"
    assert f"libwavefold.so.0 => {prefix}" in run("ldd", command)
    assert pkg_config(prefix, "--modversion")[0] in run(command, "--version")


def test_no_package_file_names_the_checkout(prefix: Path) -> None:
    files = [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]
    assert files
    for text in map(Path.read_text, files):
        assert not any(str(folder) in text for folder in (ROOT, BUILD, prefix.with_name("first")))


def test_deb(tmp_path: Path, consumer: Path) -> None:
    need("dpkg-deb", "dpkg-shlibdeps", "file")
    run(os.environ["CPACK"], "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("wavefold-*.deb")
    depends = run("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ("g++", "libjansson4", "libboost-context"))
    run("dpkg-deb", "--raw-extract", deb, tmp_path / "root")
    assert "ldconfig" in (tmp_path / "root/DEBIAN/postinst").read_text()
    run("cc", "main.c", *link_flags(tmp_path / "root/usr"), folder=consumer)
    assert run(consumer / "a.out") == ANSWER


@pytest.mark.parametrize("name", ["conjugate_gradient", "softmax"])
def test_an_example_needs_only_the_package(prefix: Path, tmp_path: Path, name: str) -> None:
    source = ROOT / "examples" / f"{name}.c"
    assert (
        run("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", source, *link_flags(prefix), folder=tmp_path)
        == ""
    )


def test_an_example_with_a_shared_header_needs_cmake_too(prefix: Path, tmp_path: Path) -> None:
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(examples C)", "find_package(wavefold REQUIRED)"]
    for name in ("cell_lists", "triplets_to_csr"):
        lines += [
            f'add_executable({name} "{ROOT}/examples/{name}.c")',
            f"target_link_libraries({name} PRIVATE wavefold::wavefold)",
            f"wavefold_embed_headers({name} shared_headers HEADERS {name}.h",
            f'                       BASE_DIRECTORY "{ROOT}/examples")',
        ]
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    cmake_build(
        tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_C_FLAGS=-Wall -Werror"
    )

"""A locale with a decimal comma changes nothing."""

import subprocess

from conftest import Program

OUTPUTS = {"--paper": "paper.png", "--thickness": "film.csv", "--hits": "hits.csv",
           "--particles": "air.csv"}


def results(program: Program) -> list[object]:
    flags = [word for pair in OUTPUTS.items() for word in pair]
    stats = program.stats("--frames", "10", "--set", "can.a.speed=20.5", *flags)
    assert stats["particles"]["on_paper"] > 0
    del stats["timing"]
    files = [(program.folder / name).read_bytes() for name in OUTPUTS.values()]
    return [stats, program.run("--print-config").stdout, *files]


def test_german_locale_gives_the_same_files(program: Program) -> None:
    program.write("config.ini", "[paper]\nresolution = 32\n"
                                "[can.a]\nrate = 6000.5\npath = path.csv\n")
    program.write("path.csv", "t,x,y,z\n0,-0.1,0,0.25\n0.5,0.1,0,0.25\n")
    program.env["LC_ALL"] = "C"
    expected = results(program)

    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", program.folder / "de_DE.UTF-8"],
                   check=True)
    program.env |= {"LOCPATH": str(program.folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=program.env) == b",\n"
    assert results(program) == expected

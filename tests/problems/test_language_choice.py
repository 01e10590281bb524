import pytest

from pansa_problems.language_choice import language_of_file
from pansa_problems.languages import LANGUAGES
from pansa_problems.reader.languages import allowed_languages

C = "int main(void)\r\n{\r\n  return 0\r\n}\r\n"
PYTHON = "class A: pass\ndef main():\n    seen = {1: 2};\n    print(f'({seen}) {A}')\nmain()\n"


@pytest.mark.parametrize(
    ("name", "source", "language"),
    [
        ("a.c", C, "c"),
        ("a.C", C, "cpp"),
        ("풀이.CPP", C, "cpp"),
        ("a.b.cc", LANGUAGES["cpp"].skeleton, "cpp"),
        ("Other.java", "class Other {}", "java"),
        ("A.PY", PYTHON, "python3"),
        ("a.c", PYTHON, None),
        ("Main.java", PYTHON, None),
        ("a.txt", C, None),
        ("c", C, None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_ending_names_the_language_unless_the_file_holds_python(
    name, source, language, encoding
):
    assert language_of_file(name, source.encode(encoding)) == language


@pytest.mark.parametrize(
    ("metadata", "additions", "allowed"),
    [
        ("", "", set()),
        ("languages: all", "", set()),
        ("languages: [python3, kotlin]", "", {"python3", "pypy3"}),
        ("languages: c java", "", {"c", "java"}),
        ("", "calls: true\nreference: accepted/f.py", {"python3", "pypy3"}),
    ],
)
def test_a_package_says_which_languages_it_takes(metadata, additions, allowed):
    files = {"problem.yaml": f"name: A\n{metadata}".encode(), "pansa.yaml": additions.encode()}
    assert allowed_languages(files) == allowed

"""The tuner loses nothing that an editor or another server has put in the macro file."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import columns
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.tuning.data import Chunked
from harem.tuning.macro_file import MacroFile
from harem.tuning.macros import Macro, Work
from harem.tuning.session import Session
from harem.tuning.tuner import Tuner

TEXT = """\
# Für später
Rules = [
  'NP: <DT><NN>',  # the usual
  'NP: <NN>',
]

# Days
[[Macro]]
name  = 'DAY'   # short
By    = 'Word'
match = '''yesterday
[[macro]] # today'''

# Animals
[[Macro]]
name  = 'PET'
by    = 'word'
match = 'dog'  # more to come
"""
INLINE = "macro = [\n  {name = 'PET', by = 'word', match = 'dog'},  # more to come\n]  # Animals"
A, B = Macro("A", "word", "the"), Macro("B", "word", "food")


@pytest.fixture
def path(file):
    return file("m.toml", TEXT)


@pytest.fixture
def train(file):
    return file("train.txt", columns(*["the/DT/B-NP dog/NN/I-NP yesterday/NN/B-NP", "the/DT/B-NP food/NN/I-NP"] * 6))


@pytest.fixture
def serve(train, path, tmp_path):
    return lambda: Session(
        Tuner(Chunked(train), None, None, "english"), MacroFile(path).known.work, path, tmp_path / "out"
    )


def click(session, macros):
    session.change(replace(session.now.work, macros=macros), session.revision)


def add(session, macro):
    click(session, [*session.now.work.macros, macro])


def names(path):
    return [macro.name for macro in MacroFile(path).known.work.macros]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r\n")])
def test_a_change_touches_only_its_own_line(serve, path, encoding, end):
    path.write_bytes(data := TEXT.replace("\n", end).encode(encoding))
    session = serve()
    day, pet = session.now.work.macros
    click(session, [day, replace(pet, match="cat")])
    assert path.read_bytes() == data.replace(b"'dog'", b"'cat'")
    session.undo()
    assert path.read_bytes() == data


def test_comments_go_with_their_own_macro(serve, path):
    session = serve()
    click(session, [replace(session.now.work.macros[1], name="DOG"), A])
    assert "# Days\n# short\n\n# Animals\n[[Macro]]\nname  = 'DOG'\n" in path.read_text()


@pytest.mark.parametrize("text", [TEXT, INLINE, "# Animals"], ids=["tables", "inline", "empty"])
@given(data=st.data())
def test_any_changes_keep_every_comment(file, text, data):
    source = MacroFile(file("m.toml", text))
    macros = st.lists(st.sampled_from([*source.known.work.macros, A, B, replace(A, tag="DT")]), max_size=4)
    rules = st.lists(st.sampled_from(["NP: <DT><NN>", "NP: <NN>", "NP: <#>"]), max_size=3)
    for _ in range(3):
        work = Work(rules=data.draw(rules), refused=data.draw(rules), macros=data.draw(macros))
        source.change(source.known.work, work)
        assert MacroFile(source.path).known.work == work
    for comment in "# Für später", "# the usual", "# Days", "# short", "# Animals", "# more to come":
        assert source.path.read_text().count(comment) == text.count(comment)


def test_an_edit_on_disk_survives_a_click_an_undo_and_the_export(serve, path, tmp_path):
    session = serve()
    path.write_text(edited := TEXT.replace("'dog'", "'dog cat'") + "# new\n")
    add(session, A)
    assert path.read_text().startswith(edited)
    assert session.state()["work"].macros[1:] == [Macro("PET", "word", "dog cat"), A]
    path.write_text(path.read_text().replace("'DAY'", "'TIME'"))
    session.undo()
    assert names(path) == ["TIME", "PET"]
    path.write_text(path.read_text() + "# last\n")
    session.export()
    assert (tmp_path / "out/macros.toml").read_text() == path.read_text()


def test_two_servers_keep_each_others_changes(serve, path):
    one, other = serve(), serve()
    add(one, A)
    add(other, B)
    assert names(path) == ["DAY", "PET", "A", "B"]
    one.undo()
    assert [macro.name for macro in other.state()["work"].macros] == names(path) == ["DAY", "PET", "B"]


def test_changes_at_the_same_moment_all_arrive(path):
    base, files = MacroFile(path).known.work, {f"M{n}": MacroFile(path) for n in range(8)}

    def change(name):
        files[name].change(base, replace(base, macros=[*base.macros, Macro(name, "word", "a")]))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(change, files))
    assert sorted(names(path)[2:]) == list(files)


@pytest.mark.parametrize(("new", "cause"), [("'dog cat'", "has been changed in the file"), ("'dog", "not valid TOML")])
def test_a_conflict_or_a_mistake_leaves_the_file_alone(serve, path, new, cause):
    session = serve()
    path.write_text(edited := TEXT.replace("'dog'", new))
    with pytest.raises(InputError, match=cause):
        click(session, session.now.work.macros[:1])
    assert path.read_text() == edited
    assert ("TOML" in session.state()["fault"]) == ("TOML" in cause)


def test_the_page_follows_a_new_language(serve, path):
    session = serve()
    path.write_text("language = 'portuguese'\n" + TEXT)
    assert session.state()["work"].language == session.tuner.splitter.language == "portuguese"


def test_a_search_adds_to_its_own_macro_file(run_harem, train, file):
    path = file("out/macros.toml", "# Mine\n")
    run_harem("tune", train, "--macros", path, "--splits", 1, "--out", path.parent)
    assert path.read_text().startswith("# Mine\n\n[[macro]]\n")

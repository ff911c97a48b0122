"""The right source is scored, whole, cycle after cycle."""

import shutil

import pytest
from projects import NAMES, PEOPLE, commit_in, git_in

needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")


def commits(outcome):
    return [each["commit"][:8] for each in outcome.json["records"]]


@pytest.mark.parametrize("branch", ["main", "HEAD", "refs/heads/main", "heads/main", "origin/main"])
def test_a_branch_is_followed_though_a_tag_has_its_name(project, run_harem, branch):
    project.git("tag", "main")
    config = project.config(f'branch = "{branch}"')
    for number in range(3):
        head = project.commit(f"Change {number}", NAMES)
        assert commits(run_harem("watch", config, "--json")) == [head]


@pytest.mark.parametrize("name", ["stable", "refs/tags/stable", "refs/pull/1/head"])
def test_a_tag_or_another_ref_is_followed_as_it_moves(project, run_harem, name):
    config = project.config(f'branch = "{name}"')
    for _ in range(3):
        marked = project.commit("Marked", NAMES)
        project.git("tag", "-fam", "Stable", "stable")
        project.git("update-ref", "refs/pull/1/head", "HEAD")
        project.commit("Later", PEOPLE)
        assert commits(run_harem("watch", config, "--json")) == [marked]


def test_a_deleted_branch_is_not_scored_from_the_copy(project, run_harem):
    project.git("branch", "topic")
    run_harem("watch", config := project.config('branch = "topic"'))
    project.git("branch", "-D", "topic")
    assert "no branch or tag topic" in run_harem("watch", config, status=1).out


@pytest.mark.parametrize("revision", ["origin/main", "origin/main~0", "origin", "@{upstream}", "main", "HEAD~1"])
def test_since_starts_where_a_clones_branch_forked(project, run_harem, tmp_path, revision):
    git_in(tmp_path, "clone", "-q", "source", clone := tmp_path / "clone")
    git_in(clone, "checkout", "-qb", "topic", "--track", "origin/main")
    (clone / "names.sed").write_text(PEOPLE)
    culprit = commit_in(clone)
    project.commit("Meanwhile", NAMES)
    git_in(clone, "fetch", "-q")
    outcome = run_harem("watch", project.config(repository="clone"), "--since", revision, "--json", status=1)
    assert commits(outcome) == [project.first, culprit]


def test_since_origin_works_for_a_url_and_in_place(project, run_harem, tmp_path):
    project.git("checkout", "-qb", "topic")
    head = project.commit("Topic", NAMES)
    config = project.config('branch = "topic"', repository=(tmp_path / "source").as_uri())
    assert commits(run_harem("watch", config, "--since", "origin/main", "--json")) == [project.first, head]
    assert "no such revision" in run_harem("watch", config, "--since", "origin/other", status=2).err
    git_in(tmp_path, "clone", "-q", "source", clone := tmp_path / "clone")
    shutil.copy(tmp_path / "gold.txt", clone)
    config = shutil.copy(project.config(repository=""), clone)
    assert commits(run_harem("watch", config, "--since", "origin/main", "--json")) == [project.first, head]


def test_since_keeps_no_result_that_is_stale(project, run_harem):
    culprit = project.commit("Lose the places", PEOPLE)
    project.commit("Later", PEOPLE)
    run_harem("watch", config := project.config(), "--since", "HEAD~1")
    assert f"began at {culprit}" in run_harem("watch", config, "--since", "HEAD~2", status=1).out
    run_harem("watch", config, "--since", "HEAD", status=1)
    mended = project.config(command="sed -E -e 's,Rui|Ana,<PER>&</PER>,g' -e 's,Faro|Braga,<LOC>&</LOC>,g'")
    assert "No significant drop" in run_harem("watch", mended, "--since", "HEAD~2").out


def test_since_honours_a_drop_that_was_accepted(project, run_harem):
    project.commit("Lose the places", PEOPLE)
    project.commit("Later", PEOPLE)
    run_harem("watch", config := project.config(), "--since", "HEAD~2", status=1)
    run_harem("history", project.history, "--accept", 2)
    assert run_harem("watch", config, "--since", "HEAD~2", "--json").json["status"] == "OK"


@pytest.fixture
def nested(project, file, tmp_path):
    """The rules are in a submodule of a submodule, each named by a relative URL."""
    file("rules/names.sed", NAMES)
    file("library/README", "")
    for name in "rules", "library":
        git_in(tmp_path / name, "init", "-q")
        commit_in(tmp_path / name)
    for outer, inner in ("library", "rules"), ("source", "library"):
        git_in(tmp_path / outer, "submodule", "add", "-q", f"../{inner}", f"the {inner}")
        commit_in(tmp_path / outer)
    return "sed -E -f 'the library/the rules/names.sed'"


@pytest.mark.parametrize("clone", [(), ("--bare",), ("--recursive",)])
def test_submodules_are_checked_out_at_their_commits(project, nested, run_harem, file, tmp_path, clone):
    git_in(tmp_path, "clone", "-q", *clone, "source", "clones/copy")
    if "--bare" in clone:
        git_in(tmp_path / "clones/copy", "config", "remote.origin.fetch", "+refs/heads/*:refs/heads/*")
    config = project.config(command=nested, repository="clones/copy")
    file("rules/names.sed", PEOPLE)
    commit_in(tmp_path / "rules")
    for _ in range(2):
        assert "recall 100.00" in run_harem("watch", config).out
    for outer in "library", "source":
        git_in(tmp_path / outer, "submodule", "update", "-q", "--remote")
        culprit = commit_in(tmp_path / outer)
    git_in(tmp_path / "clones/copy", "fetch" if "--bare" in clone else "pull", "-q")
    assert f"began at {culprit}" in run_harem("watch", config, status=1).out


def test_a_submodules_unpushed_commit_is_scored(project, nested, run_harem, file, tmp_path):
    file("source/the library/own.sed", NAMES)
    commit_in(tmp_path / "source/the library")
    commit_in(tmp_path / "source")
    assert "recall 100.00" in run_harem("watch", project.config(command="sed -E -f 'the library/own.sed'")).out


def test_a_folder_without_its_submodules_is_no_first_reference(project, nested, run_harem, tmp_path):
    git_in(tmp_path, "clone", "-q", "source", clone := tmp_path / "clone")
    (clone / "watch.toml").write_text('[[target]]\nname = "pt"\ngold = "../gold.txt"\ncommand = "cat"')
    for _ in range(2):
        printed = run_harem("watch", clone / "watch.toml", status=1).out
        assert "no entities at all" in printed
        assert "Submodules are not checked out: the library" in printed


@needs_lfs
@pytest.mark.parametrize("where", ["source", "bare", "clone"])
def test_large_files_are_fetched(project, run_harem, tmp_path, monkeypatch, where):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    project.git("lfs", "install")
    project.git("lfs", "track", "*.sed")
    project.commit("Large", NAMES + "\n")
    git_in(tmp_path, "init", "-q", "--bare", "bare")
    project.git("remote", "add", "origin", (tmp_path / "bare").as_uri())
    culprit = project.commit("Lose the places", PEOPLE)
    project.git("push", "-q", "origin", "main")
    git_in(tmp_path, "clone", "-q", (tmp_path / "bare").as_uri(), "clone")  # it has only the last version
    config = project.config(repository=(tmp_path / where).as_uri() if where == "bare" else where)
    assert f"began at {culprit}" in run_harem("watch", config, "--since", "HEAD~1", status=1).out
    (tmp_path / "gitconfig").unlink()  # as for a user who never ran git lfs install
    assert "recall 50.00" in run_harem("watch", config, status=1).out


@needs_lfs
def test_a_submodules_large_files_are_fetched(project, run_harem, file, tmp_path):
    model = file("model/names.sed", NAMES).parent
    for arguments in ("init", "-q"), ("lfs", "install", "--local"), ("lfs", "track", "*.sed"):
        git_in(model, *arguments)
    commit_in(model)
    project.git("submodule", "add", "-q", "../model")
    commit_in(tmp_path / "source")
    for _ in range(2):
        assert "recall 100.00" in run_harem("watch", project.config(command="sed -E -f model/names.sed")).out

"""Drops that fall between cycles, or in few units."""

from projects import NAMES


def test_a_commit_is_not_blamed_for_those_that_no_cycle_scored(run_harem, project):
    config = project.config()
    run_harem("watch", config)
    culprit = project.commit("Lose the places", "".join(line for line in NAMES.splitlines(True) if "LOC" not in line))
    project.git("commit", "--allow-empty", "-m", "Nothing")
    printed = run_harem("watch", config, status=1).out
    assert "it began at" not in printed and f"1 commit that no cycle has scored (--since {project.first[:8]}" in printed
    run_harem("watch", config, "--since", project.first[:8], status=1)
    assert f"it began at {culprit[:8]}" in run_harem("watch", config, status=1).out


def test_a_large_loss_in_few_of_many_documents_is_an_error(run_harem, file, tmp_path):
    def corpus(lost):
        return "".join(
            f"# newdoc id = d{n}\n" + f"Rui{n} {'O' if n < lost else 'B-PER'}\nsaiu O\n\n" * 20 for n in range(12)
        )

    gold, history = file("gold", corpus(0)), ("--history", tmp_path / "history.sqlite")
    run_harem("record", gold, gold, *history)
    assert "the loss is plain" in run_harem("record", gold, file("run", corpus(4)), *history, status=1).out

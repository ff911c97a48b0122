"""Scenario files and collections that are known by name."""

import pytest
from helpers import GOLD, GOOD, ROOT, WEAK

import harem
from harem.base.files import checksum
from harem.settings import scenario_files
from harem.settings.declared import gather
from harem.watch.config import read_config
from harem.workspace.download import COLLECTIONS


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_shipped_scenario_is_found_by_name(run_harem, tmp_path):
    (tmp_path / "papers").mkdir()
    signature = harem.evaluate(GOLD, GOOD, filter=ROOT / "filters/papers.toml").signature
    assert harem.evaluate(GOLD, GOOD, filter="papers").signature == signature
    assert signature in run_harem("compare", GOLD, GOOD, WEAK, "--filter", "Papers").err
    assert "papers, papers-total" in run_harem("evaluate", GOLD, GOOD, "--filter", "paper", status=2).err


@pytest.mark.parametrize("own", ["papers", "papers.toml", "filters/papers.toml"])
def test_a_users_own_comes_first(file, own):
    file(own, 'categories = "LOCAL"')
    assert gather("papers").given() == {"categories": "LOCAL"}


def test_a_wheel_has_them_inside_the_package(file, tmp_path, monkeypatch):
    file("site/harem/template/filters/papers.toml", 'categories = "OBRA"')
    monkeypatch.setattr(scenario_files, "_PACKAGE", tmp_path / "site/harem")
    assert gather("papers").categories == "OBRA"


def test_a_watch_looks_beside_its_own_file(file):
    target = '[[target]]\nname = "a"\ngold = "g"\ncommand = "c"\nfilter = "papers"\nsettings.where.Year = [1, 2]'
    config = read_config(file("project/watch.toml", target))
    file("papers.toml", 'categories = "OBRA"')
    settings = config.settings_of(config.target[0])
    assert settings.flatten and settings.where == ("Year=1", "Year=2")
    file("project/filters/papers.toml", 'categories = "LOCAL"')
    assert config.settings_of(config.target[0]).categories == "LOCAL"


def test_first_harems_xml_edition(data):
    (edition,) = (each for each in COLLECTIONS if each.saved_as == "harem1-xml.xml")
    path = data / "harem1" / edition.file
    assert checksum(path.read_bytes()) == edition.sha256
    assert sum(len(document.entities) for document in harem.read(path)) == 5065

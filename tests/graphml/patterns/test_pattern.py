import pytest
from hypothesis import given
from hypothesis import strategies as st

from argatlas.graphml.patterns import BUILTIN, Pattern, load_pattern
from argatlas.model import InputError, LimitError, UsageError


def test_ibis_is_the_papers_pattern_with_replies_pointing_to_parents():
    pairs = {("Issue", "Topic"), ("Idea", "Issue"), ("Pro", "Idea"), ("Con", "Idea")}
    assert set(load_pattern("ibis").links) == pairs
    assert set(load_pattern("ibis-nested").links) > pairs | {("Issue", "Issue"), ("Con", "Pro")}


def test_iat_allows_exactly_the_links_of_the_theory():
    pairs = {tuple(p.split(">")) for p in "L>TA TA>L L>YA TA>YA YA>I YA>L CA>RA".split()}  # noqa: SIM905
    for relation in ("RA", "CA", "MA"):
        pairs |= {("YA", relation), ("I", relation), (relation, "I")}
    assert set(load_pattern("iat").links) == pairs


@pytest.mark.parametrize("name", BUILTIN)
def test_a_pattern_travels_as_json_values(name):
    pattern = load_pattern(name)
    assert Pattern.from_dict(pattern.as_dict()) == pattern


def test_a_typed_file_may_have_a_bom_another_case_and_no_labels(tmp_path):
    path = tmp_path / "qa.toml"
    path.write_bytes('\ufeffLinks = [\r\n["Réponse", "Question"], ["réponse", "RÉPONSE"]]'.encode())
    pattern = load_pattern(path)
    assert (pattern.name, pattern.labels) == ("qa", ("Réponse", "Question"))
    assert pattern.allows("RÉPONSE", "question")
    assert not pattern.allows("Question", "Réponse")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('links = [["a", "b"]', "not TOML"),
        ('labels = ["a"]', "links must be a list"),
        ('links = [["a", "b", "c"]]', "link 1"),
        ('labels = ["a"]\nlinks = [["a", "b"]]', "'b', which is not in labels"),
        ('labels = "a"\nlinks = []', "labels must be a list"),
        ('edges = [["a", "b"]]', "'edges' is unknown"),
        ("name = 3\nlinks = []", "name must be text"),
    ],
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.toml.*{cause}"):
        load_pattern(tmp_path / "mine.toml")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(UsageError, match="ibis, ibis-nested, arg, iat"):
        load_pattern("ibiss")


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "big.toml").write_bytes(b" " * 1_000_001)
    with pytest.raises(LimitError):
        load_pattern(tmp_path / "big.toml")


label = st.text(st.characters(codec="utf-8"), min_size=1, max_size=6).filter(str.strip)


@given(st.lists(st.tuples(label, label), max_size=4))
def test_any_labels_survive_toml(tmp_path_factory, links):
    pattern = Pattern.from_dict({"links": links}, "p")
    path = tmp_path_factory.getbasetemp() / "written.toml"
    path.write_text(pattern.as_toml(dict.fromkeys(pattern.links, "2 links")), encoding="utf-8")
    assert load_pattern(path) == pattern

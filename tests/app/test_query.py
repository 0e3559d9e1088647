import csv
import io

import debates
import pytest

from argatlas import UsageError


@pytest.fixture(scope="module")
def loaded(atlas, module_corpus, tmp_path_factory):
    debates.load(atlas, module_corpus, tmp_path_factory.mktemp("debates"))
    return module_corpus


def test_list_needs_no_database(cli):
    listed = {query["name"]: query for query in cli("query", "--list", "--json").json}
    assert len(listed) >= 25
    assert listed["search"]["parameters"][0] == {
        "name": "text",
        "description": "the words",
        "required": True,
        "default": None,
    }
    assert "speakers corpus [document] [layer]" in cli("query", "--list").out
    assert cli("query", "--list", "speakers").out == listed["speakers"]["cypher"]


def test_a_document_named_like_a_number_stays_text(atlas, cli, loaded):
    named = ["claims_supported", "-c", loaded, "--param", "document=2024", "--param", "limit=1"]
    assert [row["id"] for row in cli("query", *named, "--json").json] == ["I2"]
    assert len(atlas.query("claims_supported", corpus=loaded, document=2024, limit=1)) == 1
    typed = ["RETURN $document AS d, $n AS n, $word AS w", "-p", "document=2024", "-p", "n=[1]"]
    assert cli("query", *typed, "-p", "word=a=b", "--json").json == [
        {"d": "2024", "n": [1], "w": "a=b"}
    ]


def test_whole_numbers_beside_nulls_stay_whole(cli, server):
    cypher = "UNWIND [[9007199254740993, 'a'], [null, null]] AS x RETURN x[0] AS n, x[1] AS t"
    assert cli("query", cypher, "--json").json == [
        {"n": 9007199254740993, "t": "a"},
        {"n": None, "t": None},
    ]
    assert cli("query", cypher, "--csv").out.splitlines()[1:] == ['9007199254740993,"a"', '"",""']


def test_csv_holds_no_formula(cli, server):
    out = cli("query", "RETURN '=1+1' AS `=a`, -1 AS n, ['é'] AS list", "--csv").out
    assert list(csv.reader(io.StringIO(out))) == [["'=a", "n", "list"], ["'=1+1", "-1", '["é"]']]


def test_an_empty_answer_keeps_its_columns(cli, server):
    assert cli("query", "UNWIND [] AS x RETURN x", "--csv").out.split() == ['"x"']
    assert cli("query", "UNWIND [] AS x RETURN x", "--json").json == []


def test_cut_rows_are_reported_beside_the_json(cli, server):
    called = cli("query", "UNWIND [1, 2, 3] AS x RETURN x", "--max-rows", 2, "--json")
    assert (called.status, called.json) == (0, [{"x": 1}, {"x": 2}])
    assert "only the first 2 rows" in called.err


def test_a_relationship_names_the_nodes_at_its_ends(atlas, loaded):
    [(path, link)] = atlas.query(
        "MATCH (:Argatlas {corpus: $corpus, name: 'square'})-[:HAS]->()-[:HAS]->(p {id: 'slow'}) "
        "MATCH path = (p)<-[link:REPLIES_TO]-() RETURN path, link",
        corpus=loaded,
    ).to_numpy()
    ids = {node["id"]: node["properties"]["id"] for node in path["nodes"]}
    assert (ids[link["start"]], link["type"], ids[link["end"]]) == ("big", "REPLIES_TO", "slow")
    assert path["relationships"] == [link]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["speekers"], "Did you mean speakers"),
        (["speakers", "-p", "documents=x"], "no parameter documents"),
        (["speakers", "-p", "document=nope"], "no document 'nope'"),
        (["speakers", "-p", "layer=nope"], "no layer named 'nope'"),
        (["structures", "-p", "limit=many"], "limit is a number"),
        (["structures", "-p", "predicted=maybe"], "true or false"),
        (["neighbourhood"], "needs the parameter document"),
        (["RETURN $x"], "Expected parameter(s): x"),
        (["RETURN $x", "-p", f"x={2**64}"], "cannot be sent"),
        (["RETURN '\udcff'"], "not valid Unicode"),
        (["speakers", "--csv", "--json"], "do not go together"),
        (["speakers", "--max-rows", "0"], "1 or more"),
        ([" "], "empty"),
        ([], "--list"),
    ],
)
def test_a_wrong_call_gets_a_plain_message(cli, loaded, arguments, message):
    called = cli("query", "--corpus", loaded, *arguments)
    assert (called.status, called.out) == (2, "")
    assert message in called.err


@pytest.mark.parametrize("query", ["speakers", "MATCH (c:Corpus {name: $corpus}) RETURN c"])
def test_an_unknown_corpus_is_named(atlas, query):
    with pytest.raises(UsageError, match="no corpus '2024'"):
        atlas.query(query, corpus="2024")

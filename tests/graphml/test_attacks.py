import debates
from graphs import discussion
from nodesets import layer_of

from argatlas.graphml import attacks
from argatlas.graphml.grounded import Attack
from argatlas.model import Decision, Prediction


def test_linked_premises_attack_together_and_an_undercutter_attacks_the_conflict():
    relations = {1: ("CA", [3, 4], "I2", (2, 3), "Disagreeing"), 2: ("CA", [5], "S1", (4, 5), "")}
    claims, found = attacks.annotated(layer_of(debates.dialogue(debates.SAID, relations)))
    assert claims == [f"I{n}" for n in debates.SAID]
    assert found == [Attack(("I3", "I4"), "I2", "S1"), Attack(("I5",), "S1")]


def test_a_unit_added_to_a_rebuttal_is_a_premise_of_it():
    essay = debates.ESSAY.replace('trg="c3" type="add"', 'trg="c1" type="add"')
    _, found = attacks.annotated(layer_of(essay, "essay.xml"))
    assert found == [Attack(("a2", "a5"), "a1", "c1"), Attack(("a3",), "c1")]


def test_a_persons_label_goes_before_the_files_and_that_before_the_models():
    layer = discussion("q:Issue i:Idea>q a:Con>i b:Pro>i c:Pro>i d>i e>i")
    layer.decisions = [
        Decision("post", ("a",), (), "relabel", "Pro"),
        Decision("post", ("b",), (), "relabel", "Con"),
        Decision("post", ("e",), (), "reject", "Con"),
    ]
    guesses = [Prediction(post, "post", "Con", 0.5, (post,)) for post in "cde"]
    assert attacks.annotated(layer) == (list("iabcde"), [Attack(("b",), "i")])
    assert attacks.predicted(layer, guesses)[1] == [Attack(("b",), "i"), Attack(("d",), "i")]


def test_a_claim_that_kialo_uses_twice_attacks_only_where_it_is_a_con():
    layer = discussion("i:Idea j:Idea p:Pro>i>j")
    layer.links[1].properties["stance"] = "Con"
    assert attacks.annotated(layer)[1] == [Attack(("p",), "j")]

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from argatlas.graphml.grounded import Attack, grounded

NAMES = "abcde"
names = st.sampled_from(NAMES)
plain_attacks = st.lists(st.builds(Attack, st.tuples(names), names), max_size=8)


@st.composite
def any_attacks(draw):
    """Attacks with linked premises, and attacks on attacks."""
    ids = [f"r{n}" for n in range(draw(st.integers(0, 8)))]
    sources = st.lists(names, min_size=1, max_size=3).map(tuple)
    return [Attack(draw(sources), draw(st.sampled_from([*NAMES, *ids])), id) for id in ids]


def labels(found):
    return {name: standing.label for name, standing in found.items()}


def complete_labellings(pairs):
    """In exactly if all attackers are out, and out exactly if one is in."""
    for values in product(["in", "out", "undecided"], repeat=len(NAMES)):
        label = dict(zip(NAMES, values, strict=True))
        attackers = {a: {label[s] for s, t in pairs if t == a} for a in NAMES}
        if all(
            (label[a] == "in") == (attackers[a] <= {"out"})
            and (label[a] == "out") == ("in" in attackers[a])
            for a in NAMES
        ):
            yield label


def least_fixed_point(arguments, pairs):
    """Dung's definition: defend arguments, starting from none, until nothing changes."""
    accepted = set()
    while True:
        beaten = {target for source, target in pairs if source in accepted}
        defended = {a for a in arguments if all(s in beaten for s, t in pairs if t == a)}
        if defended == accepted:
            return {
                a: "in" if a in accepted else "out" if a in beaten else "undecided"
                for a in arguments
            }
        accepted = defended


@settings(max_examples=150)
@given(plain_attacks)
def test_it_is_the_complete_labelling_with_the_fewest_in(attacks):
    complete = complete_labellings([(a.sources[0], a.target) for a in attacks])
    least = min(complete, key=lambda label: list(label.values()).count("in"))
    assert labels(grounded(NAMES, attacks)) == least


@settings(max_examples=200)
@given(any_attacks())
def test_linked_and_undercut_attacks_agree_with_their_plain_form(attacks):
    # Each need attacks its negation, which attacks the attack's success, which attacks the target.
    pairs = []
    for attack in attacks:
        pairs.append((f"{attack.id} succeeds", attack.target))
        for need in (*attack.sources, attack.id):
            pairs += [(need, f"not {need}"), (f"not {need}", f"{attack.id} succeeds")]
    expected = least_fixed_point({*NAMES, *(end for pair in pairs for end in pair)}, pairs)
    found = labels(grounded(NAMES, attacks))
    assert found == {name: expected[name] for name in [*NAMES, *(a.id for a in attacks)]}


@settings(max_examples=200)
@given(any_attacks() | plain_attacks)
def test_the_reasons_prove_each_label(attacks):
    found = grounded(NAMES, attacks)
    for name, standing in found.items():
        against = [set(attack.needs) for attack in attacks if attack.target == name]
        reasons = [found[reason] for reason in standing.because]
        assert set(standing.because) <= set().union(*against)
        expected = {"in": "out", "out": "in", "undecided": "undecided"}[standing.label]
        assert all(reason.label == expected for reason in reasons)
        if standing.label == "undecided":
            assert reasons
            continue
        assert standing.depth == max((reason.depth + 1 for reason in reasons), default=0)
        if standing.label == "in":
            assert all(needs & set(standing.because) for needs in against)
        else:
            assert set(standing.because) in against


def test_a_long_chain_needs_no_recursion():
    chain = [Attack((str(n + 1),), str(n)) for n in range(20_000)]
    first = grounded([], chain)["0"]
    assert (first.label, first.depth) == ("in", 20_000)

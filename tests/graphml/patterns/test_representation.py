from graphs import discussion

from argatlas.graphml.patterns import Pattern, depth_pattern, load_pattern, represent


def test_figure_2():
    pattern = Pattern("fig2", tuple("abcde"), (("b", "a"), ("c", "b"), ("d", "c"), ("e", "c")))
    assert {label: str(compressed) for label, compressed in represent(pattern).items()} == {
        "a": "{{a}, {a b¹ c² d³ e³}}",
        "b": "{{a¹ b}, {b c¹ d² e²}}",
        "c": "{{a² b¹ c}, {c d¹ e¹}}",
        "d": "{{a³ b² c¹ d}, {d}}",
        "e": "{{a³ b² c¹ e}, {e}}",
    }


def test_figure_3():
    pattern = depth_pattern(discussion("r s>r t>r u>s v>s w>t x>u y>u z>w"))
    compressed = represent(pattern)
    assert [
        (str(compressed[parent]), str(compressed[reply])) for reply, parent in pattern.links
    ] == [
        ("{{1}, {1 2¹ 3² 4³}}", "{{1¹ 2}, {2 3¹ 4²}}"),
        ("{{1¹ 2}, {2 3¹ 4²}}", "{{1² 2¹ 3}, {3 4¹}}"),
        ("{{1² 2¹ 3}, {3 4¹}}", "{{1³ 2² 3¹ 4}, {4}}"),
    ]


def test_a_cycle_gives_each_label_once_at_its_shortest_distance():
    compressed = represent(load_pattern("iat"))["TA"]
    assert compressed.above == {"TA": 0, "L": 1, "YA": 1, "I": 2, "RA": 2, "CA": 2, "MA": 2}
    assert compressed.below == {"TA": 0, "L": 1, "YA": 2}

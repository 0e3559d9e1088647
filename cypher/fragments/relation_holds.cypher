// Takes `layer` and a stated `relation` with `label`, `sources` and `target`. Keeps it if it holds.
// A rejection rules out one label, and any other decision all but its own statement.
// `model/reviewed.py` has the same rule.
// include relation_decision
WITH * WHERE sources <> [] AND (decision IS NULL OR decision = relation
                                OR (decision.verdict = 'reject' AND decision.label <> label))

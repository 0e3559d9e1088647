// Takes the supports and attacks of dialogue_relations. Gives a row for each `source`, with
// `said`: the locutions of the source and the target. A target is looked up once, however many lead to it.
WITH document, layer, predicted, target AS node, collect([label, origin, sources]) AS incoming
// include locution
UNWIND incoming AS relation
UNWIND relation[2] AS source
WITH document, layer, predicted, relation[0] AS label, relation[1] AS origin, source,
     node AS target, locution AS answered, source AS node
// include locution
WITH document, layer, label, origin, source, target, [locution, answered] AS said

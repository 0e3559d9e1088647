// As stated_relations, but only those that hold.
// include stated_relations
// include relation_holds
WITH document, layer, predicted, relation, label, sources, target, origin

// Gives `document`, `layer` and each latest `prediction` of $kind that no decision has settled.
// include documents
MATCH (document)-[:HAS]->(layer) WHERE $layer IS NULL OR layer.name = $layer
WITH document, layer, true AS predicted
CALL (document, layer, predicted) {
  MATCH (document)-[:LATEST]->(result {layer: layer.name}) WHERE result.task IN ['classify', 'dialogue']
  WITH result WHERE layer.decided IS NULL
  MATCH (result)-[:HAS]->(prediction)
  RETURN prediction
  UNION ALL
  WITH document, layer, predicted, null AS wanted WHERE layer.decided IS NOT NULL
  // include dialogue_relations
  WITH * WHERE origin = 'model'
  RETURN relation AS prediction
  UNION ALL
  WITH document, layer, predicted, null AS among WHERE layer.decided IS NOT NULL
  // include illocutions
  WITH * WHERE origin = 'model'
  RETURN act AS prediction
  UNION ALL
  // A post that the file labels has a prediction too, if the model was told to ignore labels.
  WITH layer WHERE layer.decided IS NOT NULL AND layer.kind = 'discussion'
  MATCH (layer)-[:HAS]->(post)
  // include post_label
  MATCH (post)<-[:FROM]-(prediction {kind: 'post'})<-[:HAS]-()<-[:LATEST]-()
  WHERE own.origin = 'model' OR (own.origin = 'file' AND decision IS NULL)
  RETURN prediction
}
WITH document, layer, prediction WHERE $kind IS NULL OR prediction.kind = $kind

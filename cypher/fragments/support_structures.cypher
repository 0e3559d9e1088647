// Gives `document`, `layer`, `claim` and `found`: [structure, premises, conclusions].
// include layers
WITH *, ['RA'] AS wanted
// include relations
WITH DISTINCT document, layer, target,
     COLLECT { UNWIND sources AS source RETURN DISTINCT source ORDER BY source.id } AS premises
UNWIND [target] + premises AS claim
WITH document, layer, claim, collect(DISTINCT CASE WHEN claim = target THEN premises END) AS arguments,
     collect(DISTINCT CASE WHEN claim <> target THEN target END) AS conclusions
WITH document, layer, claim, arguments, conclusions, CASE size(arguments) WHEN 0 THEN [] WHEN 1 THEN arguments[0]
     ELSE COLLECT { UNWIND arguments AS linked UNWIND linked AS premise RETURN DISTINCT premise } END AS premises
UNWIND [linked IN arguments WHERE size(linked) > 1 | ['linked', linked, []]]
     + CASE WHEN size(arguments) > 1 THEN [['convergent', premises, []]] ELSE [] END
     + CASE WHEN size(conclusions) > 1 THEN [['divergent', [], conclusions]] ELSE [] END
     + CASE WHEN size(arguments) > 0 AND size(conclusions) > 0
            THEN [['serial', premises, conclusions]] ELSE [] END AS found

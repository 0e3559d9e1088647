<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="voting_age" topic_id="voting_at_sixteen" stance="pro">
  <edu id="e1"><![CDATA[Sixteen-year-olds are said to know too little about politics.]]></edu>
  <edu id="e2"><![CDATA[But nobody tests the knowledge of older voters either.]]></edu>
  <edu id="e3"><![CDATA[The young will live longest with what is decided today,]]></edu>
  <edu id="e4"><![CDATA[so they should have the vote.]]></edu>
  <adu id="a1" type="opp"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="a1" trg="a4" type="reb"/>
  <edge id="c6" src="a2" trg="c5" type="und"/>
  <edge id="c7" src="a3" trg="a4" type="sup"/>
</arggraph>

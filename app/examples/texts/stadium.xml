<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="stadium" topic_id="public_money_for_stadium" stance="con">
  <edu id="e1"><![CDATA[The city should not pay for the new stadium.]]></edu>
  <edu id="e2"><![CDATA[The club promises hundreds of jobs.]]></edu>
  <edu id="e3"><![CDATA[Those jobs, however, would exist on twenty match days a year.]]></edu>
  <edu id="e4"><![CDATA[Concerts might fill some of the other days,]]></edu>
  <edu id="e5"><![CDATA[but the neighbours have already won a ban on evening noise.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="opp"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="opp"/>
  <adu id="a5" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="e5" trg="a5" type="seg"/>
  <edge id="c6" src="a2" trg="a1" type="reb"/>
  <edge id="c7" src="a3" trg="c6" type="und"/>
  <edge id="c8" src="a4" trg="c7" type="und"/>
  <edge id="c9" src="a5" trg="a4" type="reb"/>
</arggraph>

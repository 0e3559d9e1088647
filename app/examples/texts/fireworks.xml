<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="fireworks" topic_id="ban_private_fireworks" stance="pro">
  <edu id="e1"><![CDATA[Private fireworks should be banned in the old town.]]></edu>
  <edu id="e2"><![CDATA[The timber houses there stand wall to wall,]]></edu>
  <edu id="e3"><![CDATA[and a fire engine cannot turn in the lanes.]]></edu>
  <edu id="e4"><![CDATA[Many people love the custom,]]></edu>
  <edu id="e5"><![CDATA[but they could enjoy a public display by the river just as well.]]></edu>
  <edu id="e6"><![CDATA[Such a display would also frighten fewer animals,]]></edu>
  <edu id="e7"><![CDATA[since it is over in twenty minutes.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="opp"/>
  <adu id="a5" type="pro"/>
  <adu id="a6" type="pro"/>
  <adu id="a7" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="e5" trg="a5" type="seg"/>
  <edge id="c6" src="e6" trg="a6" type="seg"/>
  <edge id="c7" src="e7" trg="a7" type="seg"/>
  <edge id="c8" src="a2" trg="a1" type="sup"/>
  <edge id="c9" src="a3" trg="c8" type="add"/>
  <edge id="c10" src="a4" trg="a1" type="reb"/>
  <edge id="c11" src="a5" trg="c10" type="und"/>
  <edge id="c12" src="a6" trg="a5" type="sup"/>
  <edge id="c13" src="a7" trg="a6" type="sup"/>
</arggraph>

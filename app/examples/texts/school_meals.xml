<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="school_meals" topic_id="free_school_meals" stance="pro">
  <edu id="e1"><![CDATA[Lunch should be free for every pupil.]]></edu>
  <edu id="e2"><![CDATA[Poor families often do not claim the present subsidy,]]></edu>
  <edu id="e3"><![CDATA[because the forms embarrass them.]]></edu>
  <edu id="e4"><![CDATA[Only a meal that everyone gets is free of that stigma.]]></edu>
  <joint id="j1"/>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="j1" type="seg"/>
  <edge id="c3" src="e3" trg="j1" type="seg"/>
  <edge id="c4" src="j1" trg="a2" type="seg"/>
  <edge id="c5" src="e4" trg="a3" type="seg"/>
  <edge id="c6" src="a2" trg="a1" type="sup"/>
  <edge id="c7" src="a3" trg="c6" type="add"/>
</arggraph>

<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="home_office" topic_id="right_to_work_from_home" stance="con">
  <edu id="e1"><![CDATA[Working from home saves the journey to the office,]]></edu>
  <edu id="e2"><![CDATA[and many people concentrate better there.]]></edu>
  <edu id="e3"><![CDATA[Still, a legal right to it would be a mistake.]]></edu>
  <edu id="e4"><![CDATA[Newcomers learn a trade]]></edu>
  <edu id="e5"><![CDATA[by watching their colleagues at work.]]></edu>
  <joint id="j1"/>
  <adu id="a1" type="opp"/>
  <adu id="a2" type="opp"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="j1" type="seg"/>
  <edge id="c5" src="e5" trg="j1" type="seg"/>
  <edge id="c6" src="j1" trg="a4" type="seg"/>
  <edge id="c7" src="a1" trg="a3" type="reb"/>
  <edge id="c8" src="a2" trg="a3" type="reb"/>
  <edge id="c9" src="a4" trg="a3" type="sup"/>
</arggraph>

<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="cash" topic_id="abolish_cash" stance="con">
  <edu id="e1"><![CDATA[Cash works when the power is out,]]></edu>
  <edu id="e2"><![CDATA[it leaves no trail of data,]]></edu>
  <edu id="e3"><![CDATA[and a child can see how much of it is left.]]></edu>
  <edu id="e4"><![CDATA[We should therefore keep it.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="a1" trg="a4" type="sup"/>
  <edge id="c6" src="a2" trg="a4" type="sup"/>
  <edge id="c7" src="a3" trg="a4" type="sup"/>
</arggraph>

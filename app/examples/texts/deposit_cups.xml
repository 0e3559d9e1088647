<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="deposit_cups" topic_id="deposit_on_cups" stance="pro">
  <edu id="e1"><![CDATA[Every takeaway cup should carry a deposit.]]></edu>
  <edu id="e2"><![CDATA[People bring things back]]></edu>
  <edu id="e3"><![CDATA[if they get money for them.]]></edu>
  <edu id="e4"><![CDATA[Hardly a deposit bottle is left lying in the park, for instance.]]></edu>
  <edu id="e5"><![CDATA[Cafés complain about the washing-up,]]></edu>
  <edu id="e6"><![CDATA[although most of them own a dishwasher already.]]></edu>
  <joint id="j1"/>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="opp"/>
  <adu id="a5" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="j1" type="seg"/>
  <edge id="c3" src="e3" trg="j1" type="seg"/>
  <edge id="c4" src="j1" trg="a2" type="seg"/>
  <edge id="c5" src="e4" trg="a3" type="seg"/>
  <edge id="c6" src="e5" trg="a4" type="seg"/>
  <edge id="c7" src="e6" trg="a5" type="seg"/>
  <edge id="c8" src="a2" trg="a1" type="sup"/>
  <edge id="c9" src="a3" trg="a2" type="exa"/>
  <edge id="c10" src="a4" trg="a1" type="reb"/>
  <edge id="c11" src="a5" trg="c10" type="und"/>
</arggraph>

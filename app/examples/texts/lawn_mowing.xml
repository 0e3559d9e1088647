<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="lawn_mowing" topic_id="mow_verges_less_often" stance="pro">
  <edu id="e1"><![CDATA[The council should mow the verges only twice a year.]]></edu>
  <edu id="e2"><![CDATA[Long grass feeds far more insects than a lawn does.]]></edu>
  <edu id="e3"><![CDATA[On the ring road, for example, butterflies were back after a single summer.]]></edu>
  <edu id="e4"><![CDATA[Less mowing also saves fuel and wages.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="a2" trg="a1" type="sup"/>
  <edge id="c6" src="a3" trg="a2" type="exa"/>
  <edge id="c7" src="a4" trg="a1" type="sup"/>
</arggraph>

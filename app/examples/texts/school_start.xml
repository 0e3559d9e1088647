<?xml version="1.0" encoding="UTF-8"?>
<!-- A model-written text with model-labelled structure. -->
<arggraph id="school_start" topic_id="later_school_start" stance="pro">
  <edu id="e1"><![CDATA[Secondary schools should not start before nine.]]></edu>
  <edu id="e2"><![CDATA[Teenagers fall asleep later than adults do,]]></edu>
  <edu id="e3"><![CDATA[and a tired class learns very little in the first lesson.]]></edu>
  <edu id="e4"><![CDATA[Working parents may find the change awkward,]]></edu>
  <edu id="e5"><![CDATA[but a fourteen-year-old can leave the house alone.]]></edu>
  <adu id="a1" type="pro"/>
  <adu id="a2" type="pro"/>
  <adu id="a3" type="pro"/>
  <adu id="a4" type="opp"/>
  <adu id="a5" type="pro"/>
  <edge id="c1" src="e1" trg="a1" type="seg"/>
  <edge id="c2" src="e2" trg="a2" type="seg"/>
  <edge id="c3" src="e3" trg="a3" type="seg"/>
  <edge id="c4" src="e4" trg="a4" type="seg"/>
  <edge id="c5" src="e5" trg="a5" type="seg"/>
  <edge id="c6" src="a2" trg="a1" type="sup"/>
  <edge id="c7" src="a3" trg="c6" type="add"/>
  <edge id="c8" src="a4" trg="a1" type="reb"/>
  <edge id="c9" src="a5" trg="c8" type="und"/>
</arggraph>

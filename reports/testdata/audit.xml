<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="polya audit" tests="4" failures="0" errors="0" time="0">
  <testsuite name="paper" tests="4" failures="0" errors="0" time="0" skipped="1">
    <properties>
      <property name="version" value="v1.2.3"></property>
      <property name="seed" value="7"></property>
      <property name="false_alarm" value="1e-6"></property>
      <property name="sha256 mine.toml" value="0123abcd"></property>
    </properties>
    <testcase name="orderings" classname="paper" time="0">
      <system-out>confirmed: printed 1/12, true 1/12 = 0.0833333&#xA;Each ordering has chance 1/12.&#xA;</system-out>
    </testcase>
    <testcase name="monopoly" classname="paper" time="0">
      <system-out>consistent: printed 51%, true 51.2283%&#xA;One colour takes over in 51% of urns.&#xA;its digits stand for 50.5 to 51.5%; noise allows 50 to 52.5%; 0.91 standard errors off; fits draws = 2700 to 3300&#xA;</system-out>
    </testcase>
    <testcase name="record" classname="paper" time="0">
      <system-out>refuted, as the claims file expects: printed 2^-100, true 1.53e-17&#xA;A 90% record has chance 2^-100.&#xA;</system-out>
    </testcase>
    <testcase name="careers" classname="paper" time="0">
      <skipped message="open; Careers are urns.; it is about people"></skipped>
    </testcase>
  </testsuite>
</testsuites>

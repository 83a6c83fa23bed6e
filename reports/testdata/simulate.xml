<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="polya simulate" tests="0" failures="0" errors="0" time="0">
  <testsuite name="polya simulate" tests="0" failures="0" errors="0" time="0" skipped="0">
    <properties>
      <property name="version" value="v1.2.3"></property>
      <property name="seed" value="7"></property>
      <property name="sha256 mine.toml" value="0123abcd"></property>
    </properties>
    <system-out>lead after 2 draws of fair-coin&#xA;4,000 urns simulated by balls&#xA;mean 0, sd 1.41421&#xA;value  frequency   urns&#xA;-2     0.25       1,000  ████████████████████&#xA; 0     0.5        2,000  ████████████████████████████████████████&#xA; 2     0.25       1,000  ████████████████████&#xA;&#xA;seed 7&#xA;</system-out>
  </testsuite>
</testsuites>

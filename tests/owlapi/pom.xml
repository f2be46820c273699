<?xml version="1.0" encoding="UTF-8"?>
<!-- Collects the OWL API in the version that Protégé uses. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ontokom</groupId>
  <artifactId>owlapi-check</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>net.sourceforge.owlapi</groupId>
      <artifactId>owlapi-distribution</artifactId>
      <version>4.5.29</version>
    </dependency>
  </dependencies>
</project>

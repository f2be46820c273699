<?xml version="1.0" encoding="UTF-8"?>
<!-- Collects the jars of RDF4J's engine, for Endpoint.java. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ontokom</groupId>
  <artifactId>rdf4j</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <properties><rdf4j>5.1.5</rdf4j></properties>
  <dependencies>
    <dependency><groupId>org.eclipse.rdf4j</groupId><artifactId>rdf4j-repository-sail</artifactId><version>${rdf4j}</version></dependency>
    <dependency><groupId>org.eclipse.rdf4j</groupId><artifactId>rdf4j-sail-nativerdf</artifactId><version>${rdf4j}</version></dependency>
    <dependency><groupId>org.eclipse.rdf4j</groupId><artifactId>rdf4j-queryresultio-sparqljson</artifactId><version>${rdf4j}</version></dependency>
    <dependency><groupId>org.eclipse.rdf4j</groupId><artifactId>rdf4j-rio-turtle</artifactId><version>${rdf4j}</version></dependency>
    <dependency><groupId>org.eclipse.rdf4j</groupId><artifactId>rdf4j-sail-inferencer</artifactId><version>${rdf4j}</version></dependency>
  </dependencies>
</project>

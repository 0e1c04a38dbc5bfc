<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.fabrictwin</groupId>
    <artifactId>fabric-twin</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>twin-engine</artifactId>
  <description>Frames in; state, incidents and predictions out.</description>

  <dependencies>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>schemas</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>formats</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
